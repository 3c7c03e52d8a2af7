import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Crowd, type Input } from "avoidance";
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
