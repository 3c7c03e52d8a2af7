/**
 * Moves capsules through a game world so that they never enter a wall.
 *
 * ```js
 * await init();
 * const world = new World();
 * world.add(Shape.box({ x: 40, y: 1, z: 40 }), { position: { x: 0, y: -0.5, z: 0 } });
 * const player = new Character(world);
 * player.step({ stick: { x: 1, y: 0, z: 0 }, jump: false }, 1 / 60);
 * ```
 *
 * Lengths are metres, times are seconds, angles are radians, and +Y is up. A value of the wrong type
 * throws a `TypeError`, and one out of range a `RangeError`. Nothing has changed then.
 *
 * @module
 */

import { load, type WasmSource } from "./exchange.js";
import { joinLanes } from "./lanes.js";
import { LANE_STARTS, MODULE } from "./wasm/module.js";

export * from "./slim.js";

/**
 * Compiles the WebAssembly module. Await it once in each page, worker or process, before all else.
 * After a failure it can be called again.
 *
 * @param source `avoidance/avoidance.wasm`. Without it, the copy inside this script is used, so that nothing
 * is fetched and a bundler needs no set-up.
 */
export function init(source?: WasmSource): Promise<void> {
  return load(() => source ?? unpack());
}

async function unpack(): Promise<BufferSource> {
  const text = atob(MODULE);
  const packed = new Response(new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)));
  const lanes = new Response(packed.body?.pipeThrough(new DecompressionStream("gzip")));
  return joinLanes(new Uint8Array(await lanes.arrayBuffer()), LANE_STARTS);
}
