import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "playwright-core";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** Software rendering on a small machine is slow. */
const TIMEOUT = 120_000;

/** Starts the browser that `CHROMIUM` names, or the one on the path. */
export function launch(): Promise<Browser> {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? found;
  if (!executablePath) throw new Error("Install Chromium, or name it in the variable CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--use-angle=swiftshader", "--disable-quic"] });
}

export interface Site {
  readonly url: string;
  close(): void;
}

/** Serves a folder's files as they are. */
export async function serve(folder: string): Promise<Site> {
  const server = createServer((request, response) => {
    const path = join(
      folder,
      new URL(request.url ?? "", "http://localhost").pathname.replace(/\/$/, "/index.html"),
    );
    if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
      response
        .setHeader("Content-Type", TYPES[extname(path)] ?? "application/octet-stream")
        .end(readFileSync(path));
    } else {
      response.writeHead(path.endsWith("favicon.ico") ? 204 : 404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`, close: () => server.close() };
}

/** A list that grows by each error of the page, and each request that fails or leaves `url`. */
export function watch(page: Page, url: string): string[] {
  const problems: string[] = [];
  page.setDefaultTimeout(TIMEOUT);
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => {
    if (![url, "blob:", "data:"].some((start) => request.url().startsWith(start)))
      problems.push(request.url());
  });
  return problems;
}

/** Waits until `expression` holds in the page. Playwright's own way waits for frames, which a test may hold back. */
export async function poll(page: Page, expression: string): Promise<void> {
  const deadline = Date.now() + TIMEOUT;
  while (!(await page.evaluate(expression))) {
    if (Date.now() > deadline) throw new Error(`gave up on ${expression}`);
    await sleep(100);
  }
}
