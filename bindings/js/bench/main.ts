// Times the package beside other movers for the web, and prints two Markdown tables.

import { basename, extname, resolve } from "node:path";
import { parseArgs } from "node:util";
import { Vector3 } from "three";
import { loadLevel } from "./level.js";
import { makeMovers } from "./movers.js";
import { Oracle } from "./oracle.js";
import { type Mover, planWalks, WALK_STEPS, type Walk } from "./walks.js";

const USAGE = "usage: npm run bench -- [--walks 120] [--rounds 8] [--seed 1] LEVEL.obj|LEVEL.glb ...";
/** The promise: no step of ours ends deeper. */
const MAX_DEPTH = 0.001;
/** The clock is read this often. A longer lap would let interruptions count against the slower movers. */
const LAP_STEPS = 4;

interface Result {
  readonly name: string;
  readonly microseconds: number;
  readonly deepest: number;
}

/** Plays a walk into `path`, and lowers each of `bestLaps` to its time in this round. */
function timeWalk(mover: Mover, { start, velocities }: Walk, path: Vector3[], bestLaps: number[]): void {
  mover.place(start);
  for (let lap = 0; lap < bestLaps.length; lap++) {
    const began = performance.now();
    for (let step = lap * LAP_STEPS; step < (lap + 1) * LAP_STEPS; step++)
      mover.step(velocities[step], path[step]);
    bestLaps[lap] = Math.min(bestLaps[lap], performance.now() - began);
  }
}

/** The movers take turns walk by walk. */
function measure(movers: Mover[], walks: Walk[], oracle: Oracle, rounds: number): Result[] {
  const path = Array.from({ length: WALK_STEPS }, () => new Vector3());
  const times = movers.map(() =>
    walks.map(() => new Array<number>(WALK_STEPS / LAP_STEPS).fill(Number.POSITIVE_INFINITY)),
  );
  const depths = movers.map(() => 0);
  for (let round = 0; round < rounds; round++) {
    walks.forEach((walk, at) => {
      movers.forEach((mover, index) => {
        timeWalk(mover, walk, path, times[index][at]);
        if (round === 0) depths[index] = Math.max(depths[index], ...path.map((feet) => -oracle.gap(feet)));
      });
    });
  }
  return movers.map(({ name }, index) => ({
    name,
    microseconds:
      (1000 * times[index].flat().reduce((sum, time) => sum + time)) / (walks.length * WALK_STEPS),
    deepest: depths[index],
  }));
}

function printTable(
  title: string,
  levels: [string, Result[]][],
  cell: (result: Result, ours: Result) => string,
): void {
  const names = levels[0][1].map((result) => result.name);
  console.log(`\n| ${title} | ${names.join(" | ")} |\n|---|${"--:|".repeat(names.length)}`);
  for (const [level, results] of levels) {
    console.log(`| ${level} | ${results.map((result) => cell(result, results[0])).join(" | ")} |`);
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      walks: { type: "string", default: "120" },
      rounds: { type: "string", default: "8" },
      seed: { type: "string", default: "1" },
    },
  });
  const [count, rounds, seed] = [values.walks, values.rounds, values.seed].map(Number);
  if (positionals.length === 0 || ![count, rounds, seed].every((it) => Number.isInteger(it) && it > 0)) {
    throw new Error(USAGE);
  }
  const levels: [string, Result[]][] = [];
  for (const path of positionals) {
    console.error(`walking ${path}`);
    // npm runs a script in the package's folder, and says where the command was typed.
    const triangles = await loadLevel(resolve(process.env.INIT_CWD ?? ".", path));
    const oracle = new Oracle(triangles);
    const walks = planWalks(triangles, oracle, count, seed);
    const movers = makeMovers(triangles);
    levels.push([basename(path, extname(path)), measure(movers, walks, oracle, rounds)]);
    for (const mover of movers) mover.free?.();
  }
  printTable("Microseconds a step", levels, (it, ours) => {
    const ratio = it === ours ? "" : ` (${(it.microseconds / ours.microseconds).toFixed(1)}×)`;
    return it.microseconds.toFixed(1) + ratio;
  });
  printTable("Deepest end, mm", levels, (it) => (1000 * it.deepest).toFixed(1));
  if (levels.some(([, [ours]]) => !(ours.deepest <= MAX_DEPTH))) process.exitCode = 1;
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
