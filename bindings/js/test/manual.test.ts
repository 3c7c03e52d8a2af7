// Runs the manual's snippets. The first needs a page, so `e2e/install.test.ts` runs that one.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as avoidance from "avoidance";
import { addObject } from "avoidance/three";
import { BoxGeometry, Mesh, PerspectiveCamera } from "three";
import { snippets } from "./manual.js";
import { onFloor, vector } from "./support.js";

const [quickStart, ...others] = snippets("js");

test("the quick start has ten lines at most", () => {
  assert.ok(quickStart.split("\n").filter(Boolean).length <= 10);
  assert.ok(others.length >= 4);
});

for (const code of others) {
  test(code.split("\n")[0], () => {
    const { world } = onFloor();
    const frames: ((now: number) => void)[] = [];
    const given = {
      ...avoidance,
      addObject,
      world,
      player: new avoidance.Character(world),
      stick: vector(1, 0, 0),
      dt: 1 / 60,
      camera: new PerspectiveCamera(),
      mesh: new Mesh(new BoxGeometry()),
      renderer: { setAnimationLoop: (frame: (now: number) => void) => frames.push(frame), render() {} },
      scene: null,
    };
    const run = (): void => {
      new Function(...Object.keys(given), `"use strict"; { ${code} }`)(...Object.values(given));
      for (const now of [0, 20, 50]) for (const frame of frames) frame(now);
    };
    assert.doesNotThrow(run);
  });
}
