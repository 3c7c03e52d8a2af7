// Checks of what the game passes in. Each error names the value at fault.

import type { Quaternion, Vector } from "./vector.js";

/** The largest magnitude of any number. Products of three such lengths still fit a 32-bit float. */
export const MAX_NUMBER = 1e9;

/** How far a rotation's squared length may be from 1. The Rust world allows a little more. */
const ROTATION_DRIFT = 0.009;

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function wrongType(name: string, value: unknown, expected: string): TypeError {
  return new TypeError(`${name} is ${describe(value)}, but must be ${expected}`);
}

export function outOfRange(name: string, value: unknown, expected: string): RangeError {
  return new RangeError(`${name} is ${describe(value)}, but must be ${expected}`);
}

export function isNumber(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) <= MAX_NUMBER;
}

export function badNumber(name: string, value: unknown): Error {
  if (typeof value !== "number") return wrongType(name, value, "a number");
  return outOfRange(name, value, Number.isFinite(value) ? `within ±${MAX_NUMBER}` : "finite");
}

export function checkNumber(name: string, value: number): void {
  if (!isNumber(value)) throw badNumber(name, value);
}

export function checkNotNegative(name: string, value: number): void {
  checkNumber(name, value);
  if (value < 0) throw outOfRange(name, value, "0 or more");
}

export function checkPositive(name: string, value: number): void {
  checkNumber(name, value);
  if (!(Math.fround(value) > 0)) throw outOfRange(name, value, "above 0");
}

export function checkInteger(name: string, value: number, min: number, max: number): void {
  if (typeof value !== "number") throw wrongType(name, value, "a number");
  if (!Number.isInteger(value) || value < min || value > max) {
    throw outOfRange(name, value, `a whole number from ${min} to ${max}`);
  }
}

/** Gives a set of 32 layers without a sign, since `~1` and `1 << 31` are negative. */
export function toBits(name: string, value: number): number {
  checkInteger(name, value, -(2 ** 31), 2 ** 32 - 1);
  return value >>> 0;
}

export function checkBoolean(name: string, value: boolean): void {
  if (typeof value !== "boolean") throw wrongType(name, value, "true or false");
}

/** The index of `value` among `choices`. */
export function choose(name: string, value: string, choices: readonly string[]): number {
  const index = choices.indexOf(value);
  if (index < 0) throw outOfRange(name, value, `one of ${choices.map(describe).join(", ")}`);
  return index;
}

/** `instanceof` would refuse the bytes of another realm, such as a frame's or a test runner's. */
export function checkBytes(bytes: Uint8Array): void {
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1)
    throw wrongType("bytes", bytes, "a Uint8Array");
}

// These two run in every tick. A field that went through `?.` or into a call would be boxed, which is garbage.

export function checkVector(name: string, value: Vector): void {
  if (value) {
    const { x, y, z } = value;
    const areNumbers = typeof x === "number" && typeof y === "number" && typeof z === "number";
    if (areNumbers && Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) <= MAX_NUMBER) return;
  }
  throw badFields(name, value, "xyz");
}

export function checkRotation(name: string, value: Quaternion): void {
  if (value) {
    const { x, y, z, w } = value;
    if (typeof x === "number" && typeof y === "number" && typeof z === "number" && typeof w === "number") {
      if (Math.abs(x * x + y * y + z * z + w * w - 1) <= ROTATION_DRIFT) return;
      if ([x, y, z, w].every(isNumber))
        throw outOfRange(`the length of ${name}`, Math.hypot(x, y, z, w), "1");
    }
  }
  throw badFields(name, value, "xyzw");
}

function badFields(name: string, value: unknown, letters: string): Error {
  const fields = [...letters];
  if (!isRecord(value)) return wrongType(name, value, `an object { ${fields.join(", ")} }`);
  const field = fields.find((it) => !isNumber(value[it])) ?? "x";
  return badNumber(`${name}.${field}`, value[field]);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Refuses a misspelt option, which would else do nothing without a word. */
export function checkOptions(name: string, options: object, known: readonly string[]): void {
  if (!isRecord(options)) throw wrongType(name, options, "an object");
  for (const key in options) {
    if (!known.includes(key))
      throw new TypeError(`${name} has no ${describe(key)}: it takes ${known.join(", ")}`);
  }
}
