import { checkNotNegative, checkOptions, toBits, wrongType } from "./check.js";
import { Collider, type ColliderOptions } from "./collider.js";
import { expect, rewind, writeNumber, writeVector } from "./exchange.js";
import { decodePoses, encodePoses } from "./poses.js";
import { readSweep, type Sweep } from "./results.js";
import type { Shape } from "./shape.js";
import type { Vector } from "./vector.js";
import { RawWorld } from "./wasm/raw.js";

/** A sphere's straight move. */
export interface SphereSweepOptions {
  /** Where its centre starts. */
  position: Vector;
  /** The whole move. */
  displacement: Vector;
  /** Above 0.01. */
  radius: number;
  /** The layers that stop it. Default: all. */
  mask?: number;
}

/** The colliders that characters walk among. Like all else here, it is freed by the garbage collector. */
export class World {
  /** @internal */
  readonly raw: RawWorld;
  /** By slot. @internal */
  readonly slots: (Collider | undefined)[] = [];
  /** The colliders that have ever been given a `moveTo`. @internal */
  readonly platforms = new Set<Collider>();
  /** What calls `moveTo` for the three.js objects that are followed. @internal */
  readonly followers = new Set<() => void>();

  readonly #freeSlots: number[] = [];
  #addedCount = 0;
  #dt = 0;
  // `forEach` with a function that is made once needs no iterator, and so makes no garbage.
  readonly #movePlatform = (collider: Collider): void => collider.arrive(this.#dt);

  /** An empty world. */
  constructor() {
    rewind();
    this.raw = new RawWorld();
  }

  /** Adds a collider, which the next step meets. */
  add(shape: Shape, options: ColliderOptions = {}): Collider {
    const slot = this.#freeSlots.at(-1) ?? this.slots.length;
    const collider = new Collider(this, slot, this.#addedCount, shape, options);
    this.#freeSlots.pop();
    this.#addedCount++;
    this.slots[slot] = collider;
    return collider;
  }

  /** Takes a collider out for good. To move or remove it after that throws. */
  remove(collider: Collider): void {
    if (!(collider instanceof Collider)) throw wrongType("collider", collider, "a Collider");
    if (!this.has(collider)) {
      throw new Error(
        `the collider ${collider.world ? "is in another world" : "was removed from its world"}`,
      );
    }
    expect(this.raw.remove(collider.slot));
    collider.world = null;
    this.slots[collider.slot] = undefined;
    this.#freeSlots.push(collider.slot);
    this.platforms.delete(collider);
  }

  /** Whether the collider is in this world. */
  has(collider: Collider): boolean {
    return collider instanceof Collider && collider.world === this;
  }

  /**
   * Carries out every {@link Collider.moveTo} since the last call, and follows three.js objects. Call it
   * once a tick, before the characters step and with their `dt`. A platform that was not moved stands still.
   */
  movePlatforms(dt: number): void {
    checkNotNegative("dt", dt);
    this.#dt = dt;
    this.followers.forEach(run);
    this.platforms.forEach(this.#movePlatform);
  }

  /** Where a sphere stops on a straight line, for cameras, bullets and lines of sight. It passes sensors. */
  sweepSphere(options: SphereSweepOptions): Sweep {
    checkOptions("options", options, ["position", "displacement", "radius", "mask"]);
    const mask = toBits("mask", options.mask ?? -1);
    rewind();
    writeNumber("radius", options.radius);
    writeVector("position", options.position);
    writeVector("displacement", options.displacement);
    expect(this.raw.sweep_sphere(mask));
    return readSweep(this);
  }

  /** The position, rotation and layers of every collider, for {@link restore}. Call it between two ticks. */
  save(): Uint8Array {
    return encodePoses(this.#colliders());
  }

  /**
   * Puts the colliders back as {@link save} found them, in this world or in one that was built in the same
   * order. It neither adds nor removes any.
   */
  restore(bytes: Uint8Array): void {
    const poses = decodePoses(bytes);
    for (const collider of this.#colliders()) {
      const pose = poses.get(collider.serial);
      if (!pose) continue;
      collider.teleport(pose.position, pose.rotation);
      collider.layers = pose.layers;
    }
  }

  #colliders(): Collider[] {
    return this.slots.filter((collider) => collider !== undefined);
  }
}

function run(follow: () => void): void {
  follow();
}
