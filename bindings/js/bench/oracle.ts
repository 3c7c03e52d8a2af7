// Measures a capsule against a level in 64-bit floats, with no code from any of the movers' collision tests.

import { Box3, Line3, Ray, type Triangle, Vector3 } from "three";

export const RADIUS = 0.4;
export const HEIGHT = 1.8;

const CELL = 2;

export class Oracle {
  /** The triangles that a capsule could touch with its feet in each column of a level grid. */
  readonly #columns = new Map<string, { triangle: Triangle; bounds: Box3 }[]>();

  constructor(triangles: Triangle[]) {
    for (const triangle of triangles) {
      const bounds = new Box3()
        .setFromPoints([triangle.a, triangle.b, triangle.c])
        .expandByScalar(2 * RADIUS);
      bounds.min.y -= HEIGHT;
      for (let x = Math.floor(bounds.min.x / CELL); x * CELL <= bounds.max.x; x++) {
        for (let z = Math.floor(bounds.min.z / CELL); z * CELL <= bounds.max.z; z++) {
          const column = this.#columns.get(`${x} ${z}`) ?? [];
          column.push({ triangle, bounds });
          this.#columns.set(`${x} ${z}`, column);
        }
      }
    }
  }

  /** The gap round a capsule that stands at `feet`, up to one radius. It is negative in an overlap. */
  gap(feet: Vector3): number {
    const axis = new Line3(feet.clone().setY(feet.y + RADIUS), feet.clone().setY(feet.y + HEIGHT - RADIUS));
    let nearest = 2 * RADIUS;
    const column = this.#columns.get(`${Math.floor(feet.x / CELL)} ${Math.floor(feet.z / CELL)}`) ?? [];
    for (const { triangle, bounds } of column) {
      if (bounds.containsPoint(feet)) nearest = Math.min(nearest, distance(axis, triangle));
    }
    return nearest - RADIUS;
  }
}

const UP = new Vector3(0, 1, 0);
const [point, edge, ray] = [new Vector3(), new Line3(), new Ray()];

function distance(axis: Line3, triangle: Triangle): number {
  const { a, b, c } = triangle;
  if (ray.set(axis.start, UP).intersectTriangle(a, b, c, false, point) && point.y <= axis.end.y) return 0;
  const squares = [
    triangle.closestPointToPoint(axis.start, point).distanceToSquared(axis.start),
    triangle.closestPointToPoint(axis.end, point).distanceToSquared(axis.end),
    axis.distanceSqToLine3(edge.set(a, b)),
    axis.distanceSqToLine3(edge.set(b, c)),
    axis.distanceSqToLine3(edge.set(c, a)),
  ];
  // A triangle without an area has no nearest point, but its edges have.
  return Math.sqrt(Math.min(...squares.filter(Number.isFinite)));
}
