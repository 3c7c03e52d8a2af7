// Runs the wasm build of same-bits, and prints what it writes.
import { readFileSync } from "node:fs";

/** @type {number[]} */
const output = [];
const host = { write_byte: (/** @type {number} */ byte) => output.push(byte) };
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host });
try {
  instance.exports.main(0, 0);
} finally {
  process.stdout.write(Uint8Array.from(output));
}
