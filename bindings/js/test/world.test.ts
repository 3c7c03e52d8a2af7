import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Shape, World } from "avoidance";
import { addWall, assertAt, assertNear, DT, EAST, onFloor, play, vector } from "./support.js";

const CORNERS = [-1, 1].flatMap((x) => [-1, 1].flatMap((y) => [x, y, -1, x, y, 1]));

const TOPS: [string, () => Shape, number][] = [
  ["box", () => Shape.box(vector(2, 3, 2)), 1.5],
  ["sphere", () => Shape.sphere(2), 2],
  ["capsule", () => Shape.capsule(1, 5), 2.5],
  ["cylinder", () => Shape.cylinder(1, 4), 2],
  ["hull", () => Shape.hull(CORNERS), 1],
  ["mesh", () => Shape.mesh(new Float32Array([-5, 1, -5, 5, 1, -5, 0, 1, 5]), new Uint16Array([0, 1, 2])), 1],
  ["heightfield", () => Shape.heightfield({ heights: [3, 3, 3, 3], columns: 2, width: 4, depth: 4 }), 3],
];

for (const [name, shape, top] of TOPS) {
  test(`a character lands on top of a ${name}`, () => {
    const world = new World();
    world.add(shape(), { position: vector(10, 1, 20), userData: name });
    const player = new Character(world, { position: vector(10, 6, 20) });
    play(player, {}, 1);
    assertAt(player.position, vector(10, 1 + top, 20));
    assert.equal(player.ground?.collider.userData, name);
  });
}

test("a heightfield's rows run along X, and follow each other along Z", () => {
  const world = new World();
  world.add(Shape.heightfield({ heights: [0, 1, 2, 10, 11, 12], columns: 3, width: 20, depth: 100 }));
  const { hit } = world.sweepSphere({
    position: vector(5, 50, -20),
    displacement: vector(0, -99, 0),
    radius: 0.02,
  });
  assert.ok(hit);
  assertNear(hit.point.y, 6 + hit.point.x / 10 + hit.point.z / 10);
});

test("layers and masks say who meets a collider, and a removed one is gone", () => {
  const { world } = onFloor();
  const [near, far] = [addWall(world, 2), addWall(world, 4)];
  near.layers = 1 << 31;
  const [solid, ghost] = [-1, ~(1 << 31)].map((mask) => new Character(world, { mask }));
  for (const player of [solid, ghost]) play(player, EAST, 2);
  assertNear(solid.position.x, 1.6);
  assertNear(ghost.position.x, 3.6);
  world.remove(near);
  play(solid, EAST, 2);
  assert.ok(solid.contacts.some((it) => it.collider === far));
  assert.ok(world.has(far) && !world.has(near));
});

test("a sensor reports a pass at any speed, and its own removal", () => {
  const { world } = onFloor();
  const sensor = world.add(Shape.sphere(1), { position: vector(5, 1, 0), sensor: true });
  const player = new Character(world);
  player.step({ velocity: vector(600, 0, 0) }, DT);
  assertNear(player.position.x, 10);
  assert.deepEqual(
    player.sensorEvents.map((it) => it.sensor === sensor && it.entered),
    [true, false],
  );

  player.step({ velocity: vector(-300, 0, 0) }, DT);
  assert.equal(player.sensors[0], sensor);
  world.remove(sensor);
  // This one takes the sensor's place inside the module.
  addWall(world, 50);
  player.step({}, DT);
  assert.ok(player.sensorEvents[0].sensor === sensor && !player.sensorEvents[0].entered);
  assert.equal(player.sensors.length, 0);
});

test("a platform carries its rider, stops when it is left alone, and teleports without it", () => {
  const { world } = onFloor();
  const lift = world.add(Shape.box(vector(4, 1, 4)));
  const player = new Character(world, { position: vector(0, 0.5, 0) });
  play(player, {}, 0.1);
  play(player, {}, 2, (time) => lift.moveTo(vector(3 * time, time, 0)));
  assertAt(player.position, vector(6, 2.5, 0));
  assertAt(player.platformVelocity, vector(3, 1, 0));
  play(player, {}, 1);
  assertAt(player.position, vector(6, 2.5, 0));
  lift.teleport(vector(20, 2, 0));
  play(player, {}, 1);
  assertAt(player.position, vector(6, 0, 0));
});

test("a turntable takes its rider round, and reports the turn", () => {
  const world = new World();
  const table = world.add(Shape.cylinder(4, 1));
  const player = new Character(world, { position: vector(2, 0.5, 0) });
  play(player, {}, 0.1);
  play(player, {}, 1, (time) => {
    const half = (time * Math.PI) / 4;
    table.moveTo(table.position, { x: 0, y: Math.sin(half), z: 0, w: Math.cos(half) });
  });
  assertAt(player.position, vector(0, 0.5, -2));
  assertNear(player.turn.y, Math.sin((DT * Math.PI) / 4), 1e-5);
});

test("a crusher leaves it stuck, and is named", () => {
  const { world } = onFloor();
  const crusher = world.add(Shape.box(vector(20, 4, 20)), { position: vector(0, 4, 0) });
  const player = new Character(world);
  play(player, {}, 1, (time) => crusher.moveTo(vector(0, 4 - time / 2, 0)));
  assert.ok(player.stuck);
  assert.equal(player.pushedBy?.collider, crusher);
  assertNear(player.pushedBy?.distance, 0.3);
});
