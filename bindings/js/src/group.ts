import type { Character } from "./character.js";
import { checkBoolean, MAX_NUMBER, toBits } from "./check.js";
import {
  advance,
  expect,
  numbers,
  readFlag,
  rewind,
  writeFlag,
  writeNumber,
  writeVector,
} from "./exchange.js";
import { HitRecord, readTriangle } from "./records.js";
import type { RayHit } from "./results.js";
import type { Vector } from "./vector.js";
import { RawGroup } from "./wasm/raw.js";
import type { World } from "./world.js";

/** A straight line. It passes a one-way platform, unless it comes down on its top. */
export interface RayOptions {
  origin: Vector;
  /** Of any length but zero. */
  direction: Vector;
  /** Default: no limit. */
  maxDistance?: number;
  /** The layers that it can hit. Default: all. */
  mask?: number;
  /** Whether it can hit sensors. Default false. */
  sensors?: boolean;
}

/** @internal */
export const RAY_OPTIONS: readonly string[] = ["origin", "direction", "maxDistance", "mask", "sensors"];

/** The characters that step together: a crowd, or one alone. The module names them by their indices. @internal */
export class Group {
  readonly world: World;
  readonly members: Character[] = [];
  readonly raw = new RawGroup();
  /** Whether anyone has come, left or been moved since the module last looked. */
  isStale = false;

  constructor(world: World) {
    this.world = world;
  }

  /** The module's group, up to date for a query. Call it before writing any argument. */
  located(): RawGroup {
    if (this.isStale) expect(this.raw.locate());
    this.isStale = false;
    return this.raw;
  }

  raycast(options: RayOptions, teams = 0, shooter = -1): RayHit | null {
    const { origin, direction, maxDistance = Infinity, mask = -1, sensors = false } = options;
    const raw = this.located();
    checkBoolean("sensors", sensors);
    rewind();
    writeVector("origin", origin);
    writeVector("direction", direction);
    writeNumber("maxDistance", maxDistance === Infinity ? MAX_NUMBER : maxDistance);
    numbers[advance(1)] = toBits("mask", mask);
    numbers[advance(1)] = toBits("teams", teams);
    writeFlag(sensors);
    expect(raw.raycast(this.world.raw, shooter));
    return readFlag() ? { ...new HitRecord().read(this), triangle: readTriangle() } : null;
  }
}
