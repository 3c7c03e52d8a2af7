import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Crowd, type Input, Shape, World } from "avoidance";
import { addWall, assertNear, DT, EAST, onFloor, TOLERANCE, vector } from "./support.js";

function march(crowd: Crowd, inputFor: (member: Character) => Input, seconds: number): void {
  for (let tick = 0; tick < seconds / DT; tick++) crowd.step(inputFor, DT);
}

test("a crowd that presses on a wall enters neither it nor, far, each other", () => {
  const { world } = onFloor();
  addWall(world, 2);
  const crowd = new Crowd(world);
  for (let index = 0; index < 30; index++) {
    crowd.add(new Character(world, { position: vector(-Math.floor(index / 3), 0, index % 3) }));
  }
  const { positions, members } = crowd;
  march(crowd, () => EAST, 2);
  assert.equal(crowd.positions, positions);
  assert.deepEqual(
    [...positions],
    members.flatMap(({ position: { x, y, z } }) => [x, y, z]),
  );
  assertNear(Math.max(...members.map((it) => it.position.x)), 1.6);
  members.forEach(({ position: a }, index) => {
    for (const { position: b } of members.slice(0, index)) {
      assert.ok(Math.hypot(a.x - b.x, a.z - b.z) >= 0.8 - 0.2 - TOLERANCE);
    }
  });
});

test("a heavy member pushes a light one, and each knows the other", () => {
  const { world } = onFloor();
  const crowd = new Crowd(world);
  const far = crowd.add(new Character(world, { position: vector(0, 0, 20) }));
  const heavy = crowd.add(new Character(world, { mass: 700 }));
  const light = crowd.add(new Character(world, { position: vector(2, 0, 0) }));
  for (let tick = 0; tick < 60 && crowd.touched(heavy).length === 0; tick++) {
    crowd.step((member) => (member === heavy ? EAST : {}), DT);
  }
  // The answers are those of the last step, whoever has left since.
  crowd.remove(far);
  assert.ok(crowd.touched(heavy)[0] === light && crowd.touched(light)[0] === heavy);
  assert.equal(crowd.near(vector(0, 1, 20), 1).length, 0);
  assert.equal(crowd.near(vector(1.6, 1, 0), 1).length, 2);
  march(crowd, (member) => (member === heavy ? EAST : {}), 1);
  assert.ok(heavy.position.x > 5 && Math.hypot(light.position.x - 2, light.position.z) > 0.5);
  assert.equal(crowd.positions.length, 6);
});

test("positions follow a teleport between steps", () => {
  const { world } = onFloor();
  const crowd = new Crowd(world);
  const member = crowd.add(new Character(world));
  march(crowd, () => ({}), 0.1);
  member.teleport(vector(1, 2, 3));
  assert.deepEqual([...crowd.positions], [1, 2, 3]);
});

test("by their teams, two members block or pass each other", () => {
  const { world } = onFloor();
  const crowd = new Crowd(world);
  const guard = crowd.add(
    new Character(world, { position: vector(3, 0, 0), team: 2, yieldsTo: 0, userData: "guard" }),
  );
  const player = crowd.add(new Character(world));
  const walk = (): void => march(crowd, (member) => (member === player ? EAST : {}), 1);
  walk();
  assertNear(player.position.x, 2.2, 0.02);
  assertNear(guard.position.x, 3);
  assert.ok(player.contacts.some(({ collider }) => collider === guard && collider.userData === "guard"));
  assertNear(player.actualVelocity.x, 0);
  assert.ok(!player.fits(guard.position));
  player.configure({ collidesWith: ~2 });
  walk();
  assert.ok(player.position.x > 6);
});

test("a member rides on a head that can be stood on", () => {
  const { world } = onFloor();
  const crowd = new Crowd(world);
  const carrier = crowd.add(new Character(world, { canBeStoodOn: true, speed: 2 }));
  const rider = crowd.add(new Character(world, { position: vector(0, 2, 0) }));
  march(crowd, () => ({}), 0.5);
  march(crowd, (member) => (member === carrier ? EAST : {}), 1);
  assert.equal(rider.ground?.collider, carrier);
  assertNear(rider.position.x, carrier.position.x, 0.02);
  assertNear(rider.position.y, 1.8, 0.02);
});

test("a ray hits members where they are now, but not its shooter", () => {
  const { world } = onFloor();
  const wall = addWall(world, 9);
  const crowd = new Crowd(world);
  const [gone, shooter, target] = [1, 0, 5].map((x) =>
    crowd.add(new Character(world, { position: vector(x, 0, 0) })),
  );
  const ray = { origin: vector(0, 1, 0), direction: vector(1, 0, 0), shooter };
  assert.equal(crowd.raycast(ray)?.collider, gone);
  crowd.remove(gone);
  target.teleport(vector(7, 0, 0));
  assert.equal(crowd.raycast(ray)?.collider, target);
  assertNear(crowd.raycast(ray)?.distance, 6.6);
  assert.equal(crowd.raycast({ ...ray, teams: 2 })?.collider, wall);
});

test("a member that falls out of the world's range stops no other", () => {
  const { world } = onFloor();
  const crowd = new Crowd(world);
  const lost = crowd.add(new Character(world, { position: vector(0, -65_500, 0) }));
  const walker = crowd.add(new Character(world));
  march(crowd, (member) => (member === walker ? { walkVelocity: vector(2, 0, 0) } : {}), 2);
  assert.match(String(lost.error), /^RangeError: .* too coarse/);
  assert.equal(walker.error, null);
  assertNear(walker.position.x, 4);
  lost.teleport(vector(9, 0, 9));
  march(crowd, () => ({}), 0.1);
  assert.ok(lost.grounded && lost.error === null);
});

test("restored members find their ground in any order, also once their lift has gone on", () => {
  const world = new World();
  const [lift, crowd] = [world.add(Shape.box(vector(4, 1, 4))), new Crowd(world)];
  const rider = crowd.add(new Character(world, { position: vector(0, 2.4, 0) }));
  const bearer = crowd.add(new Character(world, { position: vector(0, 0.5, 0), canBeStoodOn: true }));
  for (let tick = 0; tick < 30; tick++) crowd.step(() => ({}), DT);
  const saved = crowd.members.map((it) => it.save());
  for (const hasLiftMoved of [false, true]) {
    bearer.teleport(vector(9, 0, 0));
    for (const [index, member] of crowd.members.entries()) member.restore(saved[index]);
    if (hasLiftMoved) {
      lift.moveTo(vector(0, -0.1, 0));
      world.movePlatforms(DT);
    }
    assert.ok(rider.ground?.collider === bearer && bearer.ground?.collider === lift);
  }
});
