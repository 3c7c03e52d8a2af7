// Loads the WebAssembly module, and passes numbers to and from it through a row in its memory.
// `rust/wasm/src/exchange.rs` is the other side. Arguments and results would each be boxed.

import { checkNumber, checkVector } from "./check.js";
import type { Quat, Quaternion, Vec3, Vector } from "./vector.js";
import { MODULE } from "./wasm/module.js";
import instantiate, { exchange_address, exchange_length, take_error } from "./wasm/raw.js";

let loading: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;
let cursor = 0;

/** @internal */
export let numbers: Float64Array = new Float64Array(0);

/**
 * Compiles the WebAssembly module. Await it once in each page, worker or process, before all else.
 * The module is part of the script, so this fetches nothing and a bundler needs no set-up.
 */
export function init(): Promise<void> {
  loading ??= load();
  return loading;
}

async function load(): Promise<void> {
  const text = atob(MODULE);
  const packed = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  ({ memory } = await instantiate({ module_or_path: await new Response(unpacked).arrayBuffer() }));
}

/** Goes to the start of the row, to write arguments or to read results. @internal */
export function rewind(): void {
  // When the memory grows, views of it become empty.
  if (numbers.length === 0) {
    if (!memory) throw new Error("avoidance is not loaded yet: `await init()` first");
    numbers = new Float64Array(memory.buffer, exchange_address(), exchange_length());
  }
  cursor = 0;
}

/** Throws the error of a call that failed. After one that worked, goes to its results. @internal */
export function expect<T>(result: T | false | undefined): T {
  if (result === false || result === undefined) throw lastError();
  rewind();
  return result;
}

/** The error of a call that failed, with Rust's names of settings spelt as they are here. @internal */
export function lastError(): RangeError {
  return new RangeError(take_error().replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase()));
}

/** The index of the next `count` numbers. @internal */
export function advance(count: number): number {
  cursor += count;
  return cursor - count;
}

/** @internal */
export function writeNumber(name: string, value: number): void {
  checkNumber(name, value);
  numbers[cursor++] = value;
}

/** Gives the flag back, for a value that follows only if it is set. @internal */
export function writeFlag(value: boolean): boolean {
  numbers[cursor++] = value ? 1 : 0;
  return value;
}

/** @internal */
export function writeVector(name: string, value: Vector): void {
  checkVector(name, value);
  numbers[cursor++] = value.x;
  numbers[cursor++] = value.y;
  numbers[cursor++] = value.z;
}

/** Writes a position and a rotation that were checked before. @internal */
export function writePose(position: Vector, rotation: Quaternion): void {
  numbers[cursor++] = position.x;
  numbers[cursor++] = position.y;
  numbers[cursor++] = position.z;
  numbers[cursor++] = rotation.x;
  numbers[cursor++] = rotation.y;
  numbers[cursor++] = rotation.z;
  numbers[cursor++] = rotation.w;
}

/** @internal */
export function readFlag(): boolean {
  return numbers[cursor++] !== 0;
}

/** @internal */
export function readInteger(): number {
  return numbers[cursor++] | 0;
}

/** @internal */
export function readVector(into: Vec3): Vec3 {
  into.x = numbers[cursor++];
  into.y = numbers[cursor++];
  into.z = numbers[cursor++];
  return into;
}

/** @internal */
export function readRotation(into: Quat): void {
  readVector(into);
  into.w = numbers[cursor++];
}
