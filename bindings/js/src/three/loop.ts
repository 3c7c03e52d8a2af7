import { type Object3D, Quaternion, Vector3 } from "three";
import { badNumber, checkNotNegative, checkPositive, wrongType } from "../check.js";

/** After a longer pause, as in a hidden tab, the game does not catch up. */
const MAX_FRAME_SECONDS = 0.25;
/** A frame that is this share of a tick too short still runs it, so that rounding skips none. */
const ROUNDING = 1e-9;
/** @internal */
export const DEFAULT_RATE = 60;

/** Where a drawn frame lies among the ticks. A {@link FixedLoop} is one. */
export interface Frame {
  /** How far it is from the tick before to the last, from 0 to 1. */
  readonly alpha: number;
  /** The seconds since the frame before. */
  readonly delta: number;
  /** Ticks a second. Default 60. */
  readonly rate?: number;
}

/** Runs a game's tick at a fixed rate, whatever the frame rate. */
export class FixedLoop implements Frame {
  alpha = 0;
  delta = 0;

  readonly #tick: (dt: number) => void;
  readonly #smoothed = new Map<Object3D, Smoothed>();
  #rate = DEFAULT_RATE;
  #lastTime: number | undefined;

  /** `tick` gets the length of a tick in seconds. */
  constructor(tick: (dt: number) => void, rate: number = DEFAULT_RATE) {
    if (typeof tick !== "function") throw wrongType("tick", tick, "a function");
    this.#tick = tick;
    this.rate = rate;
  }

  /** Ticks a second. */
  get rate(): number {
    return this.#rate;
  }

  set rate(rate: number) {
    checkPositive("rate", rate);
    this.#rate = rate;
  }

  /**
   * Draws an object that the tick moves, such as a platform or a crate, between its last two poses. Each tick
   * still finds it where the one before left it. Call this again after you teleport it in a tick.
   *
   * @returns A function that ends this.
   */
  smooth(object: Object3D): () => void {
    if (!object?.isObject3D) throw wrongType("object", object, "an Object3D");
    this.#smoothed.set(object, new Smoothed(object));
    return () => {
      this.#smoothed.get(object)?.putBack();
      this.#smoothed.delete(object);
    };
  }

  /** Runs the ticks that are due after a frame of `seconds`, of which 0.25 count at most. */
  advance(seconds: number): void {
    checkNotNegative("seconds", seconds);
    this.delta = Math.min(seconds, MAX_FRAME_SECONDS);
    const due = this.alpha + this.delta * this.#rate;
    const ticks = Math.floor(due + ROUNDING);
    this.alpha = Math.max(due - ticks, 0);
    for (const it of this.#smoothed.values()) it.putBack();
    for (let tick = 0; tick < ticks; tick++) {
      for (const it of this.#smoothed.values()) it.before.copy(it.object);
      this.#tick(1 / this.#rate);
    }
    for (const it of this.#smoothed.values()) it.show(this.alpha);
  }

  /** The same up to a time in milliseconds, as `setAnimationLoop` gives it. */
  advanceTo(milliseconds: number): void {
    if (!Number.isFinite(milliseconds)) throw badNumber("milliseconds", milliseconds);
    const seconds = (milliseconds - (this.#lastTime ?? milliseconds)) / 1000;
    this.#lastTime = milliseconds;
    this.advance(Math.max(seconds, 0));
  }
}

class Pose {
  readonly position = new Vector3();
  readonly quaternion = new Quaternion();

  copy({ position, quaternion }: Pose | Object3D): this {
    this.position.copy(position);
    this.quaternion.copy(quaternion);
    return this;
  }
}

class Smoothed {
  readonly object: Object3D;
  readonly before: Pose;
  readonly #now: Pose;
  readonly #shown: Pose;
  /** Angles that went through a quaternion come back as others, which would upset `rotation.y += dt`. */
  readonly #angles;

  constructor(object: Object3D) {
    this.object = object;
    this.#angles = object.rotation.clone();
    [this.before, this.#now, this.#shown] = [0, 1, 2].map(() => new Pose().copy(object));
  }

  /** A position or a rotation that the game has set between frames stays. */
  putBack(): void {
    const { position, quaternion, rotation } = this.object;
    if (position.equals(this.#shown.position)) position.copy(this.#now.position);
    else this.before.position.copy(position);
    if (quaternion.equals(this.#shown.quaternion)) rotation.copy(this.#angles);
    else this.before.quaternion.copy(quaternion);
  }

  show(alpha: number): void {
    const { object, before } = this;
    const now = this.#now.copy(object);
    this.#angles.copy(object.rotation);
    object.position.lerpVectors(before.position, now.position, alpha);
    object.quaternion.slerpQuaternions(before.quaternion, now.quaternion, alpha);
    this.#shown.copy(object);
  }
}
