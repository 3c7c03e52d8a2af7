// Reads the results that `rust/wasm/src/report.rs` writes.

import { advance, numbers, readFlag, readInteger, readVector } from "./exchange.js";
import type { Group } from "./group.js";
import type { Contact, DebugLine, Hit, Obstacle, Sweep } from "./results.js";
import { Vec3 } from "./vector.js";

export function readObstacle({ world, members }: Group): Obstacle {
  const id = readInteger();
  return id < 0 ? members[~id] : (world.slots[id] as Obstacle);
}

export function readTriangle(): number | null {
  const index = readInteger();
  return index < 0 ? null : index;
}

export class ContactRecord implements Contact {
  collider!: Obstacle;
  readonly point = new Vec3();
  readonly normal = new Vec3();

  read(group: Group): this {
    this.collider = readObstacle(group);
    readVector(this.point);
    readVector(this.normal);
    return this;
  }
}

export class HitRecord extends ContactRecord implements Hit {
  distance = 0;

  override read(group: Group): this {
    super.read(group);
    this.distance = numbers[advance(1)];
    return this;
  }
}

export class ShoveRecord extends ContactRecord {
  impulse = 0;
  speed = 0;

  override read(group: Group): this {
    super.read(group);
    this.impulse = numbers[advance(1)];
    this.speed = numbers[advance(1)];
    return this;
  }
}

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

export function readSweep(group: Group): Sweep {
  return { position: readVector(new Vec3()), hit: readFlag() ? new HitRecord().read(group) : null };
}

export const NOTHING: readonly never[] = Object.freeze([]);

/**
 * Records that are used again and again. It keeps an array of each length, because an array that is
 * emptied and filled again gets new storage.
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
