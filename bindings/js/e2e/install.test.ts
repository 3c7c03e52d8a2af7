// Installs the packed tarball in a fresh project outside the checkout, and runs the manual's quick start there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { snippets } from "../test/manual.js";
import { launch, poll, serve, watch } from "./browser.js";
import { room, toGlb } from "./glb.js";

const source = fileURLToPath(new URL("..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "avoidance-game-"));
const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(project, { recursive: true, force: true });
});

function run(command: string, args: string[], cwd = project): string {
  return execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();
}

function install(...packages: string[]): void {
  run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", ...packages]);
}

function lockedVersion(name: string): string {
  return `${name}@${JSON.parse(readFileSync(join(source, "node_modules", name, "package.json"), "utf8")).version}`;
}

function write(name: string, content: string | Buffer): void {
  writeFileSync(join(project, name), content);
}

/** The quick start walks toward -Z: up the room's step, and to a radius before its wall. */
async function assertWalks(url: string): Promise<void> {
  const page = await browser.newPage();
  const problems = watch(page, url);
  await page.goto(url);
  await poll(page, "globalThis.player?.position.z < -5.5 && player.velocity.z > -0.01").catch((error) => {
    assert.fail([error, ...problems].join("\n"));
  });
  const { y, z } = await page.evaluate<{ y: number; z: number }>("player.position");
  assert.ok(Math.hypot(y - 1.2, z + 5.6) < 0.002, `it ended at y ${y}, z ${z}`);
  assert.deepEqual(problems, []);
  await page.close();
}

async function assertWalksFrom(folder: string): Promise<void> {
  const site = await serve(folder);
  await assertWalks(site.url).finally(site.close);
}

test("the tarball works in Node, without three.js", () => {
  write("package.json", '{ "private": true, "type": "module" }');
  const tarball = run("npm", ["pack", "--silent", "--pack-destination", project], source);
  install(`./${tarball}`);
  assert.equal(
    run("npm", ["ls", "--all", "--parseable"]).split("\n").length,
    2,
    "it must bring no other package",
  );
  write(
    "server.js",
    `import { Character, init, World } from "avoidance";
     await init();
     const player = new Character(new World());
     player.step({ velocity: { x: 4, y: 0, z: 0 } }, 0.5);
     process.stdout.write(String(player.position.x));`,
  );
  assert.equal(run(process.execPath, ["server.js"]), "2");
});

test("its types accept the quick start, and refuse a mistake", () => {
  install(...["three", "@types/three", "vite"].map(lockedVersion));
  const [quickStart] = snippets("js");
  write("main.js", `${quickStart}globalThis.player = player;`);
  write("main.ts", `${quickStart}// @ts-expect-error\nplayer.step({ stick: 1 }, 1);`);
  const compiler = join(source, "node_modules/typescript/bin/tsc");
  run(process.execPath, [
    compiler,
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "esnext",
    "main.ts",
  ]);
  rmSync(join(project, "main.ts"));
});

test("the quick start walks from a plain module script", async () => {
  write("level.glb", toGlb(room()));
  write("index.html", `<!doctype html>${snippets("html")[0]}`);
  await assertWalksFrom(project);
});

test("the quick start walks with Vite, served and built", async () => {
  rmSync(join(project, "level.glb"));
  mkdirSync(join(project, "public"));
  write("public/level.glb", toGlb(room()));
  write(
    "index.html",
    '<!doctype html><link rel="icon" href="data:,"><script type="module" src="main.js"></script>',
  );
  const vite: typeof import("vite") = await import(
    pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")).href
  );
  const server = await vite.createServer({
    root: project,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  await server.listen();
  await assertWalks(server.resolvedUrls?.local[0] ?? "").finally(() => server.close());
  await vite.build({ root: project, logLevel: "error" });
  await assertWalksFrom(join(project, "dist"));
});
