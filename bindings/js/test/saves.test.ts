import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, type Collider, Shape, World } from "avoidance";
import { addWall, assertAt, DT, EAST, onFloor, play, vector } from "./support.js";

// What version 0.1 saved.
const OLD_WORLD =
  "617677010200000000000000010000000000803f00000040000040400000000000000000000000000000803f" +
  "0200000006000000000080c00000a0400000c040000000000000803f0000000000000000";
const OLD_CHARACTER =
  "f8ffff3f487fb63f020020400000004000000000000080bf000000000000000000000000000000000000803f000000000000c03f" +
  "01007c5b0640dac5b73f02002040fa6f4bbea5e57a3f00000000fa6f4bbea5e57a3f0000000000000000" +
  "00".repeat(44);

// The second version of a saved world.
const SECOND_WORLD =
  "61767702020000001444db05010000000000803f00000040000040400000000000000000000000000000803f01052300" +
  "6c0069006600740014ef5b5006000000000080c00000a0400000c040000000000000803f000000000000000001093100" +
  "670032006a006e00790063002e003000";

test("a world that version 0.1 saved still opens, by the order of its colliders", () => {
  const world = new World();
  const [first, gone, third] = [1, 2, 3].map((radius) => world.add(Shape.sphere(radius)));
  world.restore(Buffer.from(OLD_WORLD, "hex"));
  assertAt(first.position, vector(1, 2, 3));
  assertAt(gone.position, vector(0, 0, 0));
  assertAt(third.position, vector(-4, 5, 6));
  assert.deepEqual([third.layers, third.rotation.y], [6, 1]);
});

test("a world that was saved in 32-bit floats still opens, by its keys", () => {
  const world = new World();
  const [ball, lift] = [world.add(Shape.sphere(2)), world.add(Shape.sphere(1), { id: "lift" })];
  world.restore(Buffer.from(SECOND_WORLD, "hex"));
  assertAt(lift.position, vector(1, 2, 3));
  assertAt(ball.position, vector(-4, 5, 6));
  assert.deepEqual([ball.layers, ball.rotation.y], [6, 1]);
});

test("a lift that goes on from its own position replays to the same bits", () => {
  const world = new World();
  const lift = world.add(Shape.box(vector(3, 0.2, 3)));
  const player = new Character(world, { position: vector(0, 0.1, 0) });
  const ride = (): unknown => {
    play(player, {}, 0.2, () => lift.moveTo(vector(0, lift.position.y + DT, 0)));
    return [lift.position.y, player.save()];
  };
  for (let round = 0; round < 5; round++) {
    const saved = { world: world.save(), player: player.save() };
    const first = ride();
    world.restore(saved.world);
    player.restore(saved.player);
    assert.deepEqual(ride(), first);
  }
});

test("a character that version 0.1 saved still opens, and keeps its crouch", () => {
  const player = new Character(onFloor().world);
  player.restore(Buffer.from(OLD_CHARACTER, "hex"));
  assertAt(player.position, vector(2, 1.4257593, 2.5));
  assertAt(player.velocity, vector(2, 0, -1));
  play(player, {}, 1);
  assert.ok(player.grounded && player.height === 1.5);
});

test("a height from resize is saved, and one from the input is not kept", () => {
  const { world } = onFloor();
  const [resized, crouched] = [new Character(world), new Character(world)];
  resized.resize(1);
  crouched.step({ height: 1 }, DT);
  const heights = [resized, crouched].map((it) => {
    const copy = new Character(world);
    copy.restore(it.save());
    copy.step({}, DT);
    return copy.height;
  });
  assert.deepEqual(heights, [1, Math.fround(1.8)]);
});

test("a restore finds its sensors, and crosses none", () => {
  const { world } = onFloor();
  const zone = world.add(Shape.sphere(1), { sensor: true });
  const player = new Character(world);
  player.step({}, DT);
  const inside = player.save();
  play(player, EAST, 1);
  player.restore(inside);
  assert.deepEqual(player.sensors, [zone]);
  player.step({}, DT);
  assert.deepEqual([player.sensors, player.sensorEvents], [[zone], []]);
});

test("a packed state is small, and a replay from it is exact", () => {
  const { world } = onFloor();
  addWall(world, 4);
  const [server, client] = [0, 1].map(() => new Character(world, { roundsState: true }));
  play(server, { stick: vector(0.6, 0, 0.3) }, 0.5);
  assert.ok(server.grounded && server.pack().length <= 48);
  client.unpack(server.pack());
  for (const player of [server, client]) play(player, { stick: vector(0.7, 0, -0.2), jump: true }, 2);
  assert.deepEqual(client.save(), server.save());
});

const MODELS = {
  door: (world: World): Collider => world.add(Shape.box(vector(1, 2, 0.1)), { position: vector(5, 0, 0) }),
  twin: (world: World): Collider => world.add(Shape.box(vector(1, 2, 0.1)), { position: vector(9, 0, 0) }),
  lift: (world: World): Collider => world.add(Shape.box(vector(3, 0.2, 3)), { id: "lift" }),
};

function serverSave(): Uint8Array {
  const world = new World();
  world.remove(world.add(Shape.sphere(1)));
  Object.values(MODELS).forEach((load, index) => {
    load(world).teleport(vector(0, index + 1, 0));
  });
  return world.save();
}

test("a late joiner that loaded its models in another order gives each its own pose", () => {
  const world = new World();
  const [lift, twin, door] = [MODELS.lift, MODELS.twin, MODELS.door].map((load) => load(world));
  world.restore(serverSave());
  assert.deepEqual(
    [door, twin, lift].map((it) => it.position.y),
    [1, 2, 3],
  );
  assert.equal(world.get("lift"), lift);
});

test("a world that does not match is refused, and nothing moves", () => {
  const world = new World();
  const door = MODELS.door(world);
  assert.throws(() => world.restore(serverSave()), /without an id at 0.00,2.00,0.00 is not in this world/);
  MODELS.twin(world);
  assert.throws(() => world.restore(serverSave()), /collider "lift" is not in this world/);
  world.add(Shape.sphere(1), { id: "lift" });
  assert.throws(() => world.restore(serverSave()), /collider "lift" has another shape/);
  assertAt(door.position, vector(5, 0, 0));
});

test("a rollback passes over what was removed or added since", () => {
  const world = new World();
  const [door, lift] = [MODELS.door(world), MODELS.lift(world)];
  door.teleport(vector(1, 1, 1));
  const saved = world.save();
  world.remove(door);
  lift.teleport(vector(0, 7, 0));
  const newer = MODELS.door(world);
  world.restore(saved);
  assertAt(lift.position, vector(0, 0, 0));
  assertAt(newer.position, vector(5, 0, 0));
  for (let end = 0; end < saved.length; end++)
    assert.throws(() => world.restore(saved.subarray(0, end)), RangeError);
});

test("a world forgets the colliders of long ago, but neither the latest nor those that it has", () => {
  const [world, bullet] = [new World(), Shape.sphere(0.1)];
  const door = MODELS.door(world);
  door.teleport(vector(1, 1, 1));
  const [early, late] = [0, 50_000].map((start) => {
    const last = world.add(bullet, { id: start });
    const saved = world.save();
    world.remove(last);
    for (let id = start + 1; id < start + (start ? 20_000 : 50_000); id++)
      world.remove(world.add(bullet, { id }));
    return saved;
  });
  MODELS.door(world);
  door.teleport(vector(2, 2, 2));
  assert.throws(() => world.restore(early), /collider "0" is not in this world/);
  world.restore(late);
  assertAt(door.position, vector(1, 1, 1));
});
