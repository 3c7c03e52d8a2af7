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

export { type Anchor, Character } from "./character.js";
export type { Collider, ColliderOptions } from "./collider.js";
export { Crowd } from "./crowd.js";
export { init } from "./exchange.js";
export type { Controls, Input, VelocityInput } from "./input.js";
export type { Contact, DebugLine, GroundBelow, Hit, SensorEvent, Sweep } from "./results.js";
export type { CharacterOptions, Settings } from "./settings.js";
export { type HeightfieldOptions, Shape } from "./shape.js";
export type { Quaternion, Vector } from "./vector.js";
export { type SphereSweepOptions, World } from "./world.js";
