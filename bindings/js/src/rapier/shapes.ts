// Turns rapier's shapes into the package's.

import { expect, rewind, writeVector } from "../exchange.js";
import { Shape } from "../shape.js";
import { NO_ROTATION, ORIGIN, Quat, type Quaternion, Vec3, type Vector } from "../vector.js";
import { RawShape } from "../wasm/raw.js";

interface Pose {
  readonly position: Vector;
  readonly rotation: Quaternion;
}

/** A shape, and where it is in its collider. */
export interface Part extends Pose {
  readonly shape: Shape;
}

/** The fields of all of rapier's shapes. Each has only its own. */
interface Fields extends Record<"a" | "b" | "c" | "halfExtents" | "normal" | "scale" | "voxelSize", Vector> {
  type: number;
  radius: number;
  halfHeight: number;
  borderRadius?: number;
  nrows: number;
  ncols: number;
  heights: Float32Array;
  vertices: Float32Array;
  indices?: Uint32Array | null;
  data: Float32Array | Int32Array;
  shapes: Fields[];
  positions: Vector[];
  rotations: Quaternion[];
}

/** By the numbers of rapier's `ShapeType`. */
const TYPES = (
  "Ball Cuboid Capsule Segment Polyline Triangle TriMesh HeightField Compound ConvexPolyhedron Cylinder Cone " +
  "RoundCuboid RoundTriangle RoundCylinder RoundCone RoundConvexPolyhedron HalfSpace Voxels"
).split(" ");

export function canBeResized({ type }: { type: number }): boolean {
  return /Ball|Cuboid|Capsule|Cylinder|Cone/.test(TYPES[type]);
}

export function partsOf(shape: { type: number }): Part[] {
  try {
    const parts = split(shape as Fields);
    for (const part of parts) part.shape.isOwned = true;
    return parts;
  } catch (cause) {
    throw new RangeError(`rapier's ${TYPES[shape.type] ?? "shape"}: ${(cause as Error).message}`, { cause });
  }
}

/** Writes where `inner` is in the world, if what holds it is at `outer`. */
export function place<T extends { position: Vec3; rotation: Quat }>(outer: Pose, inner: Pose, into: T): T {
  const { x, y, z, w } = outer.rotation;
  const { position: p, rotation: r } = inner;
  const cx = 2 * (y * p.z - z * p.y);
  const cy = 2 * (z * p.x - x * p.z);
  const cz = 2 * (x * p.y - y * p.x);
  into.position.x = outer.position.x + p.x + w * cx + y * cz - z * cy;
  into.position.y = outer.position.y + p.y + w * cy + z * cx - x * cz;
  into.position.z = outer.position.z + p.z + w * cz + x * cy - y * cx;
  into.rotation.x = w * r.x + x * r.w + y * r.z - z * r.y;
  into.rotation.y = w * r.y + y * r.w + z * r.x - x * r.z;
  into.rotation.z = w * r.z + z * r.w + x * r.y - y * r.x;
  into.rotation.w = w * r.w - x * r.x - y * r.y - z * r.z;
  return into;
}

function split(it: Fields): Part[] {
  const at = (shape: Shape, position = ORIGIN): Part => ({ shape, position, rotation: NO_ROTATION });
  switch (TYPES[it.type]) {
    case "Compound":
      return it.shapes.flatMap((child, index) => {
        const outer = { position: it.positions[index], rotation: it.rotations[index] };
        return split(child).map((part) =>
          place(outer, part, { shape: part.shape, position: new Vec3(), rotation: new Quat() }),
        );
      });
    case "Polyline": {
      const points = triples(it.vertices);
      const ends = it.indices?.length
        ? [...it.indices]
        : points.slice(1).flatMap((_, index) => [index, index + 1]);
      return ends.flatMap((end, index) =>
        index % 2 ? at(segment(points[ends[index - 1]], points[end])) : [],
      );
    }
    case "Voxels": {
      const [cube, size] = [Shape.box(it.voxelSize), it.voxelSize];
      const middle = (value: number, side: number): number =>
        ((it.data instanceof Float32Array ? Math.floor(value / side) : value) + 0.5) * side;
      return triples(it.data).map(({ x, y, z }) =>
        at(cube, { x: middle(x, size.x), y: middle(y, size.y), z: middle(z, size.z) }),
      );
    }
    default:
      return [at(single(it))];
  }
}

function single(it: Fields): Shape {
  const { radius, halfHeight, borderRadius: border = 0 } = it;
  const name = TYPES[it.type];
  switch (name?.replace("Round", "")) {
    case "Ball":
      return Shape.sphere(radius);
    case "Capsule":
      return Shape.capsule(radius, 2 * (halfHeight + radius));
    case "Cuboid": {
      const { x, y, z } = it.halfExtents;
      if (border === 0) return Shape.box({ x: 2 * x, y: 2 * y, z: 2 * z });
      return Shape.of(RawShape.round_cuboid(x, y, z, border), name, [x, y, z, border]);
    }
    case "Cylinder":
    case "Cone": {
      const raw = RawShape.round_cylinder(radius, halfHeight, border, name.endsWith("Cone"));
      return Shape.of(raw, name, [radius, halfHeight, border]);
    }
    case "Segment":
      return segment(it.a, it.b);
    case "Triangle": {
      const corners = [it.a, it.b, it.c].flatMap(({ x, y, z }) => [x, y, z]);
      return border === 0 ? Shape.mesh(corners) : hull(new Float32Array(corners), border);
    }
    case "ConvexPolyhedron":
      return hull(it.vertices, border);
    case "TriMesh":
      return Shape.mesh(it.vertices, it.indices ?? undefined);
    case "HeightField":
      return heightfield(it);
    case "HalfSpace":
      rewind();
      writeVector("normal", it.normal);
      return Shape.of(RawShape.half_space(), name, [it.normal.x, it.normal.y, it.normal.z]);
    default:
      throw new RangeError(`its type, ${it.type}, is unknown`);
  }
}

function hull(points: Float32Array, border: number): Shape {
  return Shape.of(expect(RawShape.hull(points, border)), "hull", points, [border]);
}

function segment(a: Vector, b: Vector): Shape {
  rewind();
  writeVector("a", a);
  writeVector("b", b);
  return Shape.of(RawShape.segment(), "segment", [a.x, a.y, a.z, b.x, b.y, b.z]);
}

/** rapier counts cells, and lists its heights column by column. */
function heightfield({ nrows, ncols, heights, scale }: Fields): Shape {
  const [rows, columns] = [nrows + 1, ncols + 1];
  const byRow = heights.map(
    (_, index) => scale.y * heights[(index % columns) * rows + Math.floor(index / columns)],
  );
  return Shape.heightfield({ heights: byRow, columns, width: scale.x, depth: scale.z });
}

function triples(values: ArrayLike<number>): Vector[] {
  return Array.from({ length: values.length / 3 }, (_, at) => ({
    x: values[3 * at],
    y: values[3 * at + 1],
    z: values[3 * at + 2],
  }));
}
