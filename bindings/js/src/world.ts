import type { Character } from "./character.js";
import { checkNotNegative, checkOptions, toBits, wrongType } from "./check.js";
import { Collider, type ColliderOptions } from "./collider.js";
import { expect, rewind, writeNumber, writeVector } from "./exchange.js";
import { Group, RAY_OPTIONS, type RayOptions } from "./group.js";
import { readSweep, readTriangle } from "./records.js";
import { Registry } from "./registry.js";
import type { Contact, RayHit, Sweep } from "./results.js";
import { decodeWorld, encodeWorld } from "./saves.js";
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

/** The colliders that characters walk among. */
export class World {
  /** By slot. @internal */
  readonly slots: (Collider | undefined)[] = [];
  /** The colliders that have ever been given a `moveTo`. @internal */
  readonly platforms = new Set<Collider>();
  /** What calls `moveTo` for the three.js objects and the engine that are followed. @internal */
  readonly followers = new Set<(dt: number) => void>();
  /** Hands the impulses of a step to the engine that has the bodies. @internal */
  afterStep: (() => void) | null = null;
  /** @internal */
  readonly registry = new Registry();
  /** Whether a restored member of a crowd may have yet to look for its ground. @internal */
  hasRestoredMembers = false;

  #raw: RawWorld | null;
  /** For the queries that meet no character. */
  readonly #nobody: Group;
  #characters: WeakRef<Character>[] = [];
  #sweepAt = 64;
  readonly #freeSlots: number[] = [];
  /** It starts as no number, so that the engine keeps it boxed and need not box it again for each call. */
  #dt!: number;
  // `forEach` with a function that is made once needs no iterator, and so makes no garbage.
  readonly #movePlatform = (collider: Collider): void => collider.arrive(this.#dt);
  readonly #follow = (follow: (dt: number) => void): void => follow(this.#dt);

  /** An empty world. */
  constructor() {
    rewind();
    this.#raw = new RawWorld();
    this.#nobody = new Group(this);
  }

  /** @internal */
  get raw(): RawWorld {
    if (!this.#raw) throw new Error("the world was freed");
    return this.#raw;
  }

  /** A new list of all its colliders. */
  get colliders(): Collider[] {
    return this.slots.filter((collider) => collider !== undefined);
  }

  /** Adds a collider, which the next step meets. */
  add(shape: Shape, options: ColliderOptions = {}): Collider {
    const slot = this.#freeSlots.at(-1) ?? this.slots.length;
    const collider = new Collider(this, slot, shape, options);
    this.#freeSlots.pop();
    this.registry.add(collider);
    this.slots[slot] = collider;
    return collider;
  }

  /**
   * Takes a collider out for good. To move it after that throws.
   *
   * @returns False if it was gone already, as when two players reach one coin in the same tick.
   */
  remove(collider: Collider): boolean {
    if (!(collider instanceof Collider)) throw wrongType("collider", collider, "a Collider");
    if (!collider.world) return false;
    if (collider.world !== this) throw new Error("the collider is in another world");
    expect(this.raw.remove(collider.slot));
    collider.world = null;
    this.slots[collider.slot] = undefined;
    this.#freeSlots.push(collider.slot);
    this.platforms.delete(collider);
    this.registry.delete(collider);
    return true;
  }

  /** The collider that has this `id`. */
  get(id: string | number): Collider | undefined {
    return this.registry.get(id);
  }

  /** Whether the collider is in this world. */
  has(collider: Collider): boolean {
    return collider instanceof Collider && collider.world === this;
  }

  /**
   * Carries out every {@link Collider.moveTo} since the last call, and follows three.js and rapier. Call it
   * once a tick, before the characters step and with their `dt`. A platform that was not moved stands still.
   */
  movePlatforms(dt: number): void {
    checkNotNegative("dt", dt);
    if (this.hasRestoredMembers) this.#findGrounds();
    this.#dt = dt;
    this.followers.forEach(this.#follow);
    this.platforms.forEach(this.#movePlatform);
  }

  /** The first collider on a straight line, or null. {@link Crowd.raycast} can hit characters too. */
  raycast(options: RayOptions): RayHit<Collider> | null {
    checkOptions("options", options, RAY_OPTIONS);
    return this.#nobody.raycast(options) as RayHit<Collider> | null;
  }

  /** The index of the mesh's triangle at a contact, as for the sound of a footstep. Null for any other shape. */
  triangleAt({ collider, point, normal }: Contact): number | null {
    if (!(collider instanceof Collider && this.has(collider))) return null;
    rewind();
    writeVector("point", point);
    writeVector("normal", normal);
    this.raw.triangle_at(collider.slot);
    rewind();
    return readTriangle();
  }

  /** Where a sphere stops on a straight line, for cameras and shells. It passes sensors, and one-way platforms from below. */
  sweepSphere(options: SphereSweepOptions): Sweep<Collider> {
    checkOptions("options", options, ["position", "displacement", "radius", "mask"]);
    const mask = toBits("mask", options.mask ?? -1);
    rewind();
    writeNumber("radius", options.radius);
    writeVector("position", options.position);
    writeVector("displacement", options.displacement);
    expect(this.raw.sweep_sphere(mask));
    return readSweep(this.#nobody) as Sweep<Collider>;
  }

  /**
   * Makes the point `origin` the new (0, 0, 0) for every collider and character, between two ticks. Move
   * the three.js objects and rapier bodies that it follows by the same amount.
   */
  shiftOrigin(origin: Vector): void {
    rewind();
    writeVector("origin", origin);
    // It may be a character's own position, which is about to change.
    const copy = { x: origin.x, y: origin.y, z: origin.z };
    expect(this.raw.shift_origin());
    for (const collider of this.colliders) collider.shift(copy);
    for (const character of this.#characters) character.deref()?.shift(copy);
  }

  /** The position, rotation and layers of every collider, for {@link restore}. Call it between two ticks. */
  save(): Uint8Array<ArrayBuffer> {
    return encodeWorld(this.colliders);
  }

  /**
   * Puts the colliders back as {@link save} found them, in this world or in another. It knows each by its
   * `id`, or else by its shape and the place at which it was added. It neither adds nor removes any.
   * Put the three.js objects that it follows back too, or the next tick takes their colliders to them.
   *
   * @throws If this world never had a saved collider that has an id or was changed, or if an id has
   * another shape here. Nothing has moved then.
   */
  restore(bytes: Uint8Array): void {
    const saved = decodeWorld(bytes);
    this.registry.match(saved).forEach((collider, index) => {
      if (!collider) return;
      const { position, rotation, layers, isEnabled } = saved[index];
      collider.teleport(position, rotation);
      collider.layers = layers;
      if (isEnabled !== null) collider.enable(isEnabled);
    });
  }

  /**
   * Frees its colliders without waiting for the garbage collector, with the shapes that `avoidance/three` and
   * `avoidance/rapier` have made for them. To use it or its characters after that throws.
   */
  free(): void {
    for (const collider of this.colliders) {
      if (collider.shape.isOwned) collider.shape.free();
      collider.world = null;
      this.registry.delete(collider);
    }
    for (const character of this.#characters) character.deref()?.raw.release();
    this.slots.length = 0;
    this.platforms.clear();
    this.followers.clear();
    this.#raw?.free();
    this.#raw = null;
  }

  /** Notes a character for {@link shiftOrigin}, without keeping it alive. @internal */
  enrol(character: Character): void {
    if (this.#characters.push(new WeakRef(character)) < this.#sweepAt) return;
    this.#characters = this.#characters.filter((it) => it.deref());
    this.#sweepAt = Math.max(this.#sweepAt, 2 * this.#characters.length);
  }

  /** This is the last moment at which the platforms are under their restored riders. */
  #findGrounds(): void {
    this.hasRestoredMembers = false;
    for (const character of this.#characters) character.deref()?.findGround();
  }
}
