import assert from "node:assert/strict";
import {
  type Character,
  type Collider,
  type Controls,
  type Input,
  init,
  Shape,
  type Vector,
  World,
} from "avoidance";

await init();

export const DT = 1 / 60;
/** The promise allows a move to end 1 mm deep. The second millimetre is for rounding. */
export const TOLERANCE = 0.002;

export const EAST: Controls = { stick: { x: 1, y: 0, z: 0 } };

export function vector(x: number, y: number, z: number): Vector {
  return { x, y, z };
}

/** A world whose floor is at a height of 0. */
export function onFloor(): { world: World; floor: Collider } {
  const world = new World();
  return {
    world,
    floor: world.add(Shape.box(vector(200, 1, 200)), { id: "floor", position: vector(0, -0.5, 0) }),
  };
}

/** A wall that faces the origin at this x. */
export function addWall(world: World, x: number): Collider {
  return world.add(Shape.box(vector(1, 10, 100)), { position: vector(x + 0.5, 5, 0) });
}

/** Steps for `seconds`. `eachTick` runs before the platforms move, and gets the time at the tick's end. */
export function play(
  character: Character,
  input: Input,
  seconds: number,
  eachTick?: (time: number) => void,
): void {
  for (let tick = 1; tick <= Math.round(seconds / DT); tick++) {
    eachTick?.(tick * DT);
    character.world.movePlatforms(DT);
    character.step(input, DT);
  }
}

export function assertNear(actual: number | undefined, expected: number, tolerance = TOLERANCE): void {
  assert.ok(actual !== undefined && Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

export function assertAt(actual: Vector | null | undefined, expected: Vector, tolerance = TOLERANCE): void {
  assert.ok(actual);
  const distance = Math.hypot(actual.x - expected.x, actual.y - expected.y, actual.z - expected.z);
  assert.ok(distance <= tolerance, `${JSON.stringify(actual)} is not ${JSON.stringify(expected)}`);
}
