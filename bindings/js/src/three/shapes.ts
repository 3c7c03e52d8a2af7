// Turns parts into shapes. Parts with the same geometry and scale share one.

import { Matrix3, Matrix4, type Mesh, type Quaternion, type SkinnedMesh, Vector3 } from "three";
import { Shape } from "../shape.js";
import { isClosedAndConvex } from "./convex.js";
import type { Part } from "./parts.js";

/** Scales that agree to this many digits are the same. An instance's matrix has only seven. */
const SCALE_DIGITS = 5;

/** `"solid"` is a hull where that has the same surface, and else a mesh. */
export type ShapeKind = "mesh" | "hull" | "solid";

export class ShapeCache {
  readonly #shapes = new Map<string, Shape | null>();
  readonly #kind: ShapeKind;

  constructor(kind: ShapeKind) {
    this.#kind = kind;
  }

  /** The shape of `part` for a collider with `rotation`, or null if it has no triangles. */
  get(part: Part, rotation: Quaternion): Shape | null {
    const unturned = new Matrix4().makeRotationFromQuaternion(rotation).transpose().multiply(part.matrix());
    const scale = new Matrix3().setFromMatrix4(unturned);
    const [mesh, { start, count }] = [part.posed(), part];
    const key = `${isDeformed(mesh) ? `mesh ${mesh.id}` : mesh.geometry.id} ${start} ${count} ${scaleKey(scale)}`;
    if (!this.#shapes.has(key)) this.#shapes.set(key, buildShape(part, mesh, scale, this.#kind));
    return this.#shapes.get(key) ?? null;
  }
}

function isDeformed(mesh: Mesh): boolean {
  return (mesh as SkinnedMesh).isSkinnedMesh || mesh.morphTargetInfluences !== undefined;
}

/** Each axis is rounded by its own length, so that a long one does not hide a change in a short one. */
function scaleKey({ elements }: Matrix3): string {
  const axisKey = (start: number): string => {
    const axis = elements.slice(start, start + 3);
    const length = Math.max(...axis.map(Math.abs));
    return `${length.toPrecision(SCALE_DIGITS + 1)} ${axis.map((it) => Math.round((it / length) * 10 ** SCALE_DIGITS))}`;
  };
  return [0, 3, 6].map(axisKey).join(" ");
}

function buildShape(
  { mesh, start, count }: Part,
  posed: Mesh,
  scale: Matrix3,
  kind: ShapeKind,
): Shape | null {
  if ("isInstancedBufferGeometry" in mesh.geometry && !("isInstancedMesh" in mesh)) {
    throw new RangeError("only its shader knows where its instances are. Use an InstancedMesh, or a filter");
  }
  const { index, attributes } = mesh.geometry;
  const vertexCount = attributes.position?.count ?? 0;
  const triangleCount = Math.floor(Math.min(count, (index?.count ?? vertexCount) - start) / 3);
  if (vertexCount === 0 || triangleCount <= 0) return null;

  // Only the vertices that are used are copied, since the parts of a batch share one long buffer.
  const corners = new Uint32Array(3 * triangleCount).map((_, at) => index?.getX(start + at) ?? start + at);
  const first = corners.reduce((a, b) => Math.min(a, b));
  const last = corners.reduce((a, b) => Math.max(a, b));
  if (last >= vertexCount) throw new RangeError(`it uses vertex ${last}, but has only ${vertexCount}`);
  const vertices = new Float32Array(3 * Math.max(last - first + 1, 3));
  const vertex = new Vector3();
  for (let at = first; at <= last; at++) {
    posed
      .getVertexPosition(at, vertex)
      .applyMatrix3(scale)
      .toArray(vertices, 3 * (at - first));
  }
  const own = corners.map((corner) => corner - first);
  const isHull = kind === "hull" || (kind === "solid" && isClosedAndConvex(vertices, own));
  const shape = isHull ? Shape.hull(distinctPoints(vertices, own)) : Shape.mesh(vertices, own);
  shape.isOwned = true;
  return shape;
}

/** A mesh has each corner several times. A lone triangle gets one twice, since a hull takes four. */
function distinctPoints(vertices: Float32Array, corners: Uint32Array): number[] {
  const points = new Map<string, number[]>();
  for (const corner of new Set(corners)) {
    const point = [...vertices.subarray(3 * corner, 3 * corner + 3)];
    points.set(point.join(), point);
  }
  const all = [...points.values()];
  return (all.length === 3 ? [...all, all[0]] : all).flat();
}
