import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Shape } from "avoidance";
import { addWall, assertAt, assertNear, DT, EAST, onFloor, play, vector } from "./support.js";

test("it falls, lands once, and names its ground", () => {
  const { world, floor } = onFloor();
  const player = new Character(world, { position: vector(0, 5, 0), gravity: 10 });
  const impacts: number[] = [];
  play(player, {}, 2, () => player.landed && impacts.push(player.impactSpeed));
  assert.equal(impacts.length, 1);
  assertNear(impacts[0], Math.sqrt(2 * 10 * 5), 10 * DT);
  assertAt(player.position, vector(0, 0, 0));
  assert.ok(player.grounded);
  assert.equal(player.ground?.collider, floor);
  assertAt(player.ground?.normal, vector(0, 1, 0));
});

test("it slides along a wall, and draws the yellow and red lines", () => {
  const { world } = onFloor();
  const wall = addWall(world, 2);
  const player = new Character(world, { debugLines: true });
  play(player, { velocity: vector(3, -1, 3) }, 1);
  assertAt(player.position, vector(1.6, 0, 3));
  assertAt(player.contacts.find((it) => it.collider === wall)?.normal, vector(-1, 0, 0));
  assert.ok(player.debugLines.some((line) => line.kind === "blocked"));
  assert.ok(player.debugLines.some((it) => it.kind === "slip" && it.end.z - it.start.z > 2 * DT));
  player.configure({ debugLines: false });
  player.step(EAST, DT);
  assert.equal(player.debugLines.length, 0);
});

test("a thin wall stops 100 m/s at 5 frames a second", () => {
  const { world } = onFloor();
  world.add(Shape.mesh([3, -9, -9, 3, 20, 0, 3, -9, 9]));
  const player = new Character(world);
  for (let frame = 0; frame < 5; frame++) player.step({ velocity: vector(100, 0, 0) }, 1 / 5);
  assertAt(player.position, vector(2.6, 0, 0));
});

test("it climbs a step within maxStep, and a higher one once it is configured to", () => {
  const { world } = onFloor();
  world.add(Shape.box(vector(40, 0.5, 9)), { position: vector(21, 0, 0) });
  world.add(Shape.box(vector(40, 1.5, 9)), { position: vector(23, 0, 0) });
  const player = new Character(world);
  let climbed = 0;
  play(player, EAST, 1, () => {
    climbed += player.stepHeight;
  });
  assertAt(player.position, vector(2.6, 0.25, 0));
  assertNear(climbed, 0.25);
  player.configure({ maxStep: 0.6 });
  play(player, EAST, 1);
  assertNear(player.position.y, 0.75);
  assert.equal(player.settings.snap, 0.3);
});

for (const [name, settings, peak] of [
  ["a held jump", {}, 1.2],
  ["a higher jump under other gravity", { jumpHeight: 3, gravity: 15 }, 3],
] as const) {
  test(`${name} reaches its height`, () => {
    const player = new Character(onFloor().world, settings);
    play(player, {}, 0.1);
    let [highest, jumps] = [0, 0];
    play(player, { jump: true }, 2, () => {
      highest = Math.max(highest, player.position.y);
      jumps += Number(player.jumped);
    });
    assertNear(highest, peak, 0.01);
    assert.equal(jumps, 1);
  });
}

test("speed, acceleration and grip set its pace", () => {
  const player = new Character(onFloor().world, { speed: 4, acceleration: 10 });
  play(player, {}, 0.1);
  play(player, { ...EAST, grip: 0.1 }, 1);
  // The velocity is the mean of the last tick.
  assertNear(player.velocity.x, 1 - DT / 2);
  play(player, EAST, 1);
  assertNear(player.velocity.x, 4);
  play(player, { slide: true }, 1);
  assertNear(player.velocity.x, 4);
});

test("maxDrop keeps it on a ledge", () => {
  const { world } = onFloor();
  world.add(Shape.box(vector(4, 4, 4)));
  const [careful, bold] = [0.5, null].map(
    (maxDrop) => new Character(world, { position: vector(0, 2, 0), maxDrop }),
  );
  for (const player of [careful, bold]) play(player, EAST, 2);
  assert.ok(careful.position.y > 1.8);
  assertNear(bold.position.y, 0);
});

test("it stands on a wall that is its up", () => {
  const { world } = onFloor();
  const wall = addWall(world, 4);
  const player = new Character(world, { position: vector(0, 5, 0) });
  play(player, { up: vector(-1, 0, 0) }, 2);
  assert.equal(player.ground?.collider, wall);
  assertNear(player.position.x, 4);
  assertAt(player.up, vector(-1, 0, 0));
});

test("it crouches under a beam, where it cannot stand up", () => {
  const { world } = onFloor();
  world.add(Shape.box(vector(2, 1, 9)), { position: vector(3, 1.7, 0) });
  const player = new Character(world);
  assert.ok(player.resize(1));
  play(player, { velocity: vector(3, -1, 0) }, 1);
  assertNear(player.position.x, 3);
  assert.equal(player.resize(1.8), false);
  assert.equal(player.height, 1);
  player.teleport(vector(0, 5, 0));
  assert.ok(player.resize(2, "head"));
  assertNear(player.position.y, 4);
});

test("corrections keep its velocity, and a teleport does not", () => {
  const player = new Character(onFloor().world);
  play(player, EAST, 1);
  player.setPosition(vector(0, 0, 9));
  assert.ok(player.grounded);
  assertAt(player.velocity, vector(6, 0, 0));
  player.knockBack(vector(-9, 0, 0), 1);
  play(player, EAST, 0.5);
  assertAt(player.position, vector(-4.5, 0, 9), 0.15);
  player.teleport(vector(1, 2, 3));
  assertAt(player.velocity, vector(0, 0, 0));
  assert.equal(player.ground, null);
  player.setVelocity(vector(0, 10, 0));
  play(player, {}, 0.4);
  assertAt(player.position, vector(1, 4, 3), 0.01);
});

test("its queries measure its surroundings", () => {
  const { world, floor } = onFloor();
  const wall = addWall(world, 2);
  const player = new Character(world, { position: vector(1.5, 3, 0) });
  assert.equal(player.groundBelow(2), null);
  const below = player.groundBelow(5);
  assertNear(below?.distance, 3);
  assert.ok(below?.walkable && below.collider === floor);

  assert.deepEqual(player.touching(0.05), []);
  const [touched] = player.touching(0.2);
  assert.equal(touched.collider, wall);
  assertNear(touched.distance, 0.1);

  assert.ok(player.fits(vector(1.5, 0, 0)) && !player.fits(vector(1.7, 0, 0)));
  assertAt(player.nearestFit(vector(1.9, 1, 0), 1), vector(1.6, 1, 0));
  assert.equal(player.nearestFit(vector(1.9, 1, 0), 0.1), null);

  const { position, hit } = player.sweep(vector(0, 1, 0), vector(9, 0, 0));
  assertAt(position, vector(1.6, 1, 0));
  assert.equal(hit?.collider, wall);
  assert.equal(player.sweep(vector(0, 1, 0), vector(-9, 0, 0)).hit, null);
  assertAt(
    world.sweepSphere({ position: vector(0, 1, 0), displacement: vector(9, 0, 0), radius: 0.1 }).hit?.point,
    vector(2, 1, 0),
  );
});

test("a rollback of the world and the character gives the same bits again", () => {
  const { world } = onFloor();
  const lift = world.add(Shape.box(vector(30, 1, 30)));
  const player = new Character(world, { position: vector(0, 0.5, 0) });
  const raise = (): void => lift.moveTo(vector(0, lift.position.y + 1 / 64, 0));
  play(player, EAST, 0.5, raise);
  const [savedWorld, savedPlayer] = [world.save(), player.save()];
  const run = (): Uint8Array => {
    play(player, { ...EAST, jump: true }, 1, raise);
    return player.save();
  };
  const first = run();
  assert.notDeepEqual(first, savedPlayer);
  world.restore(savedWorld);
  player.restore(savedPlayer);
  assert.equal(player.ground?.collider, lift);
  assert.deepEqual(run(), first);
});
