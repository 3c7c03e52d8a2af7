// Makes a level of the user's own model.

import { Character, World } from "avoidance";
import { addObject } from "avoidance/three";
import { Box3, Group, type Light, type Mesh, type Object3D, Ray, Vector3 } from "three";
import type { Level } from "./level.js";
import { block } from "./props.js";
import { findStart } from "./start.js";
import { meshesOf, visitTriangles } from "./triangles.js";

/** A little inside the range where the promise holds. */
const MAX_COORDINATE = 8000;
/** The added ground reaches this far past the model. */
const GROUND_MARGIN = 20;
/** It lies this far under the model, so that the two do not flicker through each other. */
const GROUND_GAP = 0.05;
/** Whoever is this far under the level has fallen off. */
const FALL = 10;
/** A sky is this many times as wide as all else, at least half as high as that, */
const SKY_RATIO = 2;
/** and is higher than a room. */
const MIN_SKY_HEIGHT = 30;
/** A room in centimetres is at least this high, and its typical triangle is at least this wide. */
const [ROOM_HEIGHT, TRIANGLE_WIDTH] = [200, 3];

/** It is a guess: a mountain of large triangles in metres looks the same. */
export function seemsInCentimetres(model: Object3D): boolean {
  const { meshes, bounds } = withoutSky(model);
  const size = bounds.getSize(new Vector3());
  if (size.length() > 2 * MAX_COORDINATE) return true;
  let wideLessNarrow = 0;
  visitTriangles(meshes, ({ a, b, c }) => {
    wideLessNarrow += Math.sign(Math.min(a.distanceTo(b), b.distanceTo(c), c.distanceTo(a)) - TRIANGLE_WIDTH);
  });
  return size.y >= ROOM_HEIGHT && wideLessNarrow > 0;
}

export function levelOf(name: string, model: Object3D, isInCentimetres: boolean): Level {
  if (isInCentimetres) model.scale.multiplyScalar(0.01);
  // The stage has lights of its own. Blender's are in candela, and thousands of times as bright.
  for (const light of model.getObjectsByProperty("isLight", true)) (light as Light).intensity = 0;
  const { meshes, bounds } = withoutSky(model);
  if (bounds.isEmpty()) throw new Error("it has no triangles");
  if (![...bounds.min, ...bounds.max].every((coordinate) => Math.abs(coordinate) <= MAX_COORDINATE)) {
    throw new Error(`it reaches more than ${MAX_COORDINATE} m from the origin. Is it in metres?`);
  }
  const [world, scenery, solids] = [new World(), new Group().add(model), new Set(meshes)];
  addObject(world, model, { filter: (mesh) => solids.has(mesh) });
  for (const mesh of meshes) mesh.castShadow = mesh.receiveShadow = true;
  const start = findStart(meshes, bounds, new Character(world)) ?? addGround(world, scenery, bounds);
  return { name, scenery, world, start, meetingPoint: start, bottom: bounds.min.y - FALL };
}

/** A model with no floor of its own, such as a statue, is seen from the ground. Gives a place on that. */
function addGround(world: World, scenery: Object3D, bounds: Box3): Vector3 {
  const size = bounds.getSize(new Vector3()).addScalar(2 * GROUND_MARGIN);
  const { x, z } = bounds.getCenter(new Vector3());
  const ground = block("ground", 0x76859a, [size.x, 1, size.z], [x, bounds.min.y - GROUND_GAP - 1, z]);
  scenery.add(ground);
  addObject(world, ground);
  return new Vector3(x, bounds.min.y, bounds.max.z + GROUND_MARGIN / 4);
}

/** All meshes but a dome or a box that lies far round the rest. */
function withoutSky(model: Object3D): { meshes: Mesh[]; bounds: Box3 } {
  const all = meshesOf(model).map((mesh) => {
    const box = new Box3();
    visitTriangles([mesh], ({ a, b, c }) => box.expandByPoint(a).expandByPoint(b).expandByPoint(c));
    return { mesh, box, size: box.getSize(new Vector3()) };
  });
  const [largest, ...others] = all.sort((a, b) => b.size.length() - a.size.length());
  const rest = others.reduce((union, { box }) => union.union(box), new Box3());
  const { x, y, z } = rest.getSize(new Vector3());
  const isSky =
    others.length > 0 &&
    largest.size.y > MIN_SKY_HEIGHT &&
    Math.min(largest.size.x, 2 * largest.size.y, largest.size.z) > SKY_RATIO * Math.max(x, y, z) &&
    isOver(largest.mesh, rest);
  const kept = isSky ? others : all;
  return {
    meshes: kept.map(({ mesh }) => mesh),
    bounds: kept.reduce((union, { box }) => union.union(box), new Box3()),
  };
}

/** Mountains also lie round a level, but not over it. */
function isOver(mesh: Mesh, level: Box3): boolean {
  const ray = new Ray(
    level.getCenter(new Vector3()).setY(level.max.y),
    new Vector3(1e-3, 1, 2e-3).normalize(),
  );
  let isHit = false;
  visitTriangles([mesh], ({ a, b, c }) => {
    isHit ||= ray.intersectTriangle(a, b, c, false, new Vector3()) !== null;
  });
  return isHit;
}
