// Loads the WebAssembly module, and passes numbers to and from it through a row in its memory.
// `rust/wasm/src/exchange.rs` is the other side. Arguments and results would each be boxed.

import { checkNumber, checkVector } from "./check.js";
import type { Quat, Quaternion, Vec3, Vector } from "./vector.js";
import instantiate, { exchange_address, exchange_length, take_error } from "./wasm/raw.js";

let loading: Promise<void> | undefined;
let memory: WebAssembly.Memory | undefined;
let cursor = 0;

/** @internal */
export let numbers: Float64Array = new Float64Array(0);

/** The file `avoidance/avoidance.wasm`: its address, a response, its bytes, or the compiled module. */
export type WasmSource =
  string | URL | Response | BufferSource | WebAssembly.Module | Promise<Response | BufferSource>;

/** Loads the module, unless that has worked already or is under way. @internal */
export function load(source: () => WasmSource): Promise<void> {
  loading ??= Promise.resolve()
    .then(async () => {
      ({ memory } = await instantiate({ module_or_path: await source() }));
    })
    .catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
  return loading;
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
  const message = take_error().replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  rewind();
  return new RangeError(message.replace(/#/g, () => String(readShort())));
}

/** A 32-bit float as people write it: 0.3, and not 0.30000001192092896. @internal */
export function readShort(): number {
  const value = numbers[cursor++];
  const short = Number(value.toPrecision(6));
  return Math.fround(short) === value ? short : value;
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

/** Writes the flag, and the value if there is one. @internal */
export function writeOptional<T>(
  name: string,
  value: T | null | undefined,
  write: (name: string, value: T) => void,
): void {
  if (writeFlag(value !== null && value !== undefined)) write(name, value as T);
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
export function readVector<T extends Vec3 | Quat>(into: T): T {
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
