import { checkNotNegative, checkOptions, outOfRange, wrongType } from "./check.js";
import type { Collider } from "./collider.js";
import type { Crowd } from "./crowd.js";
import { expect, readFlag, readInteger, readVector, rewind, writeNumber, writeVector } from "./exchange.js";
import { type Input, writeInput } from "./input.js";
import { Report } from "./report.js";
import {
  type Contact,
  type DebugLine,
  type GroundBelow,
  type Hit,
  HitRecord,
  readSweep,
  type SensorEvent,
  type Sweep,
} from "./results.js";
import {
  type CharacterOptions,
  defaultSettings,
  mergeSettings,
  SETTING_NAMES,
  type Settings,
  writeSettings,
} from "./settings.js";
import { ORIGIN, type Quaternion, Vec3, type Vector } from "./vector.js";
import { RawCharacter } from "./wasm/raw.js";
import { World } from "./world.js";

/** The part of a character that stays in place when its height changes. */
export type Anchor = "feet" | "center" | "head";

const ANCHORS: readonly Anchor[] = ["feet", "center", "head"];
const OPTIONS = ["position", "radius", "height", ...SETTING_NAMES];

/** A saved character is under 200 bytes. Anything far longer is refused before it is copied. */
const MAX_SAVED_BYTES = 4096;

/**
 * A capsule that walks: it knows slopes, stairs, ledges and platforms, and never enters a wall.
 *
 * Its vectors, contacts and lines are updated in place, so that a step makes no garbage. Copy what you
 * want to keep, and do not write to them. The answers of its queries are new objects.
 *
 * The world does not hold on to it, so there is nothing to remove. Characters meet each other only in a
 * {@link Crowd}.
 */
export class Character {
  /** The world that it walks in. */
  readonly world: World;
  /** The distance from its axis to its surface. */
  readonly radius: number;
  /** @internal */
  readonly raw: RawCharacter;
  /** @internal */
  readonly report = new Report();
  /** @internal */
  crowd: Crowd | null = null;

  readonly #spawnHeight: number;
  #settings: Readonly<Settings>;

  /** A character at rest. It finds its ground, or its way out of a wall, in its first step. */
  constructor(world: World, options: CharacterOptions = {}) {
    if (!(world instanceof World)) throw wrongType("world", world, "a World");
    checkOptions("options", options, OPTIONS);
    const { position = ORIGIN, radius = 0.4, height = 1.8 } = options;
    this.world = world;
    this.radius = radius;
    this.#spawnHeight = height;
    this.#settings = mergeSettings(defaultSettings(), options);
    writeSettings(radius, height, this.#settings);
    writeVector("position", position);
    this.raw = expect(RawCharacter.spawn());
    this.report.readState();
  }

  /** Its feet: the capsule's lowest point. */
  get position(): Vector {
    return this.report.position;
  }

  /** The velocity that walls and the ground have left it. In a walk it is level, and without a platform's. */
  get velocity(): Vector {
    return this.report.velocity;
  }

  /** The velocity of the platform that it stands on, or what it has kept of that in the air. */
  get platformVelocity(): Vector {
    return this.report.platformVelocity;
  }

  /** The direction from its feet to its head. */
  get up(): Vector {
    return this.report.up;
  }

  /** From tip to tip. {@link resize} changes it. */
  get height(): number {
    return this.report.height;
  }

  /** Whether it stands on walkable ground. */
  get grounded(): boolean {
    return this.report.grounded;
  }

  /** What it stands on, or the steep slope that it leans on if it is not grounded. Null in the air. */
  get ground(): Contact | null {
    return this.report.ground;
  }

  /** Whether the last step began a jump. */
  get jumped(): boolean {
    return this.report.jumped;
  }

  /** Whether the last step brought it to the ground. */
  get landed(): boolean {
    return this.report.landed;
  }

  /** Whether the last step took it off the ground. */
  get leftGround(): boolean {
    return this.report.leftGround;
  }

  /** Whether a ceiling ended its rise in the last step. */
  get hitCeiling(): boolean {
    return this.report.hitCeiling;
  }

  /** If it has {@link landed}, the speed at which it met the ground, for fall damage. Else 0. */
  get impactSpeed(): number {
    return this.report.impactSpeed;
  }

  /** The height that the last step gained or lost on stairs. Take it off a camera offset that decays. */
  get stepHeight(): number {
    return this.report.stepHeight;
  }

  /** How its platform turned in the last step. Apply it to the character's facing. */
  get turn(): Quaternion {
    return this.report.turn;
  }

  /** Whether it is inside something and found no way out, as under a crusher. */
  get stuck(): boolean {
    return this.report.stuck;
  }

  /** What pushed it in the last step, or what it is {@link stuck} in. The distance is how deep that was. */
  get pushedBy(): Hit | null {
    return this.report.pushedBy;
  }

  /** The surfaces that blocked or lifted it in the last step, in order; eight at most. */
  get contacts(): readonly Contact[] {
    return this.report.contacts;
  }

  /** The sensors that it is in, in the order entered. */
  get sensors(): readonly Collider[] {
    return this.report.sensors;
  }

  /** The sensors that the last step entered and left, in order. Passing right through one gives both. */
  get sensorEvents(): readonly SensorEvent[] {
    return this.report.sensorEvents;
  }

  /** The last step's lines, if the setting `debugLines` is on; 16 at most. They leave out a crowd's pushes. */
  get debugLines(): readonly DebugLine[] {
    return this.report.debugLines;
  }

  /** All its settings. Change them with {@link configure}. */
  get settings(): Readonly<Settings> {
    return this.#settings;
  }

  /** Moves it through one tick of `dt` seconds. Move the world's platforms first. */
  step(input: Input, dt: number): void {
    writeInput(input, dt);
    this.raw.command();
    expect(this.raw.step(this.world.raw));
    this.report.readStep(this.world, this.raw);
    this.crowd?.markMoved();
  }

  /** Changes the given settings, and keeps the rest. */
  configure(changes: Partial<Settings>): void {
    checkOptions("settings", changes, SETTING_NAMES);
    const settings = mergeSettings(this.#settings, changes);
    writeSettings(this.radius, this.#spawnHeight, settings);
    expect(this.raw.configure());
    this.#settings = settings;
  }

  /** Puts its feet at `position`, at rest and off the ground, as for a respawn. */
  teleport(position: Vector): void {
    rewind();
    writeVector("position", position);
    this.#readChange(this.raw.teleport());
    this.report.forgetStep();
  }

  /** Puts its feet at `position` and keeps its velocity and ground, as for a server's correction. */
  setPosition(position: Vector): void {
    rewind();
    writeVector("position", position);
    this.#readChange(this.raw.set_position());
  }

  /** Sets its velocity, as a spring does. The motor goes on from there. */
  setVelocity(velocity: Vector): void {
    rewind();
    writeVector("velocity", velocity);
    this.#readChange(this.raw.set_velocity());
  }

  /** Throws it at `velocity` in the next step. For `seconds` it has no friction, and ignores its controls. */
  knockBack(velocity: Vector, seconds: number): void {
    checkNotNegative("seconds", seconds);
    rewind();
    writeVector("velocity", velocity);
    writeNumber("seconds", seconds);
    this.#readChange(this.raw.knock_back());
  }

  /**
   * Changes its height, to crouch or stand up. `"head"` in the air is a crouch jump.
   *
   * @returns False if there is no room. Nothing has changed then.
   */
  resize(height: number, anchor: Anchor = "feet"): boolean {
    if (!ANCHORS.includes(anchor)) throw outOfRange("anchor", anchor, '"feet", "center" or "head"');
    rewind();
    writeNumber("height", height);
    this.#readChange(this.raw.resize(this.world.raw, ANCHORS.indexOf(anchor)));
    return readFlag();
  }

  /** The first thing under its foot within `maxDistance`, or null. */
  groundBelow(maxDistance: number): GroundBelow | null {
    rewind();
    writeNumber("maxDistance", maxDistance);
    expect(this.raw.ground_below(this.world.raw));
    return readFlag() ? { ...new HitRecord().read(this.world), walkable: readFlag() } : null;
  }

  /** The surfaces within `margin` of it, nearest first; 16 at most. Each distance is the gap. */
  touching(margin: number): Hit[] {
    rewind();
    writeNumber("margin", margin);
    expect(this.raw.touching(this.world.raw));
    return Array.from({ length: readInteger() }, () => new HitRecord().read(this.world));
  }

  /** Whether it would be clear with its feet at `position`, at its own height or another. */
  fits(position: Vector, height: number = this.height): boolean {
    rewind();
    writeVector("position", position);
    writeNumber("height", height);
    expect(this.raw.fits(this.world.raw));
    return readFlag();
  }

  /** The nearest clear place for its feet within `maxDistance` of `position`, or null. It may be behind a wall. */
  nearestFit(position: Vector, maxDistance: number): Vector | null {
    rewind();
    writeVector("position", position);
    writeNumber("maxDistance", maxDistance);
    expect(this.raw.nearest_fit(this.world.raw));
    return readFlag() ? readVector(new Vec3()) : null;
  }

  /** Where it would stop if its feet went straight from `position` by `displacement`. */
  sweep(position: Vector, displacement: Vector): Sweep {
    rewind();
    writeVector("position", position);
    writeVector("displacement", displacement);
    expect(this.raw.sweep(this.world.raw));
    return readSweep(this.world);
  }

  /**
   * All that it remembers between ticks, but not its settings. These are the bytes that Rust's postcard
   * writes for `(CharacterState, MotorState)`, so a native server can send and read them.
   */
  save(): Uint8Array {
    return expect(this.raw.save());
  }

  /**
   * Takes up a saved state. With the same settings, world and inputs, it then gives the same bits.
   * Restore the world first: it finds its `ground` and `sensors` there, and reports no events.
   */
  restore(bytes: Uint8Array): void {
    if (!(bytes instanceof Uint8Array)) throw wrongType("bytes", bytes, "a Uint8Array");
    expect(this.raw.restore(this.world.raw, bytes.subarray(0, MAX_SAVED_BYTES)));
    this.report.readRestored(this.world, this.raw);
    this.crowd?.markMoved();
  }

  #readChange(hasWorked: boolean): void {
    expect(hasWorked);
    this.report.readState();
    this.crowd?.markMoved();
  }
}
