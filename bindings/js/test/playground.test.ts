// The playground's course and its reading of levels, without a page. `e2e` plays it in a browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  BoxGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  Mesh,
  type Object3D,
  SphereGeometry,
  Vector3,
} from "three";
import { seeded } from "../bench/random.js";
import { buildCourse } from "../playground/src/course.js";
import { Game } from "../playground/src/game.js";
import { levelOf, seemsInCentimetres } from "../playground/src/own.js";
import { assertNear, DT, EAST, vector } from "./support.js";

function assertClear({ crowd, time }: Game): void {
  for (const member of crowd.members) {
    const isClear = !member.stuck && !member.error && member.fits(member.position);
    assert.ok(isClear, `at ${time} s and ${JSON.stringify(member.position)}`);
  }
}

test("whenever a visitor walks up to the lift, it never comes down on them, and takes them up", () => {
  for (let arrival = 0; arrival < 9; arrival += 0.5) {
    const game = new Game(buildCourse(), {});
    while (game.time < arrival) game.tick({}, DT);
    game.player.teleport(vector(5.5, 0, -2.5));
    let highest = 0;
    while (game.time < arrival + 14) {
      game.tick({ stick: vector(0, 0, game.player.position.z > -5.3 ? -1 : 0) }, DT);
      assertClear(game);
      highest = Math.max(highest, game.player.position.y);
    }
    assertNear(highest, 2);
  }
});

test("nobody ends up inside anything on a restless tour of the course", () => {
  const random = seeded(5);
  const game = new Game(buildCourse(), { airJumps: 1 }, random);
  game.setCrowdSize(4);
  const sights = [
    [5.5, -5.5],
    [11.5, 0.5],
    [5.5, 2],
    [-13.5, -6],
    [5.5, 9],
    [4.5, 14],
    [12.5, -10],
  ];
  for (let leg = 0; leg < 300; leg++) {
    const [x, z] = sights[Math.floor(leg / 10) % sights.length];
    const goal = new Vector3(x + 4 * random() - 2, 0, z + 4 * random() - 2);
    const buttons = { jump: random() < 0.3, slide: random() < 0.1, height: random() < 0.3 ? 1.1 : undefined };
    for (let tick = 0; tick < 40; tick++) {
      game.tick({ ...buttons, stick: goal.clone().sub(game.player.position) }, DT);
      assertClear(game);
    }
  }
});

/** A floor of 20 × 20 m in tiles at a height of 0, with blocks of 4 m round it. */
function tiledRoom(isInstanced: boolean): Object3D {
  const grid = [-12, -8, -4, 0, 4, 8, 12].flatMap((x, _, all) => all.map((z) => [x, z]));
  const places = grid.map(([x, z]) => {
    const height = Math.max(Math.abs(x), Math.abs(z)) === 12 ? 4 : -0.2;
    return new Matrix4().makeScale(4, Math.abs(height), 4).setPosition(x, height / 2, z);
  });
  const instances = new InstancedMesh(new BoxGeometry(), undefined, places.length);
  places.forEach((place, index) => void instances.setMatrixAt(index, place));
  const meshes = places.map((place) => new Mesh(new BoxGeometry().applyMatrix4(place)));
  return new Group().add(...(isInstanced ? [instances] : meshes));
}

function inCentimetres(model: Object3D): Object3D {
  model.scale.setScalar(100);
  return new Group().add(model);
}

const MODELS: Record<string, () => Object3D> = {
  "instanced floors": () => tiledRoom(true),
  "a sky dome": () => tiledRoom(false).add(new Mesh(new SphereGeometry(200).scale(-1, 1, 1))),
  "a sky dome that faces out": () => tiledRoom(true).add(new Mesh(new SphereGeometry(200))),
  centimetres: () => inCentimetres(tiledRoom(false)),
};

for (const [name, make] of Object.entries(MODELS)) {
  test(`in a level with ${name}, the player starts on the room's floor`, () => {
    const model = make();
    assert.equal(seemsInCentimetres(model), name === "centimetres");
    const game = new Game(levelOf(name, model, name === "centimetres"), {});
    while (game.time < 4) game.tick(EAST, DT);
    assertNear(game.player.position.y, 0);
    assertNear(game.player.position.x, 9.6);
  });
}

test("a player who falls off a level is brought back", () => {
  const game = new Game(levelOf("slab", new Mesh(new BoxGeometry(6, 1, 6)), false), {});
  while (game.player.position.y > -1) game.tick(EAST, DT);
  for (let tick = 0; tick < 120; tick++) game.tick({}, DT);
  assertNear(game.player.position.y, 0.5);
});

test("a statue gets a ground to be seen from", () => {
  const game = new Game(levelOf("statue", new Mesh(new BoxGeometry(1, 2, 1)), false), {});
  while (game.time < 1) game.tick({}, DT);
  assert.equal(game.player.ground?.collider.userData.name, "ground");
});
