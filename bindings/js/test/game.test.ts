// One game with everything on: a player, NPCs, crates, a lift, a belt, a trigger, a crouch and a rollback.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Crowd, type Input, Shape } from "avoidance";
import { ColliderDesc, Physics, RigidBodyDesc } from "./physics.js";
import { assertNear, DT, EAST, TOLERANCE, vector } from "./support.js";

/** The player's way along +X: NPCs at 3, a gate at 8, a beam at 12, a belt at 18, a lift at 26 and a wall at 28. */
function build() {
  const physics = new Physics();
  const { world, engine, link } = physics;
  const gate = engine.createCollider(ColliderDesc.cuboid(0.5, 2, 9).setTranslation(8, 1, 0).setSensor(true));
  engine.createCollider(ColliderDesc.cuboid(1, 0.5, 9).setTranslation(12, 1.7, 0));
  const belt = engine.createCollider(ColliderDesc.cuboid(2, 0.05, 9).setTranslation(18, 0.05, 0));
  link.collidersOf(belt)[0].surface = { velocity: vector(2, 0, 0) };
  const lift = world.add(Shape.box(vector(4, 0.2, 18)), { id: "lift", position: vector(26, 0.1, 0) });
  world.add(Shape.box(vector(1, 40, 40)), { position: vector(28.5, 0, 0) });
  const crowd = new Crowd(world);
  const player = crowd.add(new Character(world, { mass: 200, speed: 4 }));
  const npcs = [-0.9, -0.2, 0.6].map((z) =>
    crowd.add(new Character(world, { position: vector(3 + z, 0, z) })),
  );
  const pusher = crowd.add(new Character(world, { position: vector(0, 0, 30), speed: 1 }));
  const shape = ColliderDesc.cuboid(0.6, 0.5, 2).setMass(20);
  const crate = physics.add(RigidBodyDesc.dynamic().lockRotations(), vector(2, 0.5, 30), shape);
  const inputFor = (member: Character): Input => {
    if (member !== player) return member === pusher ? EAST : {};
    return { ...EAST, height: Math.abs(player.position.x - 10.5) < 1 ? 1 : undefined };
  };
  return { physics, world, gate, lift, crowd, player, npcs, pusher, crate, inputFor };
}

test("every feature works beside the others, and a rollback gives the same bits", () => {
  const { physics, world, gate, lift, crowd, player, npcs, pusher, crate, inputFor } = build();
  const [crossings, touched]: [boolean[], Set<Character>] = [[], new Set()];
  let [heightUnderBeam, speedOnBelt] = [0, 0];
  const tick = (): void => {
    crowd.step(inputFor, DT);
    assert.ok(crowd.members.every((it) => !it.error && !it.stuck && it.position.y > -TOLERANCE));
    for (const { sensor, entered } of player.sensorEvents)
      if (sensor.userData === gate) crossings.push(entered);
    for (const other of crowd.touched(player)) touched.add(other);
    if (Math.abs(player.position.x - 12.5) < 0.2) heightUnderBeam = player.height;
    if (Math.abs(player.position.x - 18) < 0.2) speedOnBelt = player.worldVelocity.x;
    if (player.ground?.collider === lift) lift.moveTo(vector(26, lift.position.y + 1 / 64, 0));
  };
  physics.run(9, tick);
  assert.ok(touched.size > 0 && [...touched].every((it) => npcs.includes(it)));
  assert.deepEqual(crossings, [true, false]);
  assert.equal(heightUnderBeam, 1);
  assertNear(speedOnBelt, 4 + 2, 0.01);
  assertNear(player.height, 1.8);
  assertNear(player.position.x, 27.6);
  assertNear(player.position.y, lift.position.y + 0.1);
  assert.ok(lift.position.y > 1 && crate.translation().x > 8);
  assertNear(crate.translation().x - pusher.position.x, 1, 0.03);

  // rapier rolls back only into a new world, so the pusher and its crate are left out.
  crowd.remove(pusher);
  const save = (): Uint8Array[] => crowd.members.map((it) => it.save());
  const [savedWorld, savedMembers] = [world.save(), save()];
  const replay = (): Uint8Array[] => {
    world.restore(savedWorld);
    crowd.members.forEach((it, index) => void it.restore(savedMembers[index]));
    physics.run(1, tick);
    return save();
  };
  const first = replay();
  assert.notDeepEqual(first, savedMembers);
  assert.deepEqual(replay(), first);
});
