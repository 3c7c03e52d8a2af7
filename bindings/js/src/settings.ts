import { checkBoolean, checkInteger, checkVector, toBits, wrongType } from "./check.js";
import {
  advance,
  numbers,
  readFlag,
  readShort,
  rewind,
  writeFlag,
  writeNumber,
  writeOptional,
  writeVector,
} from "./exchange.js";
import type { Vector } from "./vector.js";
import { write_defaults } from "./wasm/raw.js";

/** What {@link Character.configure} can change on any tick. The defaults suit a lively person. */
export interface Settings {
  /** The steepest slope to stand on, in radians and under a right angle. Default 45°. */
  maxSlope: number;
  /** The highest step to climb. Default 0.3. */
  maxStep: number;
  /** The deepest drop that it follows without leaving the ground. Default 0.3. */
  snap: number;
  /** It does not walk off a drop higher than this, but may jump off. Default null, for any drop. */
  maxDrop: number | null;
  /** How far its axis may be past a ledge while it stands there. Default null, for the foot's own reach. */
  maxPerch: number | null;
  /** A flight gets onto a ledge that is up to this far above its feet. Default 0. */
  maxLip: number;
  /** The coefficient of friction on slopes that are too steep to stand on. Default 0. */
  steepFriction: number;
  /** Stands level on an edge until its whole width is past it. Default false. */
  flatFoot: boolean;
  /** Measures its speed along a slope, and not along the level. Default false. */
  constantGroundSpeed: boolean;
  /** For top-down games: it keeps its height, and needs no floor. Default false. */
  planar: boolean;
  /** Keeps a platform's velocity from leaving it until it lands. Default true. */
  inheritPlatformVelocity: boolean;
  /** In the air over the platform that it has left, it brakes and turns with that. Default false. */
  stayWithPlatform: boolean;

  /** The level speed at full stick. Default 6. */
  speed: number;
  /** Scales `speed` up a slope of 45°, and in proportion on a lesser gradient. Default 1. */
  uphillSpeedScale: number;
  /** The same, down a slope. Default 1. */
  downhillSpeedScale: number;
  /** Scales `speed` on the ground while it is under `crouchHeight`. Default 1. */
  crouchSpeedScale: number;
  /** It is crouched while it is less tall than this. Default 1.5. */
  crouchHeight: number;
  /** How fast it reaches the stick's velocity on the ground. Default 50. */
  acceleration: number;
  /** How fast it stops on the ground with the stick at rest. Default 40. */
  friction: number;
  /** The same as `acceleration`, in the air. Default 20. */
  airAcceleration: number;
  /** The same as `friction`, in the air. Default 4. */
  airFriction: number;
  /** How fast a flight gains speed while the stick turns it from the side. Default 0. */
  airStrafe: number;
  /** How hard the stick steers a slide. Default 8. */
  slideAcceleration: number;
  /** The pull against up; 0 or more. Default 25. */
  gravity: number;
  /** Scales `gravity` on the way down. Default 1. */
  fallGravityScale: number;
  /** Gravity does not speed a fall up past this. Default 50. */
  maxFallSpeed: number;
  /** The height of a jump while the button is held. Default 1.2. */
  jumpHeight: number;
  /** The height of a jump at the shortest press. Default 0.4. */
  minJumpHeight: number;
  /** The share of a walk's rise up a slope that a jump adds to its own. Default 0. */
  slopeJumpShare: number;
  /** How often it can jump again before it lands. Default 0. */
  airJumps: number;
  /** How long after walking off the ground it can still jump. Default 0.1. */
  coyoteTime: number;
  /** How long an early press waits for the ground. Default 0.12. */
  jumpBuffer: number;

  /** The speed of a flight at full stick. Default 8. */
  flySpeed: number;
  /** Default 30. */
  flyAcceleration: number;
  /** How fast a flight drifts up while the stick is level. Default 0. */
  flyDrift: number;
  /** The same three for a swim. Default 3. */
  swimSpeed: number;
  /** Default 20. */
  swimAcceleration: number;
  /** Negative to sink. Default 0.6. */
  swimDrift: number;

  /** Multiplies its size and every length and speed here. It grows only when there is room. Default 1. */
  scale: number;
  /** Up to three directions along which it cannot move, such as Z in a side-scroller. Default: none. */
  lockedAxes: readonly Vector[];
  /** The layers that it meets, one for each bit. Default: all. */
  mask: number;
  /** Whether it reports the sensors that it crosses. Default true. */
  detectsSensors: boolean;

  /** Its teams in a {@link Crowd}, one for each bit. Default 1. */
  team: number;
  /** Two members pass through each other unless each has a team of the other here. Default: all. */
  collidesWith: number;
  /** Two that collide push each other aside if each has a team of the other here, and else block. Default: all. */
  yieldsTo: number;
  /** No member and no dynamic body pushes it. Default false. */
  immovable: boolean;
  /** Other members can stand on its head, and ride along. Default false. */
  canBeStoodOn: boolean;
  /** In kilograms, toward dynamic bodies and the members that it yields to. Default 70. */
  mass: number;
  /** The most force with which it pushes dynamic bodies, in newtons. Default 500. */
  pushForce: number;
  /** Whether it presses down the dynamic body that it stands on. Default false. */
  hasWeight: boolean;

  /** Each step rounds its state to what {@link Character.pack} keeps, so replays from that are exact. Default false. */
  roundsState: boolean;
  /** Fills {@link Character.debugLines}. Default false. */
  debugLines: boolean;
}

/** A new character's place, size and settings. */
export interface CharacterOptions extends Partial<Settings> {
  /** Where its feet are. Default: the origin. */
  position?: Vector;
  /** Default 0.4. */
  radius?: number;
  /** From tip to tip. Default 1.8. */
  height?: number;
  /** Anything that you want to find on the character again. */
  userData?: unknown;
}

// These lists are in the order of `rust/wasm/src/settings.rs`.
const NUMBERS = [
  "maxSlope",
  "maxStep",
  "snap",
  "maxLip",
  "steepFriction",
  "speed",
  "acceleration",
  "friction",
  "airAcceleration",
  "airFriction",
  "slideAcceleration",
  "gravity",
  "maxFallSpeed",
  "jumpHeight",
  "minJumpHeight",
  "coyoteTime",
  "jumpBuffer",
  "uphillSpeedScale",
  "downhillSpeedScale",
  "crouchSpeedScale",
  "crouchHeight",
  "airStrafe",
  "fallGravityScale",
  "slopeJumpShare",
  "flySpeed",
  "flyAcceleration",
  "flyDrift",
  "swimSpeed",
  "swimAcceleration",
  "swimDrift",
  "scale",
  "mass",
  "pushForce",
] as const;
const FLAGS = [
  "flatFoot",
  "constantGroundSpeed",
  "planar",
  "inheritPlatformVelocity",
  "stayWithPlatform",
  "detectsSensors",
  "immovable",
  "canBeStoodOn",
  "hasWeight",
  "roundsState",
] as const;
const BITS = ["mask", "team", "collidesWith", "yieldsTo"] as const;

/** @internal */
export const SETTING_NAMES: readonly (keyof Settings)[] = [
  ...NUMBERS,
  ...FLAGS,
  ...BITS,
  "maxDrop",
  "maxPerch",
  "lockedAxes",
  "airJumps",
  "debugLines",
];

const ALL = 0xffffffff;

let defaults: Settings | undefined;

/** @internal */
export function defaultSettings(): Settings {
  if (!defaults) {
    rewind();
    write_defaults();
    const entries = [
      ...NUMBERS.map((name) => [name, readShort()]),
      ...FLAGS.map((name) => [name, readFlag()]),
      ...BITS.map((name) => [name, name === "team" ? 1 : ALL]),
    ];
    const rest = { maxDrop: null, maxPerch: null, lockedAxes: [], airJumps: 0, debugLines: false };
    defaults = { ...Object.fromEntries(entries), ...rest };
  }
  return defaults as Settings;
}

/** `settings` with those of `changes` that are not undefined. @internal */
export function mergeSettings(settings: Settings, changes: Partial<Settings>): Readonly<Settings> {
  const pick = (name: keyof Settings): unknown => (changes[name] === undefined ? settings : changes)[name];
  return Object.freeze({
    ...settings,
    ...Object.fromEntries(SETTING_NAMES.map((name) => [name, pick(name)])),
    lockedAxes: copyAxes(pick("lockedAxes") as Vector[]),
  });
}

function copyAxes(axes: readonly Vector[]): readonly Vector[] {
  if (!Array.isArray(axes)) throw wrongType("lockedAxes", axes, "an array of vectors");
  checkInteger("lockedAxes.length", axes.length, 0, 3);
  for (const axis of axes) checkVector("a locked axis", axis);
  return Object.freeze(axes.map(({ x, y, z }) => Object.freeze({ x, y, z })));
}

/** One that is alone yields to nobody, which spares it the crowd's solver. @internal */
export function writeSettings(radius: number, height: number, settings: Settings, isAlone: boolean): void {
  rewind();
  writeNumber("radius", radius);
  writeNumber("height", height);
  for (const name of NUMBERS) writeNumber(name, settings[name]);
  for (const name of [...FLAGS, "debugLines"] as const) checkBoolean(name, settings[name]);
  for (const name of FLAGS) writeFlag(settings[name]);
  writeOptional("maxDrop", settings.maxDrop, writeNumber);
  writeOptional("maxPerch", settings.maxPerch, writeNumber);
  for (const index of [0, 1, 2]) writeOptional("a locked axis", settings.lockedAxes[index], writeVector);
  checkInteger("airJumps", settings.airJumps, 0, 255);
  writeNumber("airJumps", settings.airJumps);
  for (const name of BITS) {
    const bits = toBits(name, settings[name]);
    numbers[advance(1)] = isAlone && name === "yieldsTo" ? 0 : bits;
  }
}
