// The module inside the script is sorted into three lanes before it is compressed: code, locals and numbers.
// Two runs of code often differ only in their operands, so gzip finds far longer matches without those.

const [CODE, LOCALS, NUMBERS] = [0, 1, 2];
const [LOCAL_GET, LOCAL_TEE, FIRST_LOAD, LAST_STORE, I32_CONST] = [0x20, 0x22, 0x28, 0x3e, 0x41];
/** Each byte of an operand but its last is at least this. */
const CONTINUES = 0x80;

/**
 * Names the lane of each byte to `move`, which gives that byte back. A lane depends only on the bytes
 * before it, so data that is mistaken for code still comes back whole.
 */
function walk(length: number, move: (lane: number, at: number) => number): void {
  let lane = CODE;
  // A load or a store has its alignment first, and then its offset.
  let isAlignment = false;
  for (let at = 0; at < length; at++) {
    const byte = move(lane, at);
    if (lane !== CODE) lane = byte < CONTINUES ? CODE : lane;
    else if (isAlignment || byte === I32_CONST) lane = NUMBERS;
    else if (byte >= LOCAL_GET && byte <= LOCAL_TEE) lane = LOCALS;
    else if (byte >= FIRST_LOAD && byte <= LAST_STORE) isAlignment = true;
    if (lane === NUMBERS) isAlignment = false;
  }
}

/** The lanes end to end, and where each starts. @internal */
export function splitLanes(module: Uint8Array): { bytes: Uint8Array; starts: number[] } {
  const lanes: number[][] = [[], [], []];
  walk(module.length, (lane, at) => {
    lanes[lane].push(module[at]);
    return module[at];
  });
  const starts = [0, lanes[CODE].length, lanes[CODE].length + lanes[LOCALS].length];
  return { bytes: Uint8Array.from(lanes.flat()), starts };
}

/** Undoes {@link splitLanes}. @internal */
export function joinLanes(bytes: Uint8Array, starts: readonly number[]): Uint8Array<ArrayBuffer> {
  const [module, next] = [new Uint8Array(bytes.length), [...starts]];
  walk(bytes.length, (lane, at) => {
    module[at] = bytes[next[lane]++];
    return module[at];
  });
  return module;
}
