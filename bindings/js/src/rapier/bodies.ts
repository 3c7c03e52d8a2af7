// Shows rapier's bodies to `rust/wasm/src/bodies.rs`, and hands its impulses back.

import { advance, numbers, rewind, writeFlag } from "../exchange.js";
import { Vec3, type Vector } from "../vector.js";
import type { World } from "../world.js";
import type { RapierBody, RapierCollider, RapierWorld } from "./types.js";

/** The numbers of an impulse: its body, itself and its point. */
const IMPULSE_SIZE = 7;
const scratch = new Vec3();

export class BodyCopy {
  readonly index: number;
  readonly center = new Vec3();
  isEnabled = false;
  isDynamic = false;
  /** The greater of its speeds before and after rapier's step, since it may have hit something in that. */
  speed = 0;
  spin = 0;
  #lastSpeed = 0;
  #lastSpin = 0;

  constructor(index: number) {
    this.index = index;
  }

  follow(body: RapierBody, world: World): void {
    const wasDynamic = this.isDynamic;
    this.isEnabled = body.isEnabled();
    this.isDynamic = this.isEnabled && body.isDynamic();
    rewind();
    writeFlag(this.isDynamic);
    const isFixed = !this.isDynamic && body.isFixed();
    const speed = isFixed ? 0 : write(body.linvel(scratch));
    const spin = isFixed ? 0 : write(body.angvel(scratch));
    this.speed = Math.max(speed, this.#lastSpeed);
    this.spin = Math.max(spin, this.#lastSpin);
    this.#lastSpeed = speed;
    this.#lastSpin = spin;
    if (!isFixed) this.center.copy(body.worldCom(scratch));
    if (this.isDynamic) {
      write(this.center);
      write(body.effectiveInvMass(scratch));
      const { m11, m12, m13, m22, m23, m33 } = body.effectiveWorldInvInertia();
      numbers.set([m11, m12, m13, m12, m22, m23, m13, m23, m33], advance(9));
    }
    if (this.isDynamic || wasDynamic) world.raw.set_body(this.index);
  }
}

export class Bodies {
  readonly #world: World;
  readonly #copies = new Map<RapierBody, BodyCopy>();
  readonly #byIndex: RapierBody[] = [];
  readonly #freeIndices: number[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  get(body: RapierBody | null): BodyCopy | undefined {
    return body ? this.#copies.get(body) : undefined;
  }

  follow(physics: RapierWorld<RapierCollider>): void {
    rewind();
    write(physics.gravity);
    this.#world.raw.set_gravity();
    let count = 0;
    physics.forEachRigidBody((body) => {
      count++;
      (this.#copies.get(body) ?? this.#add(body)).follow(body, this.#world);
    });
    if (count < this.#copies.size) this.#drop((body) => !body.isValid());
  }

  clear(): void {
    this.#drop(() => true);
  }

  readonly giveImpulses = (): void => {
    const list = this.#world.raw.take_impulses();
    for (let at = 0; list && at < list.length; at += IMPULSE_SIZE) {
      const [index, x, y, z, ...point] = list.subarray(at, at + IMPULSE_SIZE);
      const body = this.#byIndex[index];
      if (body.isValid())
        body.applyImpulseAtPoint({ x, y, z }, { x: point[0], y: point[1], z: point[2] }, true);
    }
  };

  #add(body: RapierBody): BodyCopy {
    const copy = new BodyCopy(this.#freeIndices.pop() ?? this.#byIndex.length);
    this.#byIndex[copy.index] = body;
    this.#copies.set(body, copy);
    return copy;
  }

  #drop(isGone: (body: RapierBody) => boolean): void {
    for (const [body, { index }] of this.#copies) {
      if (!isGone(body)) continue;
      rewind();
      writeFlag(false);
      this.#world.raw.set_body(index);
      this.#copies.delete(body);
      this.#freeIndices.push(index);
    }
  }
}

/** Gives the vector's length. The core copes with a body whose numbers are broken, so they are not checked. */
function write({ x, y, z }: Vector): number {
  const at = advance(3);
  numbers[at] = x;
  numbers[at + 1] = y;
  numbers[at + 2] = z;
  return Math.sqrt(x * x + y * y + z * z);
}
