import {
  badNumber,
  checkInteger,
  checkNotNegative,
  checkOptions,
  checkPositive,
  checkVector,
  isNumber,
  outOfRange,
  wrongType,
} from "./check.js";
import { expect, rewind } from "./exchange.js";
import { hash } from "./hash.js";
import type { Vector } from "./vector.js";
import { RawShape } from "./wasm/raw.js";

// WebAssembly has 4 GB at most. Each of the largest shapes takes a few seconds and under a tenth of that.
const MAX_TRIANGLES = 2_000_000;
const MAX_HEIGHTS = 4097 * 4097;
const MAX_HULL_POINTS = 10_000;

/** A grid of heights, centred on its collider's position. */
export interface HeightfieldOptions {
  /** Row by row, as in an image: along +X within a row, and along +Z from row to row. */
  heights: ArrayLike<number>;
  /** How many heights a row has; 2 or more. */
  columns: number;
  /** The extent along X. */
  width: number;
  /** The extent along Z. */
  depth: number;
}

/** A collider's geometry. It never changes, so any number of colliders and worlds can share it. */
export class Shape {
  /** A hash of its kind and size, by which a save knows it. @internal */
  readonly fingerprint: number;
  /** It has no triangle, and stands in the module as a point that nothing meets. @internal */
  isEmpty = false;
  /** A helper has made it, so its world frees it. @internal */
  isOwned = false;

  #raw: RawShape | null;

  private constructor(raw: RawShape, fingerprint: number) {
    if (!(raw instanceof RawShape))
      throw new TypeError("make a shape with Shape.box, Shape.mesh or the like");
    this.#raw = raw;
    this.fingerprint = fingerprint;
  }

  /** `sizes` tell it from other shapes of that `kind`. @internal */
  static of(raw: RawShape, kind: string, ...sizes: ArrayLike<number>[]): Shape {
    return new Shape(
      raw,
      sizes.reduce(
        hash,
        hash(
          0,
          Array.from(kind, (it) => it.charCodeAt(0)),
        ),
      ),
    );
  }

  /** @internal */
  get raw(): RawShape {
    if (!this.#raw) throw new Error("the shape was freed");
    return this.#raw;
  }

  /** Frees it without waiting for the garbage collector. The colliders that have it keep it until they go. */
  free(): void {
    this.#raw?.free();
    this.#raw = null;
  }

  /** A box of this whole size, centred on its position. */
  static box(size: Vector): Shape {
    rewind();
    checkVector("size", size);
    for (const axis of ["x", "y", "z"] as const) checkNotNegative(`size.${axis}`, size[axis]);
    return Shape.of(RawShape.cuboid(size.x, size.y, size.z), "box", [size.x, size.y, size.z]);
  }

  /** A sphere, centred on its position. */
  static sphere(radius: number): Shape {
    rewind();
    checkPositive("radius", radius);
    return Shape.of(RawShape.sphere(radius), "sphere", [radius]);
  }

  /** A capsule along Y, centred on its position. The height is from tip to tip. */
  static capsule(radius: number, height: number): Shape {
    rewind();
    checkPositive("radius", radius);
    checkPositive("height", height);
    if (height < 2 * radius) throw outOfRange("height", height, `at least twice the radius, ${radius}`);
    return Shape.of(RawShape.capsule(radius, height), "capsule", [radius, height]);
  }

  /** A cylinder along Y, centred on its position. */
  static cylinder(radius: number, height: number): Shape {
    rewind();
    checkPositive("radius", radius);
    checkPositive("height", height);
    return Shape.of(RawShape.cylinder(radius, height), "cylinder", [radius, height]);
  }

  /** The solid convex hull of 4 to 10,000 points, given as x, y, z, x, y, z and so on. */
  static hull(points: ArrayLike<number>): Shape {
    rewind();
    checkTriples("points", points, 4, MAX_HULL_POINTS);
    return Shape.of(expect(RawShape.hull(toFloats("points", points), 0)), "hull", points);
  }

  /**
   * Up to 2,000,000 triangles, or none. Each blocks from both sides, and a closed mesh is hollow.
   *
   * @param vertices x, y, z, x, y, z and so on.
   * @param indices Three vertices for each triangle. Without them, the vertices are taken three by three.
   */
  static mesh(vertices: ArrayLike<number>, indices?: ArrayLike<number>): Shape {
    rewind();
    checkTriples("vertices", vertices, 0, 3 * MAX_TRIANGLES);
    const count = vertices.length / 3;
    if (!indices && count % 3 !== 0) {
      throw outOfRange("vertices.length", vertices.length, "a multiple of 9 if there are no indices");
    }
    const corners = indices ? toIndices(indices, count) : new Uint32Array(count).map((_, index) => index);
    if (corners.length === 0)
      return Object.assign(Shape.of(RawShape.sphere(0), "nothing"), { isEmpty: true });
    return Shape.of(
      expect(RawShape.mesh(toFloats("vertices", vertices), corners)),
      "mesh",
      vertices,
      corners,
    );
  }

  /** Terrain of up to 4,097 × 4,097 heights. */
  static heightfield(options: HeightfieldOptions): Shape {
    rewind();
    checkOptions("options", options, ["heights", "columns", "width", "depth"]);
    const { heights, columns, width, depth } = options;
    checkLength("heights", heights, 4, MAX_HEIGHTS);
    checkInteger("columns", columns, 2, Math.floor(heights.length / 2));
    if (heights.length % columns !== 0) {
      throw outOfRange("heights.length", heights.length, `a multiple of columns, ${columns}`);
    }
    checkPositive("width", width);
    checkPositive("depth", depth);
    const raw = RawShape.heightfield(toFloats("heights", heights), columns, width, depth);
    return Shape.of(raw, "heightfield", heights, [columns, width, depth]);
  }
}

function checkLength(name: string, values: ArrayLike<number>, min: number, max: number): void {
  if (typeof values !== "object" || typeof values?.length !== "number") {
    throw wrongType(name, values, "an array or a typed array of numbers");
  }
  checkInteger(`${name}.length`, values.length, min, max);
}

function checkTriples(name: string, values: ArrayLike<number>, min: number, max: number): void {
  checkLength(name, values, 3 * min, 3 * max);
  if (values.length % 3 !== 0) throw outOfRange(`${name}.length`, values.length, "a multiple of 3");
}

function toFloats(name: string, values: ArrayLike<number>): Float32Array {
  for (let index = 0; index < values.length; index++) {
    if (!isNumber(values[index])) throw badNumber(`${name}[${index}]`, values[index]);
  }
  return values instanceof Float32Array ? values : new Float32Array(values);
}

function toIndices(indices: ArrayLike<number>, vertexCount: number): Uint32Array {
  checkTriples("indices", indices, 0, MAX_TRIANGLES);
  for (let at = 0; at < indices.length; at++) {
    const index = indices[at];
    if (!(Number.isInteger(index) && index >= 0 && index < vertexCount)) {
      throw outOfRange(`indices[${at}]`, index, `a whole number from 0 to ${vertexCount - 1}`);
    }
  }
  return indices instanceof Uint32Array ? indices : new Uint32Array(indices);
}
