// The keys by which a save finds its colliders again, in any world and whatever their order.
//
// A key is "#" and the game's id. Without an id it is a hash of the shape and its first position, a dot,
// and how many had that hash before it.

import { describe, outOfRange, wrongType } from "./check.js";
import type { Collider } from "./collider.js";
import { hash } from "./hash.js";
import type { SavedCollider } from "./saves.js";
import type { Shape } from "./shape.js";
import type { Vector } from "./vector.js";

/** A save has one byte for a key's length. */
const MAX_ID_LENGTH = 250;
/** At least this many of the latest colliders are remembered after their removal, for rollbacks. */
const REMEMBERED = 30_000;

export class Registry {
  readonly #present = new Map<string, Collider>();
  /** How many colliders each id or hash has had, the removed ones too. */
  #counts = new Map<string, number>();
  addedCount = 0;

  keyFor(id: string | number | undefined, shape: Shape, { x, y, z }: Vector): string {
    if (id === undefined) {
      const stem = hash(shape.fingerprint, [x, y, z]).toString(36);
      return `${stem}.${this.#counts.get(stem) ?? 0}`;
    }
    if (typeof id !== "string" && typeof id !== "number") throw wrongType("id", id, "a string or a number");
    const { length } = String(id);
    if (length > MAX_ID_LENGTH) throw outOfRange("id.length", length, `at most ${MAX_ID_LENGTH}`);
    if (this.get(id)) throw outOfRange("id", id, "one that no other collider of the world has");
    return `#${id}`;
  }

  add(collider: Collider): void {
    const [stem, count] = split(collider.key);
    // That makes it the latest.
    this.#counts.delete(stem);
    this.#counts.set(stem, count + 1);
    this.#present.set(collider.key, collider);
    this.addedCount++;
  }

  delete(collider: Collider): void {
    this.#present.delete(collider.key);
    if (this.#counts.size < 2 * (this.#present.size + REMEMBERED)) return;
    const inUse = new Set(Array.from(this.#present.keys(), (key) => split(key)[0]));
    const first = this.#counts.size - REMEMBERED;
    this.#counts = new Map([...this.#counts].filter(([stem], index) => index >= first || inUse.has(stem)));
  }

  get(id: string | number): Collider | undefined {
    return this.#present.get(`#${id}`);
  }

  /** The collider of each record. It is undefined for one that was removed, or has nothing to restore. */
  match(saved: readonly SavedCollider[]): (Collider | undefined)[] {
    let bySerial: Map<number, Collider> | undefined;
    return saved.map(({ key, fingerprint, matters, position: { x, y, z } }) => {
      if (typeof key === "number") {
        bySerial ??= new Map(Array.from(this.#present.values(), (it) => [it.serial, it]));
        return bySerial.get(key);
      }
      const collider = this.#present.get(key);
      if (collider ? collider.shape.fingerprint === fingerprint : !matters || this.#hasHad(key))
        return collider;
      const name =
        key[0] === "#" ? describe(key.slice(1)) : `without an id at ${[x, y, z].map((it) => it.toFixed(2))}`;
      const fault = collider ? "has another shape in this world" : "is not in this world";
      throw new RangeError(`the saved collider ${name} ${fault}`);
    });
  }

  #hasHad(key: string): boolean {
    const [stem, count] = split(key);
    return count < (this.#counts.get(stem) ?? 0);
  }
}

function split(key: string): [stem: string, count: number] {
  const [stem, count] = key[0] === "#" ? [key, 0] : key.split(".");
  return [stem, Number(count)];
}
