// The loop, the cameras, the keys and the drawing of `avoidance/three`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Shape, World } from "avoidance";
import {
  addObject,
  CollidersHelper,
  FirstPersonCamera,
  FixedLoop,
  FollowCamera,
  KeysAndMouse,
} from "avoidance/three";
import { JSDOM } from "jsdom";
import { Box3, BoxGeometry, Group, Mesh, PerspectiveCamera, Vector3 } from "three";
import { seeded } from "../bench/random.js";
import { assertAt, assertNear, DT, onFloor, vector } from "./support.js";

for (const fps of [24, 60, 144]) {
  test(`at ${fps} frames a second, there are 60 ticks, and a rider is drawn on its platform`, () => {
    const world = new World();
    const [deck, mesh] = [world.add(Shape.box(vector(4, 1, 4))), new Group()];
    const player = new Character(world, { position: vector(0, 0.5, 0) });
    player.step({}, DT);
    let ticks = 0;
    const loop = new FixedLoop((dt) => {
      ticks++;
      mesh.position.x += 3 * dt;
      mesh.rotation.y += 3 * dt;
      deck.moveTo(mesh.position);
      world.movePlatforms(dt);
      player.step({}, dt);
    });
    const stop = loop.smooth(mesh);
    for (let frame = 0; frame <= fps; frame++) {
      loop.advanceTo(5000 + (1000 * frame) / fps);
      assertNear(mesh.position.x, 3 * Math.max(frame / fps - DT, 0), 1e-6);
      assertNear(player.smoothedPosition(loop.alpha, new Vector3()).x, mesh.position.x);
    }
    stop();
    assertNear(mesh.rotation.y, 3, 1e-6);
    loop.advance(3600);
    assert.equal(ticks, 60 + 15);
  });
}

for (const [View, near] of [
  [FollowCamera, 0.1],
  [FollowCamera, 1],
  [FirstPersonCamera, 0.1],
  [FirstPersonCamera, 1],
] as const) {
  test(`a ${View.name} with near ${near} never has its near plane outside a low room, or in its step`, () => {
    const room = new Box3(new Vector3(-3, 0, -3), new Vector3(3, 2.1, 3));
    const step = new Box3(new Vector3(1, -1, -4), new Vector3(4, 0.25, 4));
    const world = new World();
    for (const axis of [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)]) {
      world.add(Shape.box(vector(20, 20, 20)), {
        position: axis.clone().multiplyScalar(axis.dot(room.max) + 10),
      });
      world.add(Shape.box(vector(20, 20, 20)), {
        position: axis.clone().multiplyScalar(axis.dot(room.min) - 10),
      });
    }
    world.add(Shape.box(step.getSize(new Vector3())), { position: step.getCenter(new Vector3()) });
    const [random, player] = [seeded(3), new Character(world)];
    const view = new View(new PerspectiveCamera(75, 2, near), player);
    let input = {};
    const loop = new FixedLoop((dt) => player.step(input, dt));
    for (let frame = 0; frame < 2000; frame++) {
      if (frame % 40 === 0)
        input = {
          stick: view.stick(2 * random() - 1, 2 * random() - 1),
          jump: random() < 0.3,
          height: random() < 0.3 ? 0.9 : 1.8,
        };
      view.turn(random() - 0.5, random() - 0.5);
      loop.advance(0.03 * random());
      view.update(loop);
      view.camera.updateMatrixWorld();
      for (const [x, y] of [
        [1, 1],
        [1, -1],
        [-1, 1],
        [-1, -1],
      ]) {
        const corner = new Vector3(x, y, -1).unproject(view.camera);
        assert.ok(
          room.containsPoint(corner) && !step.containsPoint(corner),
          `frame ${frame}: ${corner.toArray()}`,
        );
      }
    }
  });
}

test("an object that ticks move and frames spin keeps its speed", () => {
  const mesh = new Group();
  const loop = new FixedLoop((dt) => {
    mesh.position.x += 3 * dt;
  });
  loop.smooth(mesh);
  for (let frame = 0; frame < 60; frame++) {
    loop.advance(DT);
    mesh.rotation.y += 0.01;
  }
  assertNear(mesh.position.x, 3 * (1 - DT));
  assertNear(mesh.rotation.y, 0.6);
});

test("in the open, a follow camera is at its distance behind the eyes, and forward is where it looks", () => {
  const view = new FollowCamera(new PerspectiveCamera(), new Character(onFloor().world), { distance: 4 });
  view.turn(Math.PI / 2, view.pitch);
  view.update({ alpha: 1, delta: DT });
  assertAt(view.camera.position, vector(-4, 0.9 * 1.8, 0));
  assertAt(view.stick(0, 1), view.camera.getWorldDirection(new Vector3()));
  assertAt(view.stick(1, 0), vector(0, 0, 1));
});

test("keys steer by the view, a tap between ticks counts, and typing does not", (context) => {
  const { window } = new JSDOM("<canvas></canvas><input>");
  const [canvas, field] = window.document.body.children;
  // jsdom takes only its own signals.
  const { AbortController } = globalThis;
  context.after(() => Object.assign(globalThis, { AbortController }));
  globalThis.AbortController = window.AbortController;
  const view = new FirstPersonCamera(new PerspectiveCamera(), new Character(new World()));
  const keys = new KeysAndMouse(canvas as HTMLElement, view);
  const send = (type: string, code: string, to = canvas): boolean =>
    to.dispatchEvent(new window.KeyboardEvent(type, { code, bubbles: true }));
  view.yaw = Math.PI / 2;
  send("keydown", "KeyW");
  send("keydown", "KeyA", field);
  send("keydown", "Space");
  send("keyup", "Space");
  assert.deepEqual([keys.read().jump, keys.isDown("Space"), keys.read().jump], [true, true, false]);
  assertAt(keys.read().stick, vector(-1, 0, 0));
  keys.dispose();
  send("keydown", "KeyW");
  assertAt(keys.read().stick, vector(0, 0, 0));
});

test("between ticks, a view turns with the platform as that is drawn", () => {
  const [world, mesh] = [new World(), new Group()];
  const deck = world.add(Shape.cylinder(9, 1));
  const player = new Character(world, { position: vector(3, 0.5, 0) });
  player.step({}, DT);
  const view = new FollowCamera(new PerspectiveCamera(), player);
  const page = { addEventListener() {} };
  const keys = new KeysAndMouse({ ...page, ownerDocument: page } as never, view);
  const loop = new FixedLoop((dt) => {
    deck.moveTo(deck.position, mesh.rotateY(dt).quaternion);
    world.movePlatforms(dt);
    player.step(keys.read(), dt);
  });
  loop.smooth(mesh);
  for (let frame = 0; frame < 144; frame++) {
    loop.advance(1 / 144);
    view.update(loop);
    assertNear(view.camera.rotation.y, mesh.rotation.y, 1e-4);
  }
});

test("between ticks, a follow camera is still against the wall of a train", () => {
  const [world, train] = [new World(), new Group()];
  const floor = world.add(Shape.box(vector(9, 1, 9)), { position: vector(0, -0.5, 0) });
  const wall = world.add(Shape.box(vector(9, 9, 1)), { position: vector(0, 0, 2.5) });
  const player = new Character(world);
  player.step({}, DT);
  const view = new FollowCamera(new PerspectiveCamera(), player);
  const loop = new FixedLoop((dt) => {
    train.position.z -= 15 * dt;
    floor.moveTo(vector(0, -0.5, train.position.z));
    wall.moveTo(vector(0, 0, train.position.z + 2.5));
    world.movePlatforms(dt);
    player.step({}, dt);
  }, 50);
  loop.smooth(train);
  loop.advance(0.1);
  const places = Array.from({ length: 144 }, () => {
    loop.advance(1 / 144);
    view.update(loop);
    return view.camera.position.z - train.position.z;
  });
  assert.ok(places[0] > 1.5 && places[0] < 2, `${places[0]}`);
  for (const place of places) assertNear(place, places[0], 0.002);
});

for (const [View, ahead] of [
  [FirstPersonCamera, 0],
  [FollowCamera, 5],
] as const) {
  test(`a ${View.name} is still on a fast train, with its character against the rear wall`, () => {
    const floor = new Mesh(new BoxGeometry(9, 1, 9).translate(0, -0.5, 0));
    const wall = new Mesh(new BoxGeometry(9, 9, 0.2).translate(0, 0, 0.5));
    const [world, train] = [new World(), new Group().add(floor, wall)];
    addObject(world, train, { follow: true });
    const player = new Character(world);
    player.step({}, DT);
    const view = Object.assign(new View(new PerspectiveCamera(), player), { yaw: Math.PI, pitch: 0 });
    const loop = new FixedLoop((dt) => {
      train.position.z -= 30 * dt;
      world.movePlatforms(dt);
      player.step({}, dt);
    });
    loop.smooth(train);
    loop.advance(0.1);
    for (let frame = 0; frame < 30; frame++) {
      loop.advance(1 / 144);
      view.update(loop);
      assertNear(train.position.z - view.camera.position.z, ahead);
    }
    assert.ok(!player.fits(vector(0, 0, player.position.z + 0.1)), "the wall still blocks");
  });
}

for (const how of ["followed", "teleported"]) {
  test(`on a train, a follow camera stays out of a still wall that was ${how}`, () => {
    const world = new World();
    const deck = world.add(Shape.box(vector(2, 1, 2)), { position: vector(0, -0.5, 0) });
    const wall = new Mesh(new BoxGeometry(9, 9, 1));
    const added = addObject(world, wall, { follow: how === "followed" });
    wall.position.z = 2.5;
    added.teleport();
    const player = new Character(world);
    player.step({}, DT);
    const view = new FollowCamera(new PerspectiveCamera(), player, { distance: 9 });
    const loop = new FixedLoop((dt) => {
      deck.moveTo(vector(0, -0.5, deck.position.z - 15 * dt));
      world.movePlatforms(dt);
      player.step({}, dt);
    });
    for (let frame = 0; frame < 30; frame++) {
      loop.advance(1 / 144);
      // With so long a frame it eases all the way out.
      view.update({ alpha: loop.alpha, delta: 1 });
      assertNear(view.camera.position.z, 2 - player.radius / 2, 0.01);
    }
  });
}

test("a view outlasts a canvas with no height, and gets its near plane back", () => {
  const view = new FollowCamera(new PerspectiveCamera(60, 2, 0.1), new Character(onFloor().world));
  const nearAt = (aspect: number): number => {
    view.camera.aspect = aspect;
    view.update({ alpha: 1, delta: DT });
    assertNear(view.reach, 5);
    return view.camera.near;
  };
  for (const aspect of [800 / 0, 0 / 0, 800 / 1]) {
    assert.ok(nearAt(aspect) > 0);
    assert.equal(nearAt(2), 0.1);
  }
  view.camera.near = 0.05;
  assert.equal(nearAt(2), 0.05);
});

test("each shape is drawn at its size and place, until it is removed", () => {
  const shapes: [Shape, Vector3][] = [
    [Shape.box(vector(1, 2, 3)), new Vector3(1, 2, 3)],
    [Shape.sphere(2), new Vector3(4, 4, 4)],
    [Shape.capsule(1, 5), new Vector3(2, 5, 2)],
    [Shape.cylinder(2, 1), new Vector3(4, 1, 4)],
    [Shape.hull([-1, -1, -1, 1, -1, -1, 0, 1, -1, 0, 0, 1]), new Vector3(2, 2, 2)],
    [Shape.mesh([-1, -2, -3, 1, 2, 3, 1, 0, 0]), new Vector3(2, 4, 6)],
    [Shape.heightfield({ heights: [-1, 0, 0, 1], columns: 2, width: 8, depth: 6 }), new Vector3(8, 2, 6)],
  ];
  const world = new World();
  const helper = new CollidersHelper(world);
  for (const [shape, size] of shapes) {
    const collider = world.add(shape);
    shape.free();
    collider.teleport(vector(10, 20, 30));
    helper.update();
    const bounds = new Box3().setFromObject(helper);
    assertAt(bounds.getSize(new Vector3()), size);
    assertAt(bounds.getCenter(new Vector3()), vector(10, 20, 30));
    world.remove(collider);
  }
  helper.update();
  assert.equal(helper.children.length, 0);
});
