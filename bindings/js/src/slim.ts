/**
 * All of `avoidance`, without the WebAssembly inside the script. Import it from `avoidance/slim`.
 *
 * @module
 */

import { wrongType } from "./check.js";
import { load, type WasmSource } from "./exchange.js";

export { Character } from "./character.js";
export type { Collider, ColliderOptions } from "./collider.js";
export { Crowd, type CrowdRayOptions } from "./crowd.js";
export type { WasmSource } from "./exchange.js";
export type { RayOptions } from "./group.js";
export type { Anchor, Controls, Input, Mode, VelocityInput } from "./input.js";
export type * from "./results.js";
export type { CharacterOptions, Settings } from "./settings.js";
export { type HeightfieldOptions, Shape } from "./shape.js";
export type { Surface } from "./surface.js";
export type { Quaternion, Vector } from "./vector.js";
export { type SphereSweepOptions, World } from "./world.js";

/** Compiles `avoidance/avoidance.wasm`. Await it before all else. After a failure it can be called again. */
export function init(source: WasmSource): Promise<void> {
  return load(() => {
    if (!source) throw wrongType("source", source, "avoidance.wasm: its address, bytes or compiled module");
    return source;
  });
}
