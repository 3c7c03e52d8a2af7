// The course: a walled yard with one obstacle of each kind. The player starts facing -Z.

import { type Character, Shape, World } from "avoidance";
import { addObject } from "avoidance/three";
import { Group, InstancedMesh, MathUtils, Matrix4, type Mesh, Vector3 } from "three";
import type { Level } from "./level.js";
import { block, disc, lettering, type Pair, profile, wall } from "./props.js";

/** From the middle of the yard to its fence. */
const YARD = 17;
/** The height that the stairs, the ramps and the lift all reach. */
const DECK = 2;
/** Where the deck's near face stands. */
const DECK_FRONT = -7;

/** The lift is a piston, with nothing under it to stand in. */
const LIFT_TOP = 0.15;

const BELT_SPEED = 3;
const ICE_GRIP = 0.08;
const SPRING_SPEED = 16;

const FLOOR = 0x76859a;
const STONE = 0xd9d6cf;
const WALKABLE = 0x6cc08b;
const TOO_STEEP = 0xc77dbb;
const MACHINE = 0x35aec9;
const WOOD = 0xe0a35c;
const ICE = 0xc4ecf7;
const SPRING = 0xff7a59;

export function buildCourse(): Level {
  const ice = block("ice", ICE, [6, 0.02, 6], [12, 0, 11]);
  const spring = disc("spring", SPRING, [0.9, 0.1], [5.5, 0, 2]);
  const lift = block("lift", MACHINE, [3, DECK + LIFT_TOP, 3], [5.5, -DECK, DECK_FRONT + 1.5]);
  const belt = block("belt", MACHINE, [6, 0.1, 1.6], [5.5, 0, 9]);
  const shelves = [1, 2].map((level) => block("one-way shelf", WOOD, [2.4, 0.08, 2.4], [4.5, level, 14]));
  const turntable = disc("turntable", MACHINE, [2.5, 0.2], [11.5, 0, 0.5]);
  turntable.add(block("turntable's bar", STONE, [1.6, 0.8, 0.25], [1.5, 0.2, 0]));
  const fixed = new Group().add(...yard(), stairs(), ...ramps(), ...tunnel(), halfPipe(), crates(), spring);
  const machines = new Group().add(lift, turntable);

  const world = new World();
  addObject(world, fixed);
  addObject(world, machines, { follow: true, shape: "hull" });
  addObject(world, ice, { surface: { grip: ICE_GRIP } });
  addObject(world, belt, { surface: { velocity: { x: BELT_SPEED, y: 0, z: 0 } } });
  for (const shelf of shelves) addObject(world, shelf, { shape: "hull", surface: { oneWay: true } });
  const trigger = world.add(Shape.cylinder(0.7, 0.4), { position: spring.position, sensor: true });

  return {
    name: "playground",
    scenery: new Group().add(fixed, machines, ice, belt, ...shelves),
    world,
    start: new Vector3(1, 0, 7),
    meetingPoint: new Vector3(-6, 0, 0.5),
    bottom: -20,
    animate(time: number): void {
      // The lift waits a while at each end.
      lift.position.y = (DECK - LIFT_TOP) * MathUtils.smoothstep(-Math.cos(0.7 * time), -0.8, 0.8) - DECK;
      turntable.rotation.y = 0.7 * time;
    },
    affect(character: Character): void {
      if (character.grounded && character.sensors.includes(trigger)) {
        const { x, z } = character.velocity;
        character.setVelocity({ x, y: SPRING_SPEED, z });
      }
    },
  };
}

function yard(): Mesh[] {
  const fence: Pair[] = [
    [-YARD, -YARD],
    [YARD, -YARD],
    [YARD, YARD],
    [-YARD, YARD],
    [-YARD, -YARD],
  ];
  // One wall that folds into an obtuse, a right and a sharp corner.
  const corners: Pair[] = [
    [-2, 5.5],
    [-5.5, 5.5],
    [-8, 8],
    [-10.5, 5.5],
    [-14, 9],
    [-13, 4.5],
  ];
  return [
    block("floor", FLOOR, [2 * YARD + 1, 1, 2 * YARD + 1], [0, -1, 0]),
    block("deck", STONE, [18, DECK, 4], [-1, 0, DECK_FRONT - 2]),
    ...wall("fence", STONE, fence),
    ...wall("wall", STONE, corners),
  ];
}

function stairs(): Mesh {
  const [steps, tread] = [10, 0.35];
  const edges = Array.from({ length: steps }, (_, step): Pair[] => [
    [tread * (steps - step), (DECK * step) / steps],
    [tread * (steps - step), (DECK * (step + 1)) / steps],
  ]);
  return profile("stairs", WOOD, [...edges.flat(), [0, DECK], [0, 0]], 3, [1, 0, DECK_FRONT]);
}

const RAMPS = [
  { degrees: 25, x: -2.5, color: WALKABLE },
  { degrees: 40, x: -5.5, color: WALKABLE },
  { degrees: 55, x: -8.5, color: TOO_STEEP },
];

function rampLength(degrees: number): number {
  return DECK / Math.tan(MathUtils.degToRad(degrees));
}

function ramps(): Mesh[] {
  return RAMPS.map(({ degrees, x, color }) =>
    profile(
      "ramp",
      color,
      [
        [0, 0],
        [rampLength(degrees), 0],
        [0, DECK],
      ],
      2.5,
      [x, 0, DECK_FRONT],
    ),
  );
}

/** Too low to stand in. */
function tunnel(): Mesh[] {
  const sides = [-14.8, -12.2].map((x) => block("tunnel", STONE, [0.4, 1.3, 4], [x, 0, -6]));
  return [...sides, block("tunnel", WOOD, [3.2, 0.25, 4.2], [-13.5, 1.3, -6])];
}

function halfPipe(): Mesh {
  const [radius, flat, faces] = [2.5, 1, 16];
  const bend = Array.from({ length: faces + 1 }, (_, face): Pair => {
    const angle = (face / faces) * (Math.PI / 2);
    return [flat + radius * Math.sin(angle), 0.02 + radius * (1 - Math.cos(angle))];
  });
  const side: Pair[] = [...bend, [flat + radius + 0.5, 0.02 + radius], [flat + radius + 0.5, 0]];
  const otherSide = side.map(([z, y]): Pair => [-z, y]).reverse();
  return profile("half pipe", WALKABLE, [...side, ...otherSide], 5, [12.5, 0, -10]).rotateY(Math.PI / 2);
}

/** Ever higher, to jump from one to the next. */
function crates(): InstancedMesh {
  const { geometry, material } = block("crate", WOOD, [1.4, 1, 1.4], [0, 0, 0]);
  const row = new InstancedMesh(geometry, material, 4);
  for (let index = 0; index < row.count; index++) {
    const place = new Matrix4().makeRotationY(0.4 * index).setPosition(-1 - 2.8 * index, 0, 13);
    row.setMatrixAt(index, place.scale(new Vector3(1, 0.7 * (index + 1), 1)));
  }
  return Object.assign(row, { name: "crate", castShadow: true, receiveShadow: true });
}

/** This part needs a page. */
export function paintSigns(course: Level): Level {
  course.scenery.add(
    ...RAMPS.map(({ degrees, x }) => lettering(`${degrees}°`, [x, DECK_FRONT + rampLength(degrees) + 0.7])),
    lettering("STAIRS", [1, -2.7]),
    lettering("LIFT", [5.5, -3.2]),
    lettering("SPRING", [5.5, 3.6]),
    lettering("CROUCH", [-13.5, -3]),
    lettering("SLIDE", [12.5, -6.6]),
    lettering("ICE", [12, 7.3]),
    lettering("BELT", [5.5, 7.6]),
    lettering("ONE-WAY", [4.5, 12.2]),
  );
  return course;
}
