/**
 * Colliders from three.js objects, a game loop, cameras and controls. Import it from `avoidance/three`.
 *
 * @module
 */

export { FirstPersonCamera, FollowCamera, type FollowOptions, type ViewOptions } from "./three/cameras.js";
export { CollidersHelper } from "./three/helper.js";
export { KeysAndMouse } from "./three/keys.js";
export { FixedLoop, type Frame } from "./three/loop.js";
export { type AddedObject, addObject, type ObjectOptions } from "./three/objects.js";
