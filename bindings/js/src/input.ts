import { checkBoolean, isRecord, wrongType } from "./check.js";
import { rewind, writeFlag, writeNumber, writeVector } from "./exchange.js";
import type { Vector } from "./vector.js";

/** A player's controls, which the motor turns into speed, jumps and falls. `{}` is an idle character. */
export interface Controls {
  /** Where to go, in world space. Its level part counts, and a length of 1 or more is full speed. */
  stick?: Vector;
  /** Whether the button is down. Each press is one jump, and holding it jumps higher. */
  jump?: boolean;
  /** Slides with its momentum, as on skis, in place of walking. The stick steers. */
  slide?: boolean;
  /** Scales acceleration and friction on the ground. Default 1; ice is about 0.1. */
  grip?: number;
  /** Turns the character to stand along this direction. It stays so. */
  up?: Vector;
  velocity?: undefined;
}

/** A velocity of your own in place of the motor's, for ladders, root motion or your own gravity. */
export interface VelocityInput {
  /** No gravity is added. Upward motion leaves the ground. */
  velocity: Vector;
  /** Turns the character to stand along this direction. It stays so. */
  up?: Vector;
}

/** What a character does in one step. */
export type Input = Controls | VelocityInput;

/** Other fields are let through, since an input is often a record from the network. @internal */
export function writeInput(input: Input, dt: number): void {
  if (typeof input !== "object" || input === null || "x" in input || "length" in input) throw badInput(input);
  const { stick, jump = false, slide = false, grip, up } = input as Controls;
  const { velocity } = input;
  checkBoolean("jump", jump);
  checkBoolean("slide", slide);
  if (velocity !== undefined && (stick !== undefined || jump || slide)) {
    throw new TypeError("input has a velocity, so it must have no stick, jump or slide");
  }
  rewind();
  writeOptionalVector("velocity", velocity);
  writeOptionalVector("stick", stick);
  writeFlag(jump);
  writeFlag(slide);
  if (writeFlag(grip !== undefined)) writeNumber("grip", grip as number);
  writeOptionalVector("up", up);
  writeNumber("dt", dt);
}

function writeOptionalVector(name: string, value: Vector | undefined): void {
  if (writeFlag(value !== undefined)) writeVector(name, value as Vector);
}

function badInput(input: unknown): TypeError {
  const expected = "{ stick, jump } or { velocity }";
  if (isRecord(input) && "x" in input) return new TypeError(`input is a vector, but must be ${expected}`);
  return wrongType("input", input, expected);
}
