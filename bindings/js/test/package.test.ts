import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { gzipSync } from "node:zlib";

test("all its scripts are under 250 KB gzipped", (context) => {
  const dist = fileURLToPath(new URL("../dist", import.meta.url));
  const scripts = readdirSync(dist, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".js"),
  );
  const size = scripts.reduce((sum, name) => sum + gzipSync(readFileSync(join(dist, name))).length, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(size > 50_000 && size < 250_000, `${size} bytes`);
});

test("a worker is told to call init, and then walks", async () => {
  const source = `
    const { parentPort, workerData } = require("node:worker_threads");
    import(workerData).then(async ({ init, World, Character }) => {
      let early;
      try { new World(); } catch (error) { early = error.message; }
      await Promise.all([init(), init()]);
      const player = new Character(new World());
      player.step({ velocity: { x: 4, y: 0, z: 0 } }, 0.5);
      parentPort.postMessage({ early, position: player.position });
    });`;
  const workerData = new URL("../dist/index.js", import.meta.url).href;
  const [{ early, position }] = await once(
    new Worker(source, { eval: true, workerData, execArgv: [] }),
    "message",
  );
  assert.match(early, /await init\(\)/);
  assert.deepEqual(position, { x: 2, y: 0, z: 0 });
});
