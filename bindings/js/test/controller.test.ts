// What the core's controller adds to a walk, as the package offers it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Shape, type Surface, World } from "avoidance";
import { addWall, assertAt, assertNear, DT, EAST, onFloor, play, vector } from "./support.js";

function standing(options: ConstructorParameters<typeof Character>[1] = {}, surface?: Surface): Character {
  const { world, floor } = onFloor();
  if (surface) floor.surface = surface;
  const player = new Character(world, options);
  player.step({}, DT);
  return player;
}

test("a one-way platform is jumped through, stood on and dropped through", () => {
  const player = standing();
  const shelf = player.world.add(Shape.box(vector(4, 0.2, 4)), {
    position: vector(0, 0.9, 0),
    surface: { oneWay: true },
  });
  play(player, { jump: true }, 1);
  assertAt(player.position, vector(0, 1, 0));
  assert.equal(player.ground?.collider, shelf);
  assert.equal(player.world.raycast({ origin: vector(0, 0.1, 0), direction: vector(0, 1, 0) }), null);
  player.step({ dropThrough: true }, DT);
  play(player, {}, 1);
  assertAt(player.position, vector(0, 0, 0));
});

test("a belt carries, and ice has less grip", () => {
  const rider = standing({}, { velocity: vector(2, 0, 0) });
  const start = rider.position.x;
  play(rider, {}, 1);
  assertNear(rider.position.x - start, 2);
  assertAt(rider.worldVelocity, vector(2, 0, 0));
  assertAt(rider.actualVelocity, vector(0, 0, 0));

  const skater = standing({ acceleration: 10 }, { grip: 0.1 });
  play(skater, EAST, 1);
  assertNear(skater.velocity.x, 1 - DT / 2);
});

test("a surface can forbid standing, and a step", () => {
  assert.equal(standing({}, { walkable: false }).grounded, false);
  const player = standing();
  player.world.add(Shape.box(vector(2, 1.6, 9)), {
    position: vector(3, 0, 0),
    surface: { steppable: false },
  });
  player.configure({ maxStep: 1 });
  play(player, EAST, 1);
  assertAt(player.position, vector(1.6, 0, 0));
});

test("a velocity and root motion keep gravity, and a nudge keeps the velocity", () => {
  for (const input of [{ walkVelocity: vector(3, 0, 0) }, { rootMotion: vector(3 * DT, 0, 0) }]) {
    const player = new Character(onFloor().world, { position: vector(0, 2, 0) });
    play(player, input, 1);
    assertAt(player.position, vector(3, 0, 0));
    player.step({ ...input, nudge: vector(0, 0, 0.5) }, DT);
    assertAt(player.position, vector(3 + 3 * DT, 0, 0.5));
    assertAt(player.velocity, vector(3, 0, 0));
  }
});

test("it flies at its speed, and floats with a quarter of it out of the water", () => {
  const player = standing({ flySpeed: 5 });
  play(player, { mode: "fly", stick: vector(0, 1, 0) }, 1);
  assertAt(player.velocity, vector(0, 5, 0));
  play(player, { mode: "swim", waterLevel: 8 }, 10);
  assertNear(player.position.y, 8 - 0.75 * 1.8, 0.01);
  play(player, { mode: "free", velocity: vector(0, -20, 0) }, 1);
  assertNear(player.position.y, 0, 0.011);
});

test("a crouch holds under a beam, and ends past it", () => {
  const player = standing();
  const beam = player.world.add(Shape.box(vector(2, 1, 9)), { position: vector(3, 1.7, 0) });
  play(player, { walkVelocity: vector(3, 0, 0), height: 1 }, 1);
  player.step({}, DT);
  assert.ok(player.height === 1 && player.resizeBlocker === beam);
  play(player, EAST, 1);
  assertNear(player.height, 1.8);
});

test("a scale multiplies its size and speed, and a lock keeps it in its plane", () => {
  const player = standing({ lockedAxes: [vector(0, 0, 1)] });
  player.configure({ scale: 2 });
  play(player, { stick: vector(2, 0, 2) }, 1);
  assertAt(vector(player.radius, player.height, player.position.z), vector(0.8, 3.6, 0));
  assertAt(player.velocity, vector(12, 0, 0));
});

test("it reports the wall beside it, and the ledge under it", () => {
  const player = standing();
  const wall = addWall(player.world, 1);
  play(player, EAST, 0.5);
  player.step({}, DT);
  assert.equal(player.wall?.collider, wall);
  player.teleport(vector(-100.1, 0, 0));
  play(player, {}, 0.2);
  assertAt(player.ledge?.normal, vector(-1, 0, 0));
  assertNear(player.ledge?.distance, 0.1);
});

test("its smoothed position lies between two steps, and lags on a stair", () => {
  const player = standing();
  const shown = { x: 0, y: 0, z: 0 };
  player.step({ walkVelocity: vector(6, 0, 0) }, DT);
  assertAt(player.smoothedPosition(0.25, shown), vector(0.025, 0, 0));
  player.world.add(Shape.box(vector(40, 0.5, 9)), { position: vector(21, 0, 0) });
  while (player.position.y < 0.249) player.step(EAST, DT);
  assert.ok(player.smoothedPosition(1, shown).y < 0.2);
  play(player, {}, 1);
  assertNear(player.smoothedPosition(1, shown).y, 0.25);
});

test("in the air it grows back about its anchor, so that crouching gains no height", () => {
  const player = new Character(new World(), { gravity: 0 });
  for (const height of [1, undefined, 1, undefined]) {
    player.step({ anchor: "head", height }, DT);
    assertNear(player.height, height ?? 1.8);
    assertNear(player.position.y + player.height, 1.8);
  }
});

test("a bad anchor or water level is refused, also as the only option", () => {
  const player = new Character(new World());
  assert.throws(() => player.step({ anchor: "top" as never }, DT), /^RangeError: anchor is "top"/);
  assert.throws(() => player.step({ waterLevel: Number.NaN }, DT), /^RangeError: waterLevel is NaN/);
});
