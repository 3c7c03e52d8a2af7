import { checkBytes, checkNotNegative, checkOptions, choose, wrongType } from "./check.js";
import type { Collider } from "./collider.js";
import type { Crowd } from "./crowd.js";
import { expect, readFlag, readInteger, readVector, rewind, writeNumber, writeVector } from "./exchange.js";
import { Group } from "./group.js";
import { ANCHORS, type Anchor, type Input, writeInput } from "./input.js";
import { HitRecord, readSweep } from "./records.js";
import { Report } from "./report.js";
import type { Contact, DebugLine, GroundBelow, Hit, Obstacle, SensorEvent, Shove, Sweep } from "./results.js";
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

const OPTIONS = ["position", "radius", "height", "userData", ...SETTING_NAMES];

/** A saved character is under 400 bytes. Anything far longer is refused before it is copied. */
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
  /** Yours, to tell who a character is. */
  // biome-ignore lint/suspicious/noExplicitAny: only the game knows its type
  userData: any;
  /** @internal */
  readonly raw: RawCharacter;
  /** @internal */
  readonly report = new Report();
  /** @internal */
  crowd: Crowd | null = null;
  /** Its place in its crowd, or 0. @internal */
  index = 0;

  readonly #alone: Group;
  readonly #spawnRadius: number;
  readonly #spawnHeight: number;
  #settings: Readonly<Settings>;

  // Else `player.speed = 12` would make a field that nothing reads.
  static {
    for (const name of SETTING_NAMES.filter((it) => !(it in Character.prototype))) {
      Object.defineProperty(Character.prototype, name, {
        set() {
          throw new TypeError(`${name} is a setting: change it with configure({ ${name} })`);
        },
      });
    }
  }

  /** A character at rest. It finds its ground, or its way out of a wall, in its first step. */
  constructor(world: World, options: CharacterOptions = {}) {
    if (!(world instanceof World)) throw wrongType("world", world, "a World");
    checkOptions("options", options, OPTIONS);
    const { position = ORIGIN, radius = 0.4, height = 1.8 } = options;
    this.world = world;
    this.userData = options.userData;
    this.#spawnRadius = radius;
    this.#spawnHeight = height;
    this.#settings = mergeSettings(defaultSettings(), options);
    writeSettings(radius, height, this.#settings, true);
    writeVector("position", position);
    this.raw = expect(RawCharacter.spawn(this.#settings.debugLines));
    this.report.readState();
    this.#alone = new Group(world);
    this.#alone.members.push(this);
    this.#alone.raw.add(this.raw);
    world.enrol(this);
  }

  /** Its feet: the capsule's lowest point. */
  get position(): Vector {
    return this.report.position;
  }

  /** The velocity that walls and the ground have left it. In a walk it is level, and without a platform's. */
  get velocity(): Vector {
    return this.report.velocity;
  }

  /** How fast the last step really moved it over its ground, for animation. In a jam this is zero. */
  get actualVelocity(): Vector {
    return this.report.actualVelocity;
  }

  /** The same through the world, with what its platform adds. */
  get worldVelocity(): Vector {
    return this.report.worldVelocity;
  }

  /** The velocity of the platform that it stands on, or what it has kept of that in the air. */
  get platformVelocity(): Vector {
    return this.report.platformVelocity;
  }

  /** The direction from its feet to its head. */
  get up(): Vector {
    return this.report.up;
  }

  /** The distance from its axis to its surface, as it is now. */
  get radius(): number {
    return this.report.radius;
  }

  /** From tip to tip, as it is now. */
  get height(): number {
    return this.report.height;
  }

  /** Whether it stands on walkable ground. */
  get grounded(): boolean {
    return this.report.grounded;
  }

  /** What it stands on, or the steep slope that it leans on if it is not grounded. Null in the air. */
  get ground(): Contact | null {
    this.findGround();
    return this.report.ground;
  }

  /** The wall right beside it, whether or not it presses on that. */
  get wall(): Contact | null {
    return this.report.wall;
  }

  /** The edge of a drop that its axis is past. The normal points out over the drop, and the distance is how far. */
  get ledge(): Hit | null {
    return this.report.ledge;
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

  /** The part of that turn which is about its up, in radians. */
  get yaw(): number {
    return this.report.yaw;
  }

  /** Whether it is inside something and found no way out, as under a crusher. */
  get stuck(): boolean {
    return this.report.stuck;
  }

  /** What pushed it in the last step, or what it is {@link stuck} in. The distance is how deep that was. */
  get pushedBy(): Hit | null {
    return this.report.pushedBy;
  }

  /** The dynamic body that ran into it hardest in the last step, or rests on it. */
  get shove(): Shove | null {
    return this.report.shove;
  }

  /** What left it no room to grow in the last step. */
  get resizeBlocker(): Obstacle | null {
    return this.report.resizeBlocker;
  }

  /** Why its crowd's last step could not move it. */
  get error(): RangeError | null {
    return this.report.error;
  }

  /** The surfaces that blocked or lifted it in the last step, in order; eight at most. */
  get contacts(): readonly Contact[] {
    return this.report.contacts;
  }

  /** The sensors that it is in, in the order entered; 1,000 at most. */
  get sensors(): readonly Collider[] {
    return this.report.sensors;
  }

  /** The sensors that the last step entered and left, in order. Passing right through one gives both. */
  get sensorEvents(): readonly SensorEvent[] {
    return this.report.sensorEvents;
  }

  /** The last step's lines, if the setting `debugLines` is on; 16 at most. */
  get debugLines(): readonly DebugLine[] {
    return this.report.debugLines;
  }

  /** All its settings. Change them with {@link configure}. */
  get settings(): Readonly<Settings> {
    return this.#settings;
  }

  /**
   * Where to draw its feet, a share `alpha` of the way from the step before to the last. Stairs are smoothed
   * into a ramp, and a teleport is a cut. It writes to `target`, such as a mesh's `position`, and gives that back.
   */
  smoothedPosition<T extends { x: number; y: number; z: number }>(alpha: number, target: T): T {
    checkNotNegative("alpha", alpha);
    const { shownBefore: from, shownNow: to } = this.report;
    target.x = from.x + (to.x - from.x) * alpha;
    target.y = from.y + (to.y - from.y) * alpha;
    target.z = from.z + (to.z - from.z) * alpha;
    return target;
  }

  /** Moves it through one tick of `dt` seconds. Move the world's platforms first. */
  step(input: Input, dt: number): void {
    writeInput(input, dt);
    expect(this.#alone.raw.step_alone(this.world.raw));
    this.report.readStep(this.#alone);
    this.crowd?.markMoved();
    this.world.afterStep?.();
  }

  /** Changes the given settings, and keeps the rest. */
  configure(changes: Partial<Settings>): void {
    checkOptions("settings", changes, SETTING_NAMES);
    const settings = mergeSettings(this.#settings, changes);
    writeSettings(this.#spawnRadius, this.#spawnHeight, settings, !this.crowd);
    this.#readChange(this.raw.configure(settings.debugLines));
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
    this.findGround();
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
   * Gives it another height at once, which it keeps whenever its input has no `height`.
   *
   * @returns False if there is no room. Nothing has changed then.
   */
  resize(height: number, anchor: Anchor = "feet"): boolean {
    const [index, group] = [choose("anchor", anchor, ANCHORS), this.#prepare()];
    writeNumber("height", height);
    this.#readChange(group.raw.resize(this.world.raw, this.index, index));
    return readFlag();
  }

  /** The first thing under its foot within `maxDistance`, or null. */
  groundBelow(maxDistance: number): GroundBelow | null {
    const group = this.#prepare();
    writeNumber("maxDistance", maxDistance);
    expect(group.raw.ground_below(this.world.raw, this.index));
    return readFlag() ? { ...new HitRecord().read(group), walkable: readFlag() } : null;
  }

  /** The surfaces within `margin` of it, nearest first; 16 at most. Each distance is the gap. */
  touching(margin: number): Hit[] {
    const group = this.#prepare();
    writeNumber("margin", margin);
    expect(group.raw.touching(this.world.raw, this.index));
    return Array.from({ length: readInteger() }, () => new HitRecord().read(group));
  }

  /** Whether it would be clear with its feet at `position`, at its own height or another. */
  fits(position: Vector, height: number = this.height): boolean {
    const group = this.#prepare();
    writeVector("position", position);
    writeNumber("height", height);
    expect(group.raw.fits(this.world.raw, this.index));
    return readFlag();
  }

  /** The nearest clear place for its feet within `maxDistance` of `position`, or null. It may be behind a wall. */
  nearestFit(position: Vector, maxDistance: number): Vector | null {
    const group = this.#prepare();
    writeVector("position", position);
    writeNumber("maxDistance", maxDistance);
    expect(group.raw.nearest_fit(this.world.raw, this.index));
    return readFlag() ? readVector(new Vec3()) : null;
  }

  /** Where it would stop if its feet went straight from `position` by `displacement`. */
  sweep(position: Vector, displacement: Vector): Sweep {
    const group = this.#prepare();
    writeVector("position", position);
    writeVector("displacement", displacement);
    expect(group.raw.sweep(this.world.raw, this.index));
    return readSweep(group);
  }

  /**
   * All that it remembers between ticks, but not its settings. Rust's postcard reads and writes these bytes
   * as the controller's `State`, so a native server can send and read them.
   */
  save(): Uint8Array<ArrayBuffer> {
    return expect(this.raw.save()) as Uint8Array<ArrayBuffer>;
  }

  /**
   * Takes up a saved state. With the same settings, world and inputs, it then gives the same bits.
   * Restore the world first: it finds its `ground` and `sensors` there, and reports no events.
   * It also reads postcard's `(CharacterState, MotorState)`.
   */
  restore(bytes: Uint8Array): void {
    this.#takeUp(bytes, false);
  }

  /**
   * Its state for a network, as Rust's `State::pack` gives it: at most 48 bytes on the ground. With the
   * setting `roundsState` that loses nothing, except for a height from {@link resize}.
   */
  pack(): Uint8Array<ArrayBuffer> {
    return this.raw.pack() as Uint8Array<ArrayBuffer>;
  }

  /** Takes up a packed state, as {@link restore} does a saved one. */
  unpack(bytes: Uint8Array): void {
    this.#takeUp(bytes, true);
  }

  /** @internal */
  join(crowd: Crowd | null, index: number): void {
    this.crowd = crowd;
    this.index = index;
    this.configure({});
  }

  /** @internal */
  shift(origin: Vector): void {
    rewind();
    writeVector("origin", origin);
    this.#readChange(this.raw.shift_origin());
  }

  /** Fills in the `ground` of a restored state. @internal */
  findGround(): void {
    if (!this.report.isGroundUnknown) return;
    this.report.isGroundUnknown = false;
    this.report.ground = this.groundBelow(0);
  }

  #takeUp(bytes: Uint8Array, isPacked: boolean): void {
    checkBytes(bytes);
    this.#readChange(this.raw.restore(this.world.raw, bytes.subarray(0, MAX_SAVED_BYTES), isPacked));
    this.report.readSensors(this.world);
    this.report.forgetStep();
    this.report.isGroundUnknown = this.grounded;
    // A member may stand on one that is restored after it, so it looks as late as it can.
    if (this.crowd) this.world.hasRestoredMembers = true;
    else this.findGround();
  }

  /** The group that answers its queries, ready for their arguments. */
  #prepare(): Group {
    const group = this.crowd?.group ?? this.#alone;
    group.located();
    rewind();
    return group;
  }

  #readChange(hasWorked: boolean): void {
    expect(hasWorked);
    this.report.readState();
    this.crowd?.markMoved();
  }
}
