import { checkBoolean, checkOptions, checkRotation, checkVector, toBits, wrongType } from "./check.js";
import { expect, rewind, writeNumber, writePose } from "./exchange.js";
import { Shape } from "./shape.js";
import { type Surface, writeSurface } from "./surface.js";
import { NO_ROTATION, ORIGIN, Quat, type Quaternion, Vec3, type Vector } from "./vector.js";
import type { World } from "./world.js";

/** Where a collider is, and who meets it. */
export interface ColliderOptions {
  /** Your own name for it, which no other in its world has. {@link World.restore} goes by it. */
  id?: string | number;
  /** Default: the origin. */
  position?: Vector;
  /** Default: none. */
  rotation?: Quaternion;
  /** One bit for each of 32 layers. A character meets it if its `mask` shares a bit. Default 1. */
  layers?: number;
  /** A sensor blocks nothing, and shows in a character's `sensorEvents`. Default false. */
  sensor?: boolean;
  /** Makes it a one-way platform, a conveyor or ice. Default: plain. */
  surface?: Surface;
  /** Anything that you want to find on the collider again. */
  userData?: unknown;
}

const OPTIONS = ["id", "position", "rotation", "layers", "sensor", "surface", "userData"];
const PLAIN: Readonly<Surface> = Object.freeze({});

/** A shape in a world. {@link World.add} makes one. */
export class Collider {
  /** Yours, to tell what a character has met. */
  // biome-ignore lint/suspicious/noExplicitAny: only the game knows its type
  userData: any;
  /** The id that it was added with. */
  readonly id: string | number | undefined;
  /** Its geometry. */
  readonly shape: Shape;
  /** Whether it is a sensor. */
  readonly sensor: boolean;
  /** Its name in the module, which a later collider may have once it is removed. @internal */
  readonly slot: number;
  /** How many colliders its world was given before it. @internal */
  readonly serial: number;
  /** Its name in a save. @internal */
  readonly key: string;
  /** Whether a world that lacks it must refuse its save: it has an id, or was changed. @internal */
  matters: boolean;
  /** Whether another engine places it, so that a world which lacks it still takes its save. @internal */
  isCopy = false;
  /** Null once it is removed. @internal */
  world: World | null;

  readonly #position = new Vec3();
  readonly #rotation = new Quat();
  readonly #nextPosition = new Vec3();
  readonly #nextRotation = new Quat();
  #layers: number;
  #surface = PLAIN;
  #isEnabled = true;
  #isPlatform = false;
  #hasNextPose = false;
  #hadNextPose = false;
  #isMoving = false;

  /** @internal */
  constructor(world: World, slot: number, shape: Shape, options: ColliderOptions) {
    if (!(shape instanceof Shape)) throw wrongType("shape", shape, "a Shape");
    checkOptions("options", options, OPTIONS);
    const { id, position = ORIGIN, rotation = NO_ROTATION, layers = 1, sensor = false, surface } = options;
    checkVector("position", position);
    checkRotation("rotation", rotation);
    checkBoolean("sensor", sensor);
    if (surface !== undefined) writeSurface(surface);
    this.#layers = toBits("layers", layers);
    this.#position.copy(position);
    this.#rotation.copy(rotation);
    this.userData = options.userData;
    this.shape = shape;
    this.sensor = sensor;
    this.slot = slot;
    this.serial = world.registry.addedCount;
    this.id = id;
    this.key = world.registry.keyFor(id, shape, position);
    this.matters = id !== undefined;
    this.world = world;
    rewind();
    writePose(this.#position, this.#rotation);
    expect(world.raw.add(slot, shape.raw, shape.isEmpty ? 0 : this.#layers, sensor));
    if (surface !== undefined) this.surface = surface;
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
    this.#owner();
    this.matters ||= bits !== this.#layers;
    this.#layers = bits;
    this.#sendLayers();
  }

  /** What it is to characters. Assign a whole new one to change it. */
  get surface(): Readonly<Surface> {
    return this.#surface;
  }

  set surface(surface: Surface) {
    const copy = writeSurface(surface);
    expect(this.#owner().raw.set_surface(this.slot));
    this.#surface = copy;
  }

  /** Hides or shows it, and leaves its `layers` to the game. Gives whether that is a change. @internal */
  enable(isEnabled: boolean): boolean {
    if (isEnabled === this.#isEnabled) return false;
    this.#isEnabled = isEnabled;
    this.#sendLayers();
    return true;
  }

  /** @internal */
  get isEnabled(): boolean {
    return this.#isEnabled;
  }

  /** Whether it moved as a platform in the last tick. @internal */
  get isMoving(): boolean {
    return this.#isMoving;
  }

  /** Whether anything can meet it. @internal */
  get isActive(): boolean {
    return this.#isEnabled && !this.shape.isEmpty && this.#layers !== 0;
  }

  /** Follows the module's own shift, in 32-bit floats. @internal */
  shift(origin: Vector): void {
    for (const position of [this.#position, this.#nextPosition]) {
      for (const axis of ["x", "y", "z"] as const) {
        position[axis] = Math.fround(Math.fround(position[axis]) - Math.fround(origin[axis]));
      }
    }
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
    if (!this.#hasNextPose && !this.#hadNextPose) return;
    rewind();
    writePose(this.#nextPosition, this.#nextRotation);
    writeNumber("dt", dt);
    expect(this.#owner().raw.place(this.slot));
    // A followed mesh is given its pose in each tick, also while it is parked.
    const hasMoved = !this.isAt(this.#nextPosition, this.#nextRotation);
    this.#isMoving = hasMoved && dt > 0;
    this.matters ||= hasMoved;
    this.#position.copy(this.#nextPosition);
    this.#rotation.copy(this.#nextRotation);
    this.#hadNextPose = this.#hasNextPose;
    this.#hasNextPose = false;
  }

  /** Whether it has this pose, in the module's 32-bit floats. @internal */
  isAt(position: Vector, rotation: Quaternion): boolean {
    return (
      isSame(position, this.#position) &&
      isSame(rotation, this.#rotation) &&
      Math.fround(rotation.w) === Math.fround(this.#rotation.w)
    );
  }

  #sendLayers(): void {
    expect(this.#owner().raw.set_layers(this.slot, this.isActive ? this.#layers : 0));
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

function isSame(a: Vector, b: Vector): boolean {
  return (
    Math.fround(a.x) === Math.fround(b.x) &&
    Math.fround(a.y) === Math.fround(b.y) &&
    Math.fround(a.z) === Math.fround(b.z)
  );
}
