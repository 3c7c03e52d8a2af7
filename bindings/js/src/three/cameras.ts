import { MathUtils, type PerspectiveCamera, Vector3 } from "three";
import { Character } from "../character.js";
import { checkNotNegative, checkOptions, toBits, wrongType } from "../check.js";
import type { Collider } from "../collider.js";
import type { Sweep } from "../results.js";
import { DEFAULT_RATE, type Frame } from "./loop.js";

/** How fast a view catches up with a crouch and with a clear way back, in shares a second. */
const EASING = 10;
/** The eyes are at this share of the height. */
const EYES = 0.9;
/** Just short of straight up or down. */
const MAX_PITCH = 1.55;
/** The ball that keeps the view clear is this much wider than the corners of the near plane reach. */
const MARGIN = 1.15;
/** That ball is between these shares of the character's radius, so that it always fits inside its head. */
const [LEAST_BALL, MOST_BALL] = [0.5, 0.9];
/** The smallest sphere that a world sweeps. */
const SMALLEST_SPHERE = 0.011;
const NO_LAG = new Vector3();

/** What a view meets. */
export interface ViewOptions {
  /** The layers that it keeps out of. Default: the character's `mask`. */
  mask?: number;
}

/**
 * Puts a camera at a character's eyes, smoothed over stairs, and never with its near plane in a wall. If that
 * plane is too wide to fit in the character, `near` is lowered for that long. The camera must have no moved
 * parent, and +Y is up.
 */
export class FirstPersonCamera {
  readonly camera: PerspectiveCamera;
  readonly character: Character;
  /** The turn to the left in radians. At 0 it looks along -Z. */
  yaw = 0;
  /** The turn upward in radians. */
  pitch = 0;
  /** Whether each tick begins by adding the last turn of the platform to `yaw`. @internal */
  ridesTurns = false;
  /** How far behind its place in the world the character's platform is drawn. @internal */
  protected readonly lag = new Vector3();

  readonly #mask: number | undefined;
  readonly #start = new Vector3();
  readonly #inCabin = new Vector3();
  readonly #goal = new Vector3();
  readonly #way = new Vector3();
  #eyeHeight: number;
  /** The camera's `near` as the game has set it, and as it was left here. */
  #wishedNear = 0;
  #fittedNear = Number.NaN;

  constructor(camera: PerspectiveCamera, character: Character, options: ViewOptions = {}) {
    if (!camera?.isPerspectiveCamera) throw wrongType("camera", camera, "a PerspectiveCamera");
    if (!(character instanceof Character)) throw wrongType("character", character, "a Character");
    checkOptions("options", options, ["mask"]);
    this.camera = camera;
    this.character = character;
    this.#mask = options.mask === undefined ? undefined : toBits("mask", options.mask);
    this.#eyeHeight = EYES * character.height;
  }

  /** Turns the view by these radians, as a mouse does. */
  turn(right: number, down: number): void {
    this.yaw -= right;
    this.pitch = MathUtils.clamp(this.pitch - down, -MAX_PITCH, MAX_PITCH);
  }

  /** The direction in the world for a stick that points `right` and `forward` in this view. It is level. */
  stick(right: number, forward: number, target: Vector3 = new Vector3()): Vector3 {
    const [sin, cos] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    return target.set(right * cos - forward * sin, 0, -right * sin - forward * cos);
  }

  /** Places the camera. Call it in each frame, after the ticks. */
  update({ alpha, delta, rate = DEFAULT_RATE }: Frame): void {
    const { camera, character } = this;
    this.#eyeHeight = MathUtils.damp(this.#eyeHeight, EYES * character.height, EASING, delta);
    camera.rotation.set(this.pitch, this.yaw + (this.ridesTurns ? alpha * character.yaw : 0), 0, "YXZ");
    this.lag.copy(character.platformVelocity).multiplyScalar((1 - alpha) / rate);
    // The middle of the head is the one place that is sure to be clear, of what moves and of what does not.
    camera.position.copy(character.position).y += character.height - character.radius;
    character.smoothedPosition(alpha, this.#goal).y += this.#eyeHeight;
    this.#approach(this.#goal, camera.position, this.lag);
  }

  /**
   * Moves the camera by as much of `displacement` as is clear, and gives that distance. What moves is drawn
   * `lag` behind its place in the world.
   */
  protected slide(displacement: Vector3, lag = NO_LAG): number {
    const { position } = this.camera;
    const start = this.#start.copy(position);
    this.#approach(this.#goal.addVectors(start, displacement), this.#inCabin.addVectors(start, lag), lag);
    return position.distanceTo(start);
  }

  /** Takes the camera toward `goal`, which it changes. Among what moves, it starts at `inCabin`. */
  #approach(goal: Vector3, inCabin: Vector3, lag: Vector3): void {
    const { position } = this.camera;
    const cabin = lag.equals(NO_LAG) ? null : this.#sweep(inCabin, this.#way.addVectors(goal, lag));
    const obstacle = cabin?.hit?.collider;
    if (cabin && obstacle?.isMoving) goal.copy(cabin.position).sub(lag);
    // That sweep has dealt with all that moves, unless something still has cut it short.
    const isPastMovers = cabin !== null && (obstacle?.isMoving ?? true);
    position.copy((isPastMovers ? this.#sweepStill(position, goal) : this.#sweep(position, goal)).position);
  }

  /** Leaves out the colliders that move, which no mask can do. */
  #sweepStill(position: Vector3, to: Vector3): Sweep<Collider> {
    const movers = [...this.character.world.platforms].filter((it) => it.isMoving && it.enable(false));
    try {
      return this.#sweep(position, to);
    } finally {
      for (const mover of movers) mover.enable(true);
    }
  }

  #sweep(position: Vector3, to: Vector3): Sweep<Collider> {
    const { world, settings } = this.character;
    const mask = this.#mask ?? settings.mask;
    const displacement = this.#way.subVectors(to, position);
    return world.sweepSphere({ position, displacement, radius: this.#fitBall(), mask });
  }

  #fitBall(): number {
    const { camera, character } = this;
    const slope = Math.tan(MathUtils.degToRad(camera.getEffectiveFOV()) / 2);
    // A canvas with no height has no aspect.
    const aspect = Number.isFinite(camera.aspect) ? camera.aspect : 1;
    const spread = MARGIN * Math.hypot(1, slope, slope * aspect);
    const most = MOST_BALL * character.radius;
    const needed = spread * this.#limitNear(most / spread);
    return Math.max(MathUtils.clamp(needed, LEAST_BALL * character.radius, most), SMALLEST_SPHERE);
  }

  /** Gives the camera the game's `near`, or `limit` while that is less. */
  #limitNear(limit: number): number {
    const { camera } = this;
    if (camera.near !== this.#fittedNear) this.#wishedNear = camera.near;
    this.#fittedNear = Math.min(this.#wishedNear, limit);
    if (camera.near !== this.#fittedNear) {
      camera.near = this.#fittedNear;
      camera.updateProjectionMatrix();
    }
    return camera.near;
  }
}

/** How a {@link FollowCamera} starts. */
export interface FollowOptions extends ViewOptions {
  /** Default 5. */
  distance?: number;
}

/** The same from behind the character. It comes in at once when a wall is in the way, and eases back out. */
export class FollowCamera extends FirstPersonCamera {
  /** How far behind the eyes it is, where there is room. */
  distance: number;
  override pitch = -0.3;

  readonly #boom = new Vector3();
  #reach = Number.POSITIVE_INFINITY;

  constructor(camera: PerspectiveCamera, character: Character, options: FollowOptions = {}) {
    checkOptions("options", options, ["mask", "distance"]);
    const { distance = 5, mask } = options;
    checkNotNegative("distance", distance);
    super(camera, character, { mask });
    this.distance = distance;
  }

  /** How far behind the eyes it is now. Fade the character's model when this is small. */
  get reach(): number {
    return Math.min(this.#reach, this.distance);
  }

  override update(frame: Frame): void {
    super.update(frame);
    const wish = MathUtils.damp(this.reach, this.distance, EASING, frame.delta);
    this.#reach = this.slide(this.#boom.set(0, 0, wish).applyQuaternion(this.camera.quaternion), this.lag);
  }
}
