import { checkBoolean, checkNotNegative, checkOptions, outOfRange } from "./check.js";
import { rewind, writeFlag, writeNumber, writeVector } from "./exchange.js";
import { ORIGIN, type Vector } from "./vector.js";

/** What a collider is to characters. It holds for their steps, their queries and rays alike. */
export interface Surface {
  /** It holds a foot that comes from above, and lets all else through. Default false. */
  oneWay?: boolean;
  /** It carries what stands on it at this velocity, as a conveyor does. Default: none. */
  velocity?: Vector;
  /** Scales acceleration and friction on it. Default 1; ice is about 0.1. */
  grip?: number;
  /** Its own slope limit in radians, in place of the character's. */
  maxSlope?: number;
  /** If false, it is too steep whatever its slope. Default true. */
  walkable?: boolean;
  /** If false, it is a wall however low it is. Default true. */
  steppable?: boolean;
}

/** Checks and writes it, and gives a copy that cannot change. @internal */
export function writeSurface(surface: Surface): Readonly<Surface> {
  checkOptions("surface", surface, ["oneWay", "velocity", "grip", "maxSlope", "walkable", "steppable"]);
  const {
    oneWay = false,
    velocity = ORIGIN,
    grip = 1,
    maxSlope,
    walkable = true,
    steppable = true,
  } = surface;
  checkBoolean("oneWay", oneWay);
  checkBoolean("walkable", walkable);
  checkBoolean("steppable", steppable);
  checkNotNegative("grip", grip);
  rewind();
  writeFlag(oneWay);
  writeVector("velocity", velocity);
  writeNumber("grip", grip);
  if (writeFlag(maxSlope !== undefined)) writeSlope(maxSlope as number);
  writeFlag(walkable);
  writeFlag(steppable);
  const { x, y, z } = velocity;
  return Object.freeze(
    surface.velocity ? { ...surface, velocity: Object.freeze({ x, y, z }) } : { ...surface },
  );
}

function writeSlope(radians: number): void {
  writeNumber("maxSlope", radians);
  if (radians < 0 || Math.fround(radians) >= Math.fround(Math.PI / 2)) {
    throw outOfRange("maxSlope", radians, "in radians, from 0 to under a right angle");
  }
}
