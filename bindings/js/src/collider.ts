import { checkBoolean, checkOptions, checkRotation, checkVector, toBits, wrongType } from "./check.js";
import { expect, rewind, writeNumber, writePose } from "./exchange.js";
import { Shape } from "./shape.js";
import { NO_ROTATION, ORIGIN, Quat, type Quaternion, Vec3, type Vector } from "./vector.js";
import type { World } from "./world.js";

/** Where a collider is, and who meets it. */
export interface ColliderOptions {
  /** Default: the origin. */
  position?: Vector;
  /** Default: none. */
  rotation?: Quaternion;
  /** One bit for each of 32 layers. A character meets it if its `mask` shares a bit. Default 1. */
  layers?: number;
  /** A sensor blocks nothing, and shows in a character's `sensorEvents`. Default false. */
  sensor?: boolean;
  /** Anything that you want to find on the collider again. */
  userData?: unknown;
}

const OPTIONS = ["position", "rotation", "layers", "sensor", "userData"];

/** A shape in a world. {@link World.add} makes one. */
export class Collider {
  /** Yours, to tell what a character has met. */
  userData: unknown;
  /** Its geometry. */
  readonly shape: Shape;
  /** Whether it is a sensor. */
  readonly sensor: boolean;
  /** Its name in the module, which a later collider may have once it is removed. @internal */
  readonly slot: number;
  /** How many colliders its world was given before it. @internal */
  readonly serial: number;
  /** Null once it is removed. @internal */
  world: World | null;

  readonly #position = new Vec3();
  readonly #rotation = new Quat();
  readonly #nextPosition = new Vec3();
  readonly #nextRotation = new Quat();
  #layers: number;
  #isPlatform = false;
  #hasNextPose = false;
  #isMoving = false;

  /** @internal */
  constructor(world: World, slot: number, serial: number, shape: Shape, options: ColliderOptions) {
    if (!(shape instanceof Shape)) throw wrongType("shape", shape, "a Shape");
    checkOptions("options", options, OPTIONS);
    const { position = ORIGIN, rotation = NO_ROTATION, layers = 1, sensor = false } = options;
    checkVector("position", position);
    checkRotation("rotation", rotation);
    checkBoolean("sensor", sensor);
    this.#layers = toBits("layers", layers);
    this.#position.copy(position);
    this.#rotation.copy(rotation);
    this.userData = options.userData;
    this.shape = shape;
    this.sensor = sensor;
    this.slot = slot;
    this.serial = serial;
    this.world = world;
    rewind();
    writePose(this.#position, this.#rotation);
    expect(world.raw.add(slot, shape.raw, this.#layers, sensor));
  }

  /** Where it is. The object is updated in place, and writing to it moves nothing. */
  get position(): Vector {
    return this.#position;
  }

  /** How it is turned. The object is updated in place, and writing to it turns nothing. */
  get rotation(): Quaternion {
    return this.#rotation;
  }

  /** Its layers. On none, which is 0, nothing meets it. */
  get layers(): number {
    return this.#layers;
  }

  set layers(layers: number) {
    const bits = toBits("layers", layers);
    expect(this.#owner().raw.set_layers(this.slot, bits));
    this.#layers = bits;
  }

  /**
   * Moves it as a platform, at the next {@link World.movePlatforms}. It then carries the characters on
   * it, and pushes those in its way. Without a rotation, it keeps its own.
   */
  moveTo(position: Vector, rotation: Quaternion = this.#rotation): void {
    const world = this.#owner();
    this.#setNextPose(position, rotation);
    if (!this.#isPlatform) world.platforms.add(this);
    this.#isPlatform = true;
  }

  /** Puts it somewhere else at once, and carries nobody along. Without a rotation, it keeps its own. */
  teleport(position: Vector, rotation: Quaternion = this.#rotation): void {
    this.#owner();
    this.#setNextPose(position, rotation);
    this.arrive(0);
  }

  /** Takes its next pose over `dt` seconds. Without one, it comes to rest. @internal */
  arrive(dt: number): void {
    if (!this.#hasNextPose && !this.#isMoving) return;
    rewind();
    writePose(this.#nextPosition, this.#nextRotation);
    writeNumber("dt", dt);
    expect(this.#owner().raw.place(this.slot));
    this.#position.copy(this.#nextPosition);
    this.#rotation.copy(this.#nextRotation);
    this.#isMoving = this.#hasNextPose;
    this.#hasNextPose = false;
  }

  #setNextPose(position: Vector, rotation: Quaternion): void {
    checkVector("position", position);
    checkRotation("rotation", rotation);
    this.#nextPosition.copy(position);
    this.#nextRotation.copy(rotation);
    this.#hasNextPose = true;
  }

  #owner(): World {
    if (!this.world) throw new Error("the collider was removed from its world");
    return this.world;
  }
}
