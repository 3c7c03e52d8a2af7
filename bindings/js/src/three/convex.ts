// Tells the meshes that a hull can stand for with no change of their surface.

import { Plane, Vector3 } from "three";

/** The test takes time by the square of this. */
const MAX_TRIANGLES = 2000;
/** Corners within this share of the mesh's size are one, and lie in a face. */
const ROUNDING = 1e-4;

export function isClosedAndConvex(vertices: Float32Array, corners: Uint32Array): boolean {
  if (corners.length > 3 * MAX_TRIANGLES) return false;
  const points = Array.from(corners, (corner) => new Vector3().fromArray(vertices, 3 * corner));
  const slop = ROUNDING * Math.max(...points.map((point) => point.distanceTo(points[0])));
  const names = points.map((point) => `${point.toArray().map((it) => Math.round(it / slop))}`);
  const next = (at: number): number => (at % 3 === 2 ? at - 2 : at + 1);
  const edges = new Set(names.map((name, at) => `${name} ${names[next(at)]}`));
  const isSupport = (at: number): boolean => {
    const plane = new Plane().setFromCoplanarPoints(points[at], points[at + 1], points[at + 2]);
    return [1, -1].some((side) => points.every((point) => side * plane.distanceToPoint(point) <= slop));
  };
  return names.every((name, at) => edges.has(`${names[next(at)]} ${name}`) && (at % 3 > 0 || isSupport(at)));
}
