// The starts and inputs that every mover gets. None has a say in them.

import { type Triangle, Vector3 } from "three";
import { type Oracle, RADIUS } from "./oracle.js";
import { seeded } from "./random.js";

export const DT = 1 / 60;
/** Walks are short, so that movers whose paths part are soon in the same place again. */
export const WALK_STEPS = 60;

/** A walk, a run and a dash. Each has a third of the walks. */
const SPEEDS = [1.5, 5, 30];
/** Every step also asks to go down at this speed, so that it presses on the floor. */
const PUSH_DOWN = 2;
/** A start is this far over its floor, which is outside rapier's skin. */
const CLEARANCE = 0.025;
const ATTEMPTS = 1000;

/** The height of steps and of the snap, for the controllers that have them. */
export const STEP = 0.3;

export interface Mover {
  readonly name: string;
  place(feet: Vector3): void;
  /** Makes one step, and writes where the feet end. */
  step(velocity: Vector3, feet: Vector3): void;
  free?(): void;
}

export interface Walk {
  readonly start: Vector3;
  /** One for each step. */
  readonly velocities: Vector3[];
}

/** Half the starts are spread by area, and half by triangle, which favours stairs and dense parts. */
export function planWalks(triangles: Triangle[], oracle: Oracle, count: number, seed: number): Walk[] {
  const random = seeded(seed);
  const floors = triangles.filter((it) => it.getNormal(new Vector3()).y >= Math.SQRT1_2);
  const area = floors.reduce((sum, floor) => sum + floor.getArea(), 0);
  const pickFloor = (byArea: boolean): Triangle | undefined => {
    let left = random() * (byArea ? area : floors.length);
    return floors.find((floor) => {
      left -= byArea ? floor.getArea() : 1;
      return left < 0;
    });
  };
  const pickStart = (byArea: boolean): Vector3 => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const floor = pickFloor(byArea);
      const start = floor && standOn(floor, random);
      if (start && oracle.gap(start) > 0.99 * CLEARANCE) return start;
    }
    throw new Error("the level has no floor with room to stand");
  };
  return Array.from({ length: count }, (_, index) => {
    const legs = [random(), random()].map((turn) =>
      new Vector3().setFromCylindricalCoords(SPEEDS[index % SPEEDS.length], 2 * Math.PI * turn, -PUSH_DOWN),
    );
    const velocities = Array.from({ length: WALK_STEPS }, (_, step) => legs[step < WALK_STEPS / 2 ? 0 : 1]);
    return { start: pickStart(index % 2 === 0), velocities };
  });
}

function standOn(floor: Triangle, random: () => number): Vector3 {
  const point = floor.b
    .clone()
    .lerp(floor.c, random())
    .lerp(floor.a, 1 - Math.sqrt(random()));
  point.addScaledVector(floor.getNormal(new Vector3()), RADIUS + CLEARANCE);
  return point.setY(point.y - RADIUS);
}
