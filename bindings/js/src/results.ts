import type { Collider } from "./collider.js";
import { advance, numbers, readFlag, readInteger, readVector } from "./exchange.js";
import { Vec3, type Vector } from "./vector.js";
import type { World } from "./world.js";

/** A place on a collider's surface. */
export interface Contact {
  readonly collider: Collider;
  /** In world space. */
  readonly point: Vector;
  /** Of length 1, and out of the surface. */
  readonly normal: Vector;
}

/** A contact at a distance. What gives it says what the distance is. */
export interface Hit extends Contact {
  readonly distance: number;
}

/** What a character would come down on, and how far down that is. */
export interface GroundBelow extends Hit {
  /** Whether it would stand there, by its own slope limit. */
  readonly walkable: boolean;
}

/** The end of a straight move. */
export interface Sweep {
  /** Where it stops, which is a safe start for the next sweep. */
  readonly position: Vector;
  /** What stopped it and after what distance, or null if the way is free. */
  readonly hit: Hit | null;
}

/** A crossing of a sensor's border. */
export interface SensorEvent {
  readonly sensor: Collider;
  /** True on the way in, and false on the way out or when the sensor is removed. */
  readonly entered: boolean;
}

/** A part of a move that met something, at the height of the feet. */
export interface DebugLine {
  /** Up to where it was `"blocked"`, which is drawn yellow, or the `"slip"` from there, which is red. */
  readonly kind: "blocked" | "slip";
  readonly start: Vector;
  readonly end: Vector;
}

/** @internal */
export class ContactRecord implements Contact {
  collider!: Collider;
  readonly point = new Vec3();
  readonly normal = new Vec3();

  read(world: World): this {
    this.collider = world.slots[readInteger()] as Collider;
    readVector(this.point);
    readVector(this.normal);
    return this;
  }
}

/** @internal */
export class HitRecord extends ContactRecord implements Hit {
  distance = 0;

  override read(world: World): this {
    super.read(world);
    this.distance = numbers[advance(1)];
    return this;
  }
}

/** @internal */
export class LineRecord implements DebugLine {
  kind: DebugLine["kind"] = "blocked";
  readonly start = new Vec3();
  readonly end = new Vec3();

  read(): void {
    this.kind = readFlag() ? "slip" : "blocked";
    readVector(this.start);
    readVector(this.end);
  }
}

/** @internal */
export function readSweep(world: World): Sweep {
  return { position: readVector(new Vec3()), hit: readFlag() ? new HitRecord().read(world) : null };
}

/** @internal */
export const NOTHING: readonly never[] = Object.freeze([]);

/**
 * Records that are used again and again. It keeps an array of each length, because an array that is
 * emptied and filled again gets new storage.
 *
 * @internal
 */
export class Pool<T> {
  readonly #Record: new () => T;
  readonly #arrays: (readonly T[])[] = [NOTHING];

  constructor(Record: new () => T) {
    this.#Record = Record;
  }

  take(count: number): readonly T[] {
    const arrays = this.#arrays;
    while (arrays.length <= count)
      arrays.push(Object.freeze([...arrays[arrays.length - 1], new this.#Record()]));
    return arrays[count];
  }
}
