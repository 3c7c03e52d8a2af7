import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { GCProfiler, getHeapStatistics, setFlagsFromString } from "node:v8";
import { Character, Crowd, type Input, Shape, World } from "avoidance";
import { addObject } from "avoidance/three";
import { BoxGeometry, Mesh, PlaneGeometry } from "three";
import { addWall, DT, EAST, onFloor, play, vector } from "./support.js";

// Inlining hides the boxing of an argument on most runs, but not on all.
setFlagsFromString("--no-turbo-inlining");

const TICKS = 2000;

function collect(): void {
  assert.ok(globalThis.gc, "run Node with --expose-gc");
  globalThis.gc();
}

/** The bytes that a call of `tick` allocates once the engine has optimised it, which takes some rounds. */
async function garbageOf(tick: () => void, rounds = 60): Promise<number> {
  let least = Number.POSITIVE_INFINITY;
  for (let round = 0; round < rounds && least >= 1; round++) {
    const profiler = new GCProfiler();
    profiler.start();
    const before = getHeapStatistics().used_heap_size;
    for (let count = 0; count < TICKS; count++) tick();
    const bytes = getHeapStatistics().used_heap_size - before;
    // A collection in between would hide what was allocated.
    if (profiler.stop().statistics.length === 0) least = Math.min(least, bytes / TICKS);
    await sleep(10);
  }
  return least;
}

async function assertNoGarbage(tick: () => void): Promise<void> {
  const bytes = await garbageOf(tick);
  assert.ok(bytes < 1, `a tick allocates ${bytes} bytes`);
}

test("the measure notices one small object a tick", async () => {
  const kept: unknown[] = [null];
  const bytes = await garbageOf(() => kept.fill({ x: 1 }), 10);
  assert.ok(bytes >= 8 && bytes < 100, `${bytes}`);
});

test("a step makes no garbage, with jumps, a wall, lines and a sensor around it", async () => {
  const { world } = onFloor();
  addWall(world, 2);
  world.add(Shape.box(vector(50, 50, 50)), { sensor: true });
  const player = new Character(world, { debugLines: true });
  const input = { stick: vector(0.9, 0, 0), jump: false };
  let tick = 0;
  await assertNoGarbage(() => {
    input.jump = ++tick % 100 < 20;
    player.step(input, DT);
  });
});

test("a crowd's step makes no garbage", async () => {
  const { world } = onFloor();
  addWall(world, 2);
  const crowd = new Crowd(world);
  for (let index = 0; index < 3; index++) crowd.add(new Character(world, { position: vector(0, 0, index) }));
  const inputFor = (): Input => EAST;
  await assertNoGarbage(() => crowd.step(inputFor, DT));
});

test("moving platforms make no garbage, also those of three.js", async () => {
  const world = new World();
  const [lift, mesh] = [world.add(Shape.box(vector(4, 1, 4))), new Mesh(new BoxGeometry())];
  addObject(world, mesh, { follow: true });
  await assertNoGarbage(() => {
    mesh.position.y = 1.25 - mesh.position.y;
    lift.moveTo(mesh.position);
    world.movePlatforms(DT);
  });
});

test("what is dropped is freed, with no call to do so", async () => {
  // 4 MB a round. The module's memory never shrinks, so a leak would show in the process's size.
  const heights = new Float32Array(1024 * 1024).fill(1);
  const dropWorlds = async (rounds: number): Promise<number> => {
    for (let round = 0; round < rounds; round++) {
      walkOn(Shape.heightfield({ heights, columns: 1024, width: 999, depth: 999 }));
      collect();
      await sleep(1);
    }
    return process.memoryUsage.rss() / 2 ** 20;
  };
  const before = await dropWorlds(10);
  const growth = (await dropWorlds(40)) - before;
  assert.ok(growth < 40, `it grew by ${growth} MB`);
});

test("worlds and shapes that are freed by hand leave their memory at once", () => {
  // Over 5 MB a round, in one task, so no finalizer can run.
  const heights = new Float32Array(1024 * 1024).fill(1);
  const terrain = new Mesh(new PlaneGeometry(99, 99, 100, 100));
  const changeLevels = (rounds: number): number => {
    for (let round = 0; round < rounds; round++) {
      const [world, shape] = [
        new World(),
        Shape.heightfield({ heights, columns: 1024, width: 999, depth: 999 }),
      ];
      world.add(shape);
      shape.free();
      addObject(world, terrain);
      const player = new Character(world, { position: vector(9, 1, 9) });
      play(player, {}, 0.1);
      assert.ok(player.grounded, "a collider keeps a shape that was freed");
      world.free();
      assert.throws(() => player.step({}, DT), /the world was freed/);
      assert.throws(() => new World().add(shape), /the shape was freed/);
    }
    collect();
    return process.memoryUsage.rss() / 2 ** 20;
  };
  const before = changeLevels(10);
  const growth = changeLevels(40) - before;
  assert.ok(growth < 40, `it grew by ${growth} MB`);
});

function walkOn(shape: Shape): void {
  const world = new World();
  world.add(shape);
  const crowd = new Crowd(world);
  crowd.add(new Character(world, { position: vector(0, 1, 0) }));
  crowd.step(() => EAST, DT);
}
