import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";

const MAX_GZIPPED = 300_000;
const dist = fileURLToPath(new URL("../dist", import.meta.url));

test("all its scripts are under 300 KB gzipped, and so is the plain module", (context) => {
  const gzipped = (name: string): number => gzipSync(readFileSync(join(dist, name)), { level: 9 }).length;
  const scripts = readdirSync(dist).filter((name) => name.endsWith(".js"));
  for (const size of [scripts.reduce((sum, name) => sum + gzipped(name), 0), gzipped("avoidance.wasm")]) {
    context.diagnostic(`${size} bytes`);
    assert.ok(size > 50_000 && size < MAX_GZIPPED, `${size} bytes`);
  }
});

test("an uncaught error is not buried under the line of script that Node prints with it", () => {
  const source = 'import { World } from "avoidance"; new World();';
  const options = { cwd: dist, encoding: "utf8" } as const;
  const { stderr } = spawnSync(process.execPath, ["--input-type=module", "--eval", source], options);
  assert.match(stderr, /^Error: avoidance is not loaded yet/m);
  assert.ok(stderr.length < 2000, `${stderr.length} characters`);
});

/** Runs `load` where nothing is loaded yet, and then walks 2 m. It may `report` values on the way. */
async function walkInWorker(entry: string, load: string): Promise<unknown[]> {
  const source = `
    const { parentPort, workerData } = require("node:worker_threads");
    import(workerData.entry).then(async ({ init, World, Character }) => {
      const reports = [], report = (value) => reports.push(String(value));
      const bytes = require("node:fs").readFileSync(workerData.wasm);
      ${load};
      const player = new Character(new World());
      player.step({ velocity: { x: 4, y: 0, z: 0 } }, 0.5);
      player.restore(player.save());
      parentPort.postMessage([player.position, ...reports]);
    });`;
  const { resolve } = createRequire(import.meta.url);
  const workerData = { entry: pathToFileURL(resolve(entry)).href, wasm: resolve("avoidance/avoidance.wasm") };
  const [[position, ...reports]] = await once(
    new Worker(source, { eval: true, workerData, execArgv: [] }),
    "message",
  );
  assert.deepEqual(position, { x: 2, y: 0, z: 0 });
  return reports;
}

test("a worker is told to call init, and then walks", async () => {
  const load = "try { new World(); } catch (error) { report(error); } await Promise.all([init(), init()])";
  assert.match(String(await walkInWorker("avoidance", load)), /await init\(\)/);
});

test("the module inside the script is the plain one, byte for byte", async () => {
  const load = `
    const { instantiate } = WebAssembly;
    WebAssembly.instantiate = (source, imports) => {
      if (ArrayBuffer.isView(source) && bytes.equals(source)) report("the same");
      return instantiate(source, imports);
    };
    await init()`;
  assert.deepEqual(await walkInWorker("avoidance", load), ["the same"]);
});

test("the slim entry takes a compiled module, on a host that can compile none itself", async () => {
  const load = `
    const module = new WebAssembly.Module(bytes), { instantiate } = WebAssembly;
    // Node compiles a module of its own when this is first used.
    new Response();
    await new Promise((done) => setTimeout(done, 200));
    WebAssembly.compile = WebAssembly.instantiateStreaming = undefined;
    WebAssembly.instantiate = (source, imports) => instantiate(source === module ? source : null, imports);
    await init(module)`;
  await walkInWorker("avoidance/slim", load);
});

test("a load that has failed can be tried again", async () => {
  const load = `
    await init().catch(report);
    await init(bytes.subarray(0, 99)).catch(report);
    await init(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }))`;
  const [missing, broken] = await walkInWorker("avoidance/slim", load);
  assert.match(String(missing), /^TypeError: source is undefined/);
  assert.match(String(broken), /^CompileError/);
});

test("it loads among jsdom's globals", async () => {
  const load = `
    const { window } = new (require("jsdom").JSDOM)("", { runScripts: "outside-only" });
    const { document, Blob, File, URL, Uint8Array } = window;
    Object.assign(globalThis, { window, document, Blob, File, URL, Uint8Array });
    await init()`;
  await walkInWorker("avoidance", load);
});
