// Finds a place to stand in a level that says nothing about that.

import type { Character } from "avoidance";
import { type Box3, type Mesh, Ray, Vector3 } from "three";
import { visitTriangles } from "./triangles.js";

/** A level with no room on this many floors has none to speak of. */
const MAX_FLOORS = 5000;
/** A ray tests every triangle, so few are cast. */
const MAX_RAYS = 20;
/** The capsule starts this far over its floor, which clears any walkable slope. */
const LIFT = 0.25;
/** A floor of this area is large enough, and a larger one is no better. */
const ROOMY_AREA = 4;
/** A model with less floor than this in all is no place to walk. */
const MIN_AREA = 16;
/** Two faces this near each other are one solid's top and another's bottom. */
const SAME_HEIGHT = 0.001;
const UP = new Vector3(0, 1, 0);

/** The feet's place on a floor that is large, low and central, and has room for `character`. */
export function findStart(meshes: readonly Mesh[], bounds: Box3, character: Character): Vector3 | undefined {
  const [middle, normal] = [bounds.getCenter(new Vector3()).setY(bounds.min.y), new Vector3()];
  const floors: { point: Vector3; score: number }[] = [];
  let area = 0;
  visitTriangles(meshes, (floor) => {
    if (floor.getNormal(normal).y <= Math.SQRT1_2) return;
    const point = floor.getMidpoint(new Vector3());
    // Height counts most, since the largest floor of a building is often its roof.
    const distance = Math.hypot(point.x - middle.x, 4 * (point.y - middle.y), point.z - middle.z);
    floors.push({
      point: point.setY(point.y + LIFT),
      score: Math.min(floor.getArea(), ROOMY_AREA) / (distance + 1),
    });
    area += floor.getArea();
  });
  if (area < MIN_AREA) return undefined;
  const best = floors.sort((a, b) => b.score - a.score).slice(0, MAX_FLOORS);
  const clear = best.map(({ point }) => point).filter((point) => character.fits(point));
  return clear.slice(0, MAX_RAYS).find((point) => !isInSolid(meshes, point)) ?? clear[0];
}

/** Meshes are hollow, so a capsule fits inside a block. What is over it there is the back of a face. */
function isInSolid(meshes: readonly Mesh[], feet: Vector3): boolean {
  const [ray, hit, normal] = [new Ray(feet, UP), new Vector3(), new Vector3()];
  const nearest = { front: Number.POSITIVE_INFINITY, back: Number.POSITIVE_INFINITY };
  visitTriangles(meshes, (triangle) => {
    if (!ray.intersectTriangle(triangle.a, triangle.b, triangle.c, false, hit)) return;
    const side = triangle.getNormal(normal).y > 0 ? "back" : "front";
    nearest[side] = Math.min(nearest[side], hit.y);
  });
  return Number.isFinite(nearest.back) && nearest.back < nearest.front + SAME_HEIGHT;
}
