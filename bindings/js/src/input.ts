import { checkBoolean, checkNotNegative, checkOptions, choose, isRecord, wrongType } from "./check.js";
import { rewind, writeFlag, writeNumber, writeVector } from "./exchange.js";
import { ORIGIN, type Vector } from "./vector.js";

/** The part of a character that stays in place when its height changes. */
export type Anchor = "feet" | "center" | "head";

/**
 * How a character moves. A flight and a swim go in any direction, and still land and ride platforms.
 * `"free"` knows no ground or platforms, for drones, and `"classic"` is that with the original algorithm's slip.
 */
export type Mode = "walk" | "fly" | "swim" | "free" | "classic";

/** What either kind of {@link Input} may have. Each holds for one step. */
interface Options {
  /** Default `"walk"`. */
  mode?: Mode;
  /** The height of the water's surface, at which a swimmer floats. Default: there is none. */
  waterLevel?: number;
  /** The height to have, as for a crouch. Without it, the character grows back once there is room. */
  height?: number;
  /** The same for its radius. */
  radius?: number;
  /** What stays in place when it shrinks or grows back in the air. `"head"` is a crouch jump. Default `"feet"`. */
  anchor?: Anchor;
  /** A move on top of all else, which leaves the velocity alone, as for a VR headset. */
  nudge?: Vector;
  /** Falls through the one-way platform that it stands on. */
  dropThrough?: boolean;
  /** Whether it follows ground that falls away. Without that, a crest launches it. Default true. */
  snap?: boolean;
  /** Turns the character to stand along this direction. It stays so. */
  up?: Vector;
}

/** A player's controls, which the motor turns into speed, jumps and falls. `{}` is an idle character. */
export interface Controls extends Options {
  /** Where to go, in world space. A walk takes its level part, and a length of 1 or more is full speed. */
  stick?: Vector;
  /** In the stick's place: a velocity to have at once, as from a path finder. Gravity and jumps stay. */
  walkVelocity?: Vector;
  /** In the stick's place: this step's displacement, as from an animation. Gravity and jumps stay. */
  rootMotion?: Vector;
  /** Whether the button is down. Each press is one jump, and holding it jumps higher. */
  jump?: boolean;
  /** Slides with its momentum, as on skis, in place of walking. The stick steers. */
  slide?: boolean;
  /** Scales acceleration and friction on the ground, on top of the surface's own. Default 1. */
  grip?: number;
  velocity?: undefined;
}

/** A velocity of your own in place of the motor's, for ladders or your own gravity. */
export interface VelocityInput extends Options {
  /** No gravity is added. Upward motion leaves the ground. */
  velocity: Vector;
}

/** What a character does in one step. */
export type Input = Controls | VelocityInput;

// Both are in the order of `rust/wasm/src/settings.rs`.
/** @internal */
export const ANCHORS: readonly Anchor[] = ["feet", "center", "head"];
const MODES: readonly Mode[] = ["walk", "fly", "swim", "free", "classic"];

const FIELDS = (
  "stick jump velocity slide walkVelocity rootMotion grip mode waterLevel " +
  "height radius anchor nudge dropThrough snap up"
).split(" ");

/** @internal */
export function writeInput(input: Input, dt: number): void {
  if (typeof input !== "object" || input === null || "x" in input || "length" in input) throw badInput(input);
  for (const key in input) {
    if (key !== "stick" && key !== "jump" && key !== "velocity" && !FIELDS.includes(key)) {
      checkOptions("input", input, FIELDS);
    }
  }
  const controls = input as Controls;
  const { jump = false, slide = false } = controls;
  checkBoolean("jump", jump);
  checkBoolean("slide", slide);
  rewind();
  writeNumber("dt", dt);
  writeDrive(controls, input.velocity, jump || slide);
  writeFlag(jump);
  writeFlag(slide);
  if (writeFlag(hasOptions(controls))) writeOptions(controls);
}

function writeDrive(controls: Controls, velocity: Vector | undefined, hasButton: boolean): void {
  const { stick, walkVelocity, rootMotion } = controls;
  const count =
    Number(stick !== undefined) + Number(walkVelocity !== undefined) + Number(rootMotion !== undefined);
  if (velocity !== undefined) {
    if (count > 0 || hasButton) {
      throw new TypeError("input has a velocity, so it must have no stick, jump or slide");
    }
    writeMotion(3, "velocity", velocity);
  } else if (count > 1) throw new TypeError("input must have only one of stick, walkVelocity and rootMotion");
  else if (rootMotion !== undefined) writeMotion(2, "rootMotion", rootMotion);
  else if (walkVelocity !== undefined) writeMotion(1, "walkVelocity", walkVelocity);
  else writeMotion(0, "stick", stick === undefined ? ORIGIN : stick);
}

function writeMotion(drive: number, name: string, vector: Vector): void {
  writeNumber("drive", drive);
  writeVector(name, vector);
}

function hasOptions(it: Controls): boolean {
  return (
    it.height !== undefined ||
    it.grip !== undefined ||
    it.anchor !== undefined ||
    it.mode !== undefined ||
    it.waterLevel !== undefined ||
    it.up !== undefined ||
    it.radius !== undefined ||
    it.nudge !== undefined ||
    it.dropThrough !== undefined ||
    it.snap !== undefined
  );
}

function writeOptions(controls: Controls): void {
  const { dropThrough = false, snap = true, grip = 1, nudge = ORIGIN, up } = controls;
  checkBoolean("dropThrough", dropThrough);
  checkBoolean("snap", snap);
  checkNotNegative("grip", grip);
  writeFlag(dropThrough);
  writeFlag(snap);
  writeNumber("grip", grip);
  writeVector("nudge", nudge);
  writeNumber("anchor", choose("anchor", controls.anchor ?? "feet", ANCHORS));
  writeNumber("mode", choose("mode", controls.mode ?? "walk", MODES));
  if (writeFlag(controls.waterLevel !== undefined)) writeNumber("waterLevel", controls.waterLevel as number);
  if (writeFlag(up !== undefined)) writeVector("up", up as Vector);
  if (writeFlag(controls.height !== undefined)) writeNumber("height", controls.height as number);
  if (writeFlag(controls.radius !== undefined)) writeNumber("radius", controls.radius as number);
}

function badInput(input: unknown): TypeError {
  const expected = "{ stick, jump } or { velocity }";
  if (isRecord(input) && "x" in input) return new TypeError(`input is a vector, but must be ${expected}`);
  return wrongType("input", input, expected);
}
