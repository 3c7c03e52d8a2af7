// Compiles and runs the manual's snippets. The first needs a page, so `e2e/install.test.ts` runs that one.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { snippets } from "./manual.js";

const root = fileURLToPath(new URL("..", import.meta.url));
// Inside the package, its own name and its development dependencies can be imported.
const folder = mkdtempSync(join(root, "snippets-"));
after(() => rmSync(folder, { recursive: true }));

const GIVEN = `
  import { Character, Crowd, init, Shape, World } from "avoidance";
  import { addObject } from "avoidance/three";
  import { BoxGeometry, Mesh, PerspectiveCamera } from "three";
  await init();
  const world = new World(), player = new Character(world), stick = { x: 1, y: 0, z: 0 }, dt = 1 / 60;
  const camera = new PerspectiveCamera(), mesh = new Mesh(new BoxGeometry()), isCrouching = true;
  const socket = { send() {} } as unknown as WebSocket, console = { log(..._: unknown[]) {} };
  socket.send(player.save());
`;

const all = snippets("js");
const files = all.map((code, index) => {
  const file = join(folder, `${index}.ts`);
  writeFileSync(file, index === 0 ? code : GIVEN + code);
  return file;
});

test("strict TypeScript accepts every snippet", () => {
  assert.ok(files.length >= 6);
  const options = [
    "--ignoreConfig",
    "--strict",
    "--noEmit",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--target",
    "esnext",
  ];
  const compiler = join(root, "node_modules/typescript/bin/tsc");
  const { status, stdout } = spawnSync(process.execPath, [compiler, ...options, ...files], {
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
});

for (let index = 1; index < all.length; index++) {
  test(all[index].split("\n")[0], () => assert.doesNotReject(import(pathToFileURL(files[index]).href)));
}
