const float = new Float32Array(1);
const bits = new Uint32Array(float.buffer);

/** Mixes numbers, as 32-bit floats, into `seed`. It is the same on every machine. */
export function hash(seed: number, values: ArrayLike<number>): number {
  let mixed = seed | 0;
  for (let index = 0; index < values.length; index++) {
    // The sum makes -0 into 0.
    float[0] = values[index] + 0;
    mixed = Math.imul(mixed ^ bits[0], 0x9e3779b1);
    mixed ^= mixed >>> 15;
  }
  return mixed >>> 0;
}
