import assert from "node:assert/strict";
import { test } from "node:test";
import RAPIER from "@dimforge/rapier3d-compat";
import { Character, Crowd, World } from "avoidance";
import { addRapier } from "avoidance/rapier";
import { Quaternion, Vector3 } from "three";
import { seeded } from "../bench/random.js";
import { ColliderDesc, Physics, RigidBodyDesc } from "./physics.js";
import { assertAt, assertNear, DT, EAST, vector } from "./support.js";

const POINTS = new Float32Array([-1, -1, -1, 1.5, -1, -1, 0, 1, -1, 0, 0, 1.2]);
const CORNERS = [vector(-1, 0, -1), vector(2, 0, -1), vector(0, 0.5, 2)] as const;
const TILT = new Quaternion(0.1, 0.5, -0.3, 0.8).normalize();

const SHAPES: Record<string, () => RAPIER.ColliderDesc | null> = {
  ball: () => ColliderDesc.ball(1),
  cuboid: () => ColliderDesc.cuboid(1, 0.5, 1.5),
  roundCuboid: () => ColliderDesc.roundCuboid(1, 0.5, 1.5, 0.2),
  capsule: () => ColliderDesc.capsule(1, 0.6),
  cylinder: () => ColliderDesc.cylinder(1, 0.6),
  roundCylinder: () => ColliderDesc.roundCylinder(1, 0.6, 0.2),
  cone: () => ColliderDesc.cone(1, 0.9),
  roundCone: () => ColliderDesc.roundCone(1, 0.9, 0.2),
  hull: () => ColliderDesc.convexHull(POINTS),
  roundHull: () => ColliderDesc.roundConvexHull(POINTS, 0.2),
  triangle: () => ColliderDesc.triangle(...CORNERS),
  roundTriangle: () => ColliderDesc.roundTriangle(...CORNERS, 0.2),
  trimesh: () => ColliderDesc.trimesh(POINTS, new Uint32Array([0, 1, 2, 0, 1, 3, 1, 2, 3])),
  heightfield: () =>
    ColliderDesc.heightfield(1, 2, new Float32Array([0, 1, 0.3, 0, 0.8, 0.1]), vector(4, 0.5, 3)),
  halfSpace: () => new ColliderDesc(new RAPIER.HalfSpace(vector(0, 1, 0))),
  voxels: () => ColliderDesc.voxels(new Int32Array([0, 0, 0, -1, 0, 0, -1, -1, -1]), vector(1, 0.5, 1)),
  compound: () =>
    new ColliderDesc(
      new RAPIER.Compound(
        [new RAPIER.Ball(0.5), new RAPIER.Cuboid(1, 0.2, 0.5)],
        [vector(0.5, 0, 0), vector(0, 0.4, 0.3)],
        [TILT, TILT],
      ),
    ),
};

for (const [name, describe] of Object.entries(SHAPES)) {
  test(`a turned ${name} is where rapier's own rays find it`, () => {
    const [engine, world, random] = [new RAPIER.World(vector(0, 0, 0)), new World(), seeded(4)];
    const source = engine.createCollider(
      (describe() as RAPIER.ColliderDesc).setTranslation(3, 2, 1).setRotation(TILT),
    );
    addRapier(world, engine);
    let hits = 0;
    for (let round = 0; round < 40; round++) {
      const direction = new Vector3(random(), random(), random()).subScalar(0.5).normalize();
      const origin = new Vector3(3, 2.05, 1.02).addScaledVector(direction, -9);
      const expected = source.castRayAndGetNormal(new RAPIER.Ray(origin, direction), 20, true);
      // Along a surface, or from inside a half-space, the two need not agree.
      if (!expected?.timeOfImpact || Math.abs(direction.dot(expected.normal)) < 0.3) continue;
      const hit = world.raycast({ origin, direction });
      assertNear(hit?.distance, expected.timeOfImpact, 0.01);
      assert.equal(hit?.collider.userData, source);
      hits++;
    }
    assert.ok(hits >= 8, `only ${hits} rays hit`);
  });
}

test("a save opens in a new session, whose bodies come from a snapshot", () => {
  const physics = new Physics();
  physics.add(RigidBodyDesc.dynamic(), vector(2, 3, 0), ColliderDesc.ball(0.5));
  physics.run(1, () => {});
  const world = new World();
  addRapier(world, RAPIER.World.restoreSnapshot(physics.engine.takeSnapshot()));
  world.restore(physics.world.save());
  assertNear(world.raycast({ origin: vector(2, 9, 0), direction: vector(0, -1, 0) })?.point.y, 1, 0.05);
});

test("a polyline is a fence", () => {
  const { engine, world } = new Physics();
  engine.createCollider(ColliderDesc.polyline(new Float32Array([2, 1, -9, 2, 1, -3, 2, 1, 9])));
  world.movePlatforms(DT);
  assertAt(new Character(world).sweep(vector(0, 0.1, 0), vector(9, 0, 0)).position, vector(1.6, 0.1, 0));
});

test("every change to a collider is followed", () => {
  const physics = new Physics();
  const body = physics.add(RigidBodyDesc.fixed(), vector(5, 1, 0), ColliderDesc.cuboid(1, 1, 1));
  const wall = body.collider(0);
  const changes: [() => void, number | undefined][] = [
    [() => {}, 4],
    [() => body.setTranslation(vector(7, 1, 0), true), 6],
    [() => wall.setHalfExtents(vector(2, 1, 1)), 5],
    [() => wall.setShape(new RAPIER.Ball(0.5)), 6.5],
    [() => body.setEnabled(false), undefined],
    [() => body.setEnabled(true), 6.5],
    [() => wall.setSensor(true), undefined],
    [() => wall.setSensor(false), 6.5],
    [() => wall.setCollisionGroups(0x0002ffff), undefined],
    [() => wall.setCollisionGroups(0x0001ffff), 6.5],
    [() => physics.engine.removeRigidBody(body), undefined],
  ];
  for (const [change, distance] of changes) {
    change();
    physics.run(DT, () => {});
    const hit = physics.world.raycast({ origin: vector(0, 1, 0), direction: vector(1, 0, 0), mask: 1 });
    assert.equal(hit?.distance.toFixed(3), distance?.toFixed(3), String(change));
  }
  assert.throws(() => addRapier(physics.world, physics.engine), /follows a rapier world already/);
  physics.link.remove();
  assert.equal(physics.world.colliders.length, 0);
});

test("a kinematic body carries, and its teleport does not", () => {
  const physics = new Physics();
  const lift = physics.add(
    RigidBodyDesc.kinematicPositionBased(),
    vector(0, 0.5, 0),
    ColliderDesc.cuboid(2, 0.5, 2),
  );
  const player = new Character(physics.world, { position: vector(0, 1, 0) });
  physics.run(2, (time) => {
    player.step({}, DT);
    lift.setNextKinematicTranslation(vector(3 * time, 0.5 + time, 0));
  });
  physics.run(0.2, () => player.step({}, DT));
  assertAt(player.position, vector(6, 3, 0));
  lift.setTranslation(vector(7, 2.5, 0), true);
  physics.run(0.2, () => player.step({}, DT));
  assertAt(player.position, vector(6, 3, 0));
});

test("after a snapshot, the floor is no part of the first body, so that can still be pushed", () => {
  const physics = new Physics();
  physics.add(RigidBodyDesc.dynamic(), vector(2, 0.5, 0), ColliderDesc.cuboid(0.5, 0.5, 0.5).setMass(20));
  const [engine, world] = [RAPIER.World.restoreSnapshot(physics.engine.takeSnapshot()), new World()];
  addRapier(world, engine);
  const player = new Character(world, { speed: 2 });
  for (let tick = 0; tick < 180; tick++) {
    engine.step();
    world.movePlatforms(DT);
    player.step(EAST, DT);
  }
  assert.ok(player.position.x > 5, `${player.position.x}`);
});

// Its 500 N are over the friction of 20 kg, which is 98 N, and under that of 400 kg.
for (const [mass, isPushed] of [
  [20, true],
  [400, false],
] as const) {
  test(`a crate of ${mass} kg ${isPushed ? "is pushed ahead" : "stops it"}`, () => {
    const physics = new Physics();
    const shape = ColliderDesc.cuboid(0.6, 0.5, 0.6).setMass(mass);
    const crate = physics.add(RigidBodyDesc.dynamic().lockRotations(), vector(2, 0.5, 0), shape);
    const player = new Character(physics.world, { speed: 2 });
    physics.run(3, () => {
      player.step(EAST, DT);
      assert.ok(crate.translation().x - player.position.x > 0.97);
    });
    if (isPushed) assert.ok(player.position.x > 5, `${player.position.x}`);
    else assertNear(crate.translation().x, 2, 0.02);
  });
}

for (const mass of [0.4, 700]) {
  test(`a ball of ${mass} kg at 10 m/s shoves by its momentum, and does not pass through`, () => {
    const physics = new Physics();
    const body = RigidBodyDesc.dynamic().setGravityScale(0).setLinvel(10, 0, 0);
    const ball = physics.add(body, vector(-3, 1, 0), ColliderDesc.ball(0.5).setMass(mass));
    const player = new Character(physics.world);
    let impulse = 0;
    physics.run(0.6, () => {
      player.step({}, DT);
      impulse += player.shove?.collider.userData === ball.collider(0) ? player.shove.impulse : 0;
      assert.ok(ball.translation().x < player.position.x - 0.7);
    });
    // At the least, the two leave together.
    assert.ok(impulse > (0.9 * 10 * mass * 70) / (mass + 70), `${impulse} N s`);
    assert.ok(mass < 1 ? player.position.x < 0.02 : player.position.x > 2, `${player.position.x} m`);
  });
}

test("a crowd that runs and jumps through a heap of loose bodies stays above the floor, and throws none far", () => {
  const [physics, random] = [new Physics(), seeded(6)];
  const place = (y: number): Vector3 => new Vector3(8 * random() - 4, y, 8 * random() - 4);
  const bodies = Array.from({ length: 40 }, (_, index) => {
    const shape = index % 2 ? ColliderDesc.ball(0.1 + 0.3 * random()) : ColliderDesc.cuboid(0.4, 0.3, 0.5);
    return physics.add(RigidBodyDesc.dynamic(), place(3 + index), shape.setMass(1 + 40 * random()));
  });
  physics.run(4, () => {});
  const crowd = new Crowd(physics.world);
  for (let index = 0; index < 8; index++)
    crowd.add(new Character(physics.world, { position: place(3), hasWeight: index < 4 }));
  const goals = crowd.members.map(() => place(0));
  let pushes = 0;
  physics.run(15, () => {
    crowd.step(({ position }, index) => {
      if (random() < 0.02) goals[index] = place(0);
      return { stick: goals[index].clone().sub(position), jump: random() < 0.02 };
    }, DT);
    for (const member of crowd.members) {
      assert.ok(!member.error && member.position.y > -0.002, JSON.stringify(member.position));
      pushes += Number(member.contacts.some(({ collider }) => collider.userData.parent()));
    }
    // A kick at 6 m/s gives at most twice that, and a fall from a head adds 6 more.
    for (const body of bodies.filter((it) => it.translation().y > 0))
      assert.ok(new Vector3().copy(body.linvel()).length() < 18);
  });
  assert.ok(pushes > 100, `${pushes}`);
});
