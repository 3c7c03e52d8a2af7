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

test("two players who reach one coin in the same tick can both remove it", () => {
  const { world } = onFloor();
  world.add(Shape.sphere(0.3), { position: vector(0, 1, 0), sensor: true, userData: "coin" });
  const players = [-0.5, 0.5].map((x) => new Character(world, { position: vector(x, 0, 0) }));
  for (const player of players) player.step({}, DT);
  assert.deepEqual(
    players.map((it) => world.remove(it.sensorEvents[0].sensor)),
    [true, false],
  );
});

test("a platform carries once in a tick, however often its rider steps", () => {
  const world = new World();
  const deck = world.add(Shape.box(vector(40, 1, 4)));
  const player = new Character(world, { position: vector(0, 0.5, 0) });
  play(player, {}, 0.1);
  for (let tick = 1; tick <= 60; tick++) {
    deck.moveTo(vector(3 * tick * DT, 0, 0));
    world.movePlatforms(DT);
    player.step({}, DT);
    player.step({}, DT);
  }
  assertAt(player.position, vector(3, 0.5, 0));
});

for (const turn of [0, 0.7]) {
  test(`a hull may be 40 m long and 1 cm high, turned by ${turn}`, () => {
    const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
    const prism = [-20, 20].flatMap((x) => [
      [x, 0, -2],
      [x, 0, 2],
      [x, 0.01, 0],
    ]);
    const world = new World();
    world.add(Shape.hull(prism.flatMap(([x, y, z]) => [x * cos - z * sin, y, x * sin + z * cos])));
    const hit = world.raycast({ origin: vector(19 * cos, 1, 19 * sin), direction: vector(0, -1, 0) });
    assertNear(hit?.point.y, 0.01, 1e-4);
  });
}

test("an empty chunk's mesh is a collider that nothing meets", () => {
  const { world, floor } = onFloor();
  const chunks = [Shape.mesh([]), Shape.mesh([0, 0, 0], [])].map((it) =>
    world.add(it, { position: vector(0, 1, 0) }),
  );
  chunks[0].layers = 3;
  assert.equal(world.raycast({ origin: vector(0, 5, 0), direction: vector(0, -1, 0) })?.collider, floor);
  assert.ok(chunks.every((it) => world.remove(it)));
});

test("a ray names its triangle, and meets sensors only if it is asked to", () => {
  const world = new World();
  const mesh = world.add(Shape.mesh([0, 0, 0, 4, 0, 0, 0, 0, 4, 4, 0, 4], [0, 1, 2, 1, 3, 2]));
  const sensor = world.add(Shape.sphere(1), { position: vector(3, 3, 3), sensor: true });
  const ray = { origin: vector(3, 9, 3), direction: vector(0, -2, 0) };
  const hit = world.raycast(ray);
  assert.ok(hit?.collider === mesh && hit.triangle === 1);
  assertNear(hit.distance, 9, 1e-4);
  assertAt(hit.normal, vector(0, 1, 0));
  const sensed = world.raycast({ ...ray, sensors: true });
  assert.ok(sensed?.collider === sensor && sensed.triangle === null);
  assert.equal(world.raycast({ ...ray, maxDistance: 8 }), null);
  assert.equal(world.raycast({ ...ray, mask: 2 }), null);

  const player = new Character(world, { position: vector(1, 0, 1) });
  play(player, {}, 0.1);
  assert.equal(player.ground && world.triangleAt(player.ground), 0);
});

test("a shift of the origin moves colliders and characters, and carries nobody", () => {
  const world = new World();
  const deck = world.add(Shape.box(vector(4, 1, 4)), { position: vector(1000, 0, 0) });
  const player = new Character(world, { position: vector(1000, 0.5, 1) });
  const drive = (): void => deck.moveTo(vector(deck.position.x + 1 / 32, deck.position.y, deck.position.z));
  play(player, {}, 0.1);
  play(player, {}, 0.5, drive);
  world.shiftOrigin(player.position);
  assertAt(player.position, vector(0, 0, 0));
  assertAt(player.smoothedPosition(1, { x: 9, y: 9, z: 9 }), vector(0, 0, 0));
  assertAt(deck.position, vector(0, -0.5, -1));
  play(player, {}, 1, drive);
  assertAt(player.position, vector(60 / 32, 0, 0));
});
