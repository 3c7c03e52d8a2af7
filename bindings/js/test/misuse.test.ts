// Each mistake must throw an error that names it, and leave the module working.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Crowd, Shape, World } from "avoidance";
import { seeded } from "../bench/random.js";
import { addWall, assertAt, DT, EAST, onFloor, play, vector } from "./support.js";

/** Lets a value of the wrong type through the compiler, as plain JavaScript would. */
function wrong(value: unknown): never {
  return value as never;
}

function setUp() {
  const { world, floor } = onFloor();
  const removed = addWall(world, 1);
  world.remove(removed);
  addWall(world, 2);
  const [player, crowd] = [new Character(world), new Crowd(world)];
  const member = crowd.add(new Character(world));
  return { world, floor, removed, player, crowd, member };
}

const ORIGIN = vector(0, 0, 0);

const MISTAKES: [RegExp, (game: ReturnType<typeof setUp>) => unknown][] = [
  [/^RangeError: size\.y is -1/, () => Shape.box(vector(1, -1, 1))],
  [/^TypeError: size is an array/, () => Shape.box(wrong([1, 1, 1]))],
  [/^TypeError: radius is "1"/, () => Shape.sphere(wrong("1"))],
  [/^RangeError: height is 1, but must be at least twice/, () => Shape.capsule(1, 1)],
  [/^RangeError: points must enclose a volume/, () => Shape.hull(new Array(12).fill(1))],
  [/^RangeError: indices\[2\] is 3/, () => Shape.mesh(new Array(9).fill(0), [0, 1, 3])],
  [/^RangeError: vertices\[4\] is NaN/, () => Shape.mesh([0, 0, 0, 1, Number.NaN, 0, 0, 0, 1])],
  [/^RangeError: vertices\.length is 3000000000/, () => Shape.mesh({ length: 3e9 })],
  [
    /^RangeError: heights\.length is 5/,
    () => Shape.heightfield({ heights: [0, 0, 0, 0, 0], columns: 2, width: 1, depth: 1 }),
  ],
  [/^TypeError: shape is undefined/, ({ world }) => world.add(wrong(undefined))],
  [
    /^TypeError: options has no "postion"/,
    ({ world }) => world.add(Shape.sphere(1), wrong({ postion: ORIGIN })),
  ],
  [/^RangeError: the length of rotation is 0/, ({ floor }) => floor.moveTo(ORIGIN, { ...ORIGIN, w: 0 })],
  [/^RangeError: id is "floor", but/, ({ world }) => world.add(Shape.sphere(1), { id: "floor" })],
  [
    /^TypeError: surface has no "oneway"/,
    ({ world }) => world.add(Shape.sphere(1), { surface: wrong({ oneway: true }) }),
  ],
  [/^RangeError: maxSlope is 30/, ({ floor }) => Object.assign(floor, { surface: { maxSlope: 30 } })],
  [/^RangeError: direction is 0/, ({ world }) => world.raycast({ origin: ORIGIN, direction: ORIGIN })],
  [/^TypeError: input has no "stik"/, ({ player }) => player.step(wrong({ stik: ORIGIN }), DT)],
  [
    /^TypeError: speed is a setting: change it with configure/,
    ({ player }) => Object.assign(player, { speed: 12 }),
  ],
  [/^RangeError: mode is "run"/, ({ player }) => player.step({ mode: wrong("run") }, DT)],
  [/^RangeError: height is 0\.2/, ({ player }) => player.step({ height: 0.2 }, DT)],
  [/^TypeError: input must have only one/, ({ player }) => player.step({ ...EAST, rootMotion: ORIGIN }, DT)],
  [/^RangeError: a locked axis is 0/, ({ player }) => player.configure({ lockedAxes: [ORIGIN] })],
  [/^RangeError: the bytes are no packed state/, ({ player }) => player.unpack(player.save())],
  [/^Error: the collider was removed/, ({ removed }) => removed.moveTo(ORIGIN)],
  [/^Error: the collider was removed/, ({ removed }) => removed.teleport(ORIGIN)],
  [/^Error: the collider is in another world/, ({ floor }) => new World().remove(floor)],
  [/^RangeError: bytes are no saved world/, ({ world, player }) => world.restore(player.save())],
  [/^RangeError: bytes are no saved character/, ({ world, player }) => player.restore(world.save())],
  [/^TypeError: world is an object/, () => new Character(wrong({}))],
  [/^RangeError: radius is 0/, ({ world }) => new Character(world, { radius: 0 })],
  [/^RangeError: maxSlope is 45/, ({ player }) => player.configure({ maxSlope: 45 })],
  [/^RangeError: airFriction is -1/, ({ player }) => player.configure({ airFriction: -1 })],
  [/^TypeError: dt is undefined/, ({ player }) => player.step(EAST, wrong(undefined))],
  [/^RangeError: dt is -1/, ({ player }) => player.step(EAST, -1)],
  [/^TypeError: input is a vector/, ({ player }) => player.step(wrong(ORIGIN), DT)],
  [/^RangeError: stick\.z is NaN/, ({ player }) => player.step({ stick: vector(0, 0, Number.NaN) }, DT)],
  [
    /^TypeError: input has a velocity/,
    ({ player }) => player.step(wrong({ velocity: ORIGIN, jump: true }), DT),
  ],
  [/^RangeError: .* too coarse/, ({ player }) => player.step({ velocity: vector(-1e9, 0, 0) }, 1)],
  [/^RangeError: height is 0\.1/, ({ player }) => player.resize(0.1)],
  [/^Error: the character is in a crowd already/, ({ crowd, member }) => crowd.add(member)],
  [/^Error: the character is not in this crowd/, ({ crowd, player }) => crowd.remove(player)],
  [/^Error: the character is in another world/, ({ crowd }) => crowd.add(new Character(new World()))],
  [/^RangeError: grip is -1/, ({ crowd }) => crowd.step(() => ({ grip: -1 }), DT)],
  [/^Error: a crowd cannot step or change/, ({ crowd }) => crowd.step((it) => wrong(crowd.remove(it)), DT)],
];

for (const [message, mistake] of MISTAKES) {
  test(message.source, () => {
    const game = setUp();
    const { world, player, crowd, member } = game;
    const snapshot = (): unknown => [world.save(), player.save(), member.save(), player.settings];
    const before = snapshot();
    assert.throws(() => mistake(game), message);
    assert.deepEqual(snapshot(), before);
    play(player, EAST, 1);
    for (let tick = 0; tick < 60; tick++) crowd.step(() => EAST, DT);
    for (const walker of [player, member]) assertAt(walker.position, vector(1.6, 0, 0));
  });
}

/** Runs `call`. It may refuse its input, but a trap in the module is a `RuntimeError`, and fails the test. */
function worksOrRefuses(call: () => void): boolean {
  try {
    call();
    return true;
  } catch (error) {
    assert.ok(error instanceof RangeError, String(error));
    return false;
  }
}

test("flat, doubled, tiny and huge geometry never traps", () => {
  const random = seeded(1);
  let accepted = 0;
  for (let round = 0; round < 1500; round++) {
    const pick = (values: number[]): number => values[Math.floor(random() * values.length)];
    const scales = [0, 1, 2].map(() => pick([0, 1e-30, 1e-6, 1, 1, 1, 1e4, 1e8]));
    const numbers = Array.from(
      { length: pick([18, 36, 90]) },
      (_, at) => scales[at % 3] * pick([-1, 0, 1, random()]),
    );
    const makers = [
      () => Shape.hull(numbers),
      () => Shape.mesh(numbers),
      () => Shape.box(vector(scales[0], scales[1], scales[2])),
      () => Shape.cylinder(scales[0], scales[1]),
      () => Shape.heightfield({ heights: numbers, columns: 3, width: scales[0], depth: scales[1] }),
    ];
    const hasWorked = worksOrRefuses(() => {
      const world = new World();
      world.add(makers[round % makers.length]());
      play(new Character(world), EAST, 3 * DT);
    });
    accepted += Number(hasWorked);
  }
  assert.ok(accepted > 750, `only ${accepted} shapes were tried`);
});

test("a damaged save never traps", () => {
  const random = seeded(2);
  const { player } = setUp();
  play(player, EAST, 0.2);
  const saved = player.save();
  let refused = 0;
  for (let round = 0; round < 2000; round++) {
    const bytes = saved.map((byte) => (random() < 0.03 ? 256 * random() : byte));
    const hasWorked = worksOrRefuses(() => {
      player.restore(bytes);
      play(player, EAST, 2 * DT);
    });
    refused += Number(!hasWorked);
  }
  assert.ok(refused > 0 && refused < 2000);
  player.restore(saved);
  play(player, EAST, 1);
  assertAt(player.position, vector(1.6, 0, 0));
});
