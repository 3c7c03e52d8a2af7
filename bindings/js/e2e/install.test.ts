// Installs the packed tarball in a fresh project outside the checkout, and runs the manual's game and the
// examples there.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { snippets } from "../test/manual.js";
import { launch, poll, serve, watch } from "./browser.js";
import { MANUAL_FRAMES } from "./driver.js";
import { room, toGlb } from "./glb.js";

const source = fileURLToPath(new URL("..", import.meta.url));
const project = mkdtempSync(join(tmpdir(), "avoidance-game-"));
const PAGE = '<!doctype html><link rel="icon" href="data:,">';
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

/** Opens a page whose script sets `player`, and plays it with frames that come only when they are asked for. */
async function play(url: string, game: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 480, height: 300 } });
  const problems = watch(page, url);
  await page.addInitScript(MANUAL_FRAMES);
  await page.goto(url);
  await poll(page, "nextFrame(0), Boolean(globalThis.player)").catch((error) => {
    assert.fail([error, ...problems].join("\n"));
  });
  await game(page);
  assert.deepEqual(problems, []);
  await page.close();
}

/** Holds the keys until `condition` holds in the page, for 20 s of the game's time at most. */
async function hold(page: Page, keys: string[], condition: string): Promise<void> {
  for (const key of keys) await page.keyboard.down(key);
  const hasHeld = await page.evaluate(
    `Array.from({ length: 400 }).some(() => (nextFrame(50), ${condition}))`,
  );
  assert.ok(hasHeld, `gave up on ${condition} at ${await page.evaluate("JSON.stringify(player.position)")}`);
  for (const key of keys) await page.keyboard.up(key);
}

/** Toward -Z: up the room's step, and to a radius before its wall. */
function assertWalks(url: string): Promise<void> {
  return play(url, (page) =>
    hold(page, ["KeyW"], "Math.hypot(player.position.y - 1.2, player.position.z + 5.6) < 0.002"),
  );
}

function compileStrictly(file: string): void {
  const options = [
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--target",
    "esnext",
    "--jsx",
    "react-jsx",
  ];
  run(process.execPath, [join(source, "node_modules/typescript/bin/tsc"), ...options, file]);
}

function loadVite(): Promise<typeof import("vite")> {
  return import(pathToFileURL(join(project, "node_modules/vite/dist/node/index.js")).href);
}

/** Copies an example into the project, and builds it with `ending` after it. */
async function buildExample(name: string, ending: string): Promise<void> {
  const code = readFileSync(join(source, "examples", name), "utf8");
  write(name, code);
  compileStrictly(name);
  write(name, code + ending);
  write(
    "index.html",
    `${PAGE}<div id="root" style="max-height: 100vh"></div><script type="module" src="${name}"></script>`,
  );
  await (await loadVite()).build({ root: project, logLevel: "error" });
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
  compileStrictly("main.ts");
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
  write("index.html", `${PAGE}<body><script type="module" src="main.js"></script>`);
  const vite = await loadVite();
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

test("the React Three Fiber example walks", async () => {
  install(
    ...["@react-three/fiber", "react", "react-dom", "@types/react", "@types/react-dom"].map(lockedVersion),
  );
  const ending = `
    import { _roots } from "@react-three/fiber";
    const get = () => [..._roots.values()][0]?.store.getState().scene.getObjectByName("player");
    Object.defineProperty(globalThis, "player", { get });
    performance.now = () => frameTime();`;
  await buildExample("react-three-fiber.tsx", ending);
  await assertWalksFrom(join(project, "dist"));
});

test("the platformer can be won, by its crate, ferry and shelf", async () => {
  install(lockedVersion("@dimforge/rapier3d-compat"));
  await buildExample("platformer.ts", "Object.assign(globalThis, { player, crates, ferry });");
  const site = await serve(join(project, "dist"));
  await play(site.url, async (page) => {
    // The ledge is 2 m high from z = -8, and a jump is 1.2 m.
    await hold(page, ["KeyW"], "crates[0].body.translation().z < -7.15");
    await hold(page, ["KeyW", "Space"], "player.grounded && player.position.y > 0.9");
    await hold(page, [], "player.velocity.z > -0.1");
    await page.screenshot({ path: join(process.env.SCREENSHOTS ?? project, "platformer.png") });
    await hold(page, ["KeyW", "Space"], "document.title === '1 of 3 coins'");
    await hold(page, [], "ferry.position.z < -18.4");
    await hold(page, [], "ferry.position.z > -13.6");
    await hold(page, ["KeyW"], "player.position.z < -13.2");
    await hold(page, [], "ferry.position.z < -18.4");
    await hold(page, ["KeyW"], "player.position.z < -21.7");
    await hold(page, [], "player.velocity.z > -0.1");
    await hold(page, ["Space"], "player.grounded && player.position.y > 3");
    await hold(page, [], "!player.landed");
    await hold(page, ["Space"], "document.title === '3 of 3 coins'");
  }).finally(site.close);
});
