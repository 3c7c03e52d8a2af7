// Makes the input log that both sides replay. `rust/replay/src/log.rs` reads the same shape.

import { seeded } from "../bench/random.js";

export type Triple = [number, number, number];
export type Rotation = [number, number, number, number];

export type LoggedShape =
  | { kind: "box"; size: Triple }
  | { kind: "sphere"; radius: number }
  | { kind: "capsule" | "cylinder"; radius: number; height: number }
  | { kind: "hull"; points: Triple[] }
  | { kind: "mesh"; points: Triple[]; triangles: Triple[] }
  | { kind: "heightfield"; rows: number[][]; side: number };

interface Pose {
  position: Triple;
  rotation: Rotation;
}

export interface Command {
  stick: Triple;
  jump: boolean;
  slide: boolean;
  height?: number;
  knockBack?: Triple;
}

export interface Log {
  colliders: (Pose & { shape: LoggedShape })[];
  people: { position: Triple; radius: number; height: number; mass: number }[];
  loners: number;
  ticks: { dt: number; moves: (Pose & { collider: number })[]; commands: Command[] }[];
}

type Between = (low: number, high: number) => number;

const TICKS = 900;
const UPRIGHT: Rotation = [0, 0, 0, 1];

/** A walled yard of hills, with every kind of shape, a lift and a turntable, and 12 restless people. */
export function makeLog(seed: number): Log {
  const random = seeded(seed);
  const between: Between = (low, high) => low + (high - low) * random();
  const people = list(12, (index): Log["people"][number] => ({
    position: [3 * (index % 4) - 4.5, 3, 3 * Math.floor(index / 4) - 3],
    radius: between(0.3, 0.45),
    height: 1.8,
    mass: between(40, 200),
  }));
  const held: Command[] = [];
  const ticks = list(TICKS, (tick) => ({
    dt: tick % 97 === 96 ? 1 / 15 : 1 / 60,
    moves: platformPoses(tick + 1).map((pose, collider) => ({ collider, ...pose })),
    commands: people.map((_, index) => {
      if (tick % 30 === 0) held[index] = randomControls(between);
      const knockBack: Triple | undefined =
        random() < 0.003 ? [between(-15, 15), 4, between(-15, 15)] : undefined;
      return { ...held[index], knockBack };
    }),
  }));
  const [lift, turntable] = platformPoses(0);
  const colliders: Log["colliders"] = [
    { shape: { kind: "box", size: [3, 0.3, 3] }, ...lift },
    { shape: { kind: "cylinder", radius: 2.5, height: 0.4 }, ...turntable },
    ...yard(between),
    ...clutter(between),
  ];
  return { colliders, people, loners: 4, ticks };
}

function list<T>(length: number, make: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => make(index));
}

function aboutY(angle: number): Rotation {
  return [0, Math.sin(angle / 2), 0, Math.cos(angle / 2)];
}

function platformPoses(tick: number): Pose[] {
  return [
    { position: [-4, 1 - Math.cos(tick / 50), Math.sin(tick / 70)], rotation: UPRIGHT },
    { position: [3, 0.3, 0], rotation: aboutY(tick / 60) },
  ];
}

function randomControls(between: Between): Command {
  return {
    stick: [between(-1, 1), 0, between(-1, 1)],
    jump: between(0, 1) < 0.25,
    slide: between(0, 1) < 0.15,
    height: between(0, 1) < 0.3 ? between(1, 1.9) : undefined,
  };
}

function yard(between: Between): Log["colliders"] {
  const rows = list(13, () => list(11, () => between(-0.4, 0.4)));
  const walls = list(4, (side): Log["colliders"][number] => {
    const angle = (side * Math.PI) / 2;
    const position: Triple = [8 * Math.sin(angle), 0, 8 * Math.cos(angle)];
    return { shape: { kind: "box", size: [18, 40, 1] }, position, rotation: aboutY(angle) };
  });
  return [
    { shape: { kind: "heightfield", rows, side: 18 }, position: [0, 0, 0], rotation: UPRIGHT },
    ...walls,
  ];
}

function clutter(between: Between): Log["colliders"] {
  const points = (count: number): Triple[] =>
    list(count, () => [between(-1, 1), between(-1, 1), between(-1, 1)]);
  const shapes = (): LoggedShape[] => [
    { kind: "box", size: [between(0.3, 2), between(0.3, 2), between(0.3, 2)] },
    { kind: "sphere", radius: between(0.3, 1) },
    { kind: "capsule", radius: 0.3, height: between(1, 3) },
    { kind: "cylinder", radius: between(0.3, 1), height: between(0.3, 2) },
    { kind: "hull", points: points(12) },
    { kind: "mesh", points: points(8), triangles: list(6, (first) => [first, first + 1, first + 2]) },
  ];
  return [...shapes(), ...shapes(), ...shapes()].map((shape) => {
    const turn = list(4, () => between(-1, 1));
    const rotation = turn.map((part) => part / Math.hypot(...turn)) as Rotation;
    return { shape, position: [between(-7, 7), 0.2, between(-7, 7)], rotation };
  });
}
