// The movers that are compared, each used as its own documentation or example does.

import RAPIER from "@dimforge/rapier3d-compat";
import { Character, init, Shape, World } from "avoidance";
import { Box3, BufferAttribute, BufferGeometry, Line3, type Triangle, Vector3 } from "three";
import { Capsule } from "three/addons/math/Capsule.js";
import { Octree } from "three/addons/math/Octree.js";
import { MeshBVH } from "three-mesh-bvh";
import { jolt } from "./jolt.js";
import { HEIGHT, RADIUS } from "./oracle.js";
import { DT, type Mover, STEP } from "./walks.js";

await Promise.all([init(), RAPIER.init()]);

/** The gap that rapier's guide gives its controller. */
const RAPIER_SKIN = 0.01;
/** The default of 16 takes gigabytes on a real level, since it splits every busy vertex to the end. */
const OCTREE_LEVELS = 7;

export function makeMovers(triangles: Triangle[]): Mover[] {
  const vertices = new Float32Array(triangles.flatMap(({ a, b, c }) => [...a, ...b, ...c]));
  const octree = new Octree();
  octree.maxLevel = OCTREE_LEVELS;
  for (const triangle of triangles) octree.addTriangle(triangle);
  octree.build();
  // three.js's own game makes five steps in each frame.
  return [
    ours(vertices),
    jolt(vertices),
    rapier(vertices),
    meshBvh(vertices),
    octreeCapsule(octree, 1),
    octreeCapsule(octree, 5),
  ];
}

function ours(vertices: Float32Array): Mover {
  const world = new World();
  world.add(Shape.mesh(vertices));
  const character = new Character(world, { radius: RADIUS, height: HEIGHT, maxStep: STEP, snap: STEP });
  const input = { velocity: new Vector3() };
  return {
    name: "avoidance",
    place: (feet) => character.teleport(feet),
    step(velocity, feet) {
      input.velocity = velocity;
      character.step(input, DT);
      feet.copy(character.position);
    },
  };
}

/** Its world is stepped once, to build the tree. A game would also pay for a step in each tick. */
function rapier(vertices: Float32Array): Mover {
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.createCollider(
    RAPIER.ColliderDesc.trimesh(
      vertices,
      new Uint32Array(vertices.length / 3).map((_, at) => at),
    ),
  );
  const capsule = world.createCollider(RAPIER.ColliderDesc.capsule(HEIGHT / 2 - RADIUS, RADIUS));
  const controller = world.createCharacterController(RAPIER_SKIN);
  controller.enableAutostep(STEP, RADIUS / 2, false);
  controller.enableSnapToGround(STEP);
  world.step();
  const [centre, wish] = [new Vector3(), new Vector3()];
  return {
    name: "rapier",
    place: (feet) => capsule.setTranslation(centre.copy(feet).setY(feet.y + HEIGHT / 2)),
    step(velocity, feet) {
      controller.computeColliderMovement(capsule, wish.copy(velocity).multiplyScalar(DT));
      capsule.setTranslation(centre.add(controller.computedMovement()));
      feet.copy(centre).y -= HEIGHT / 2;
    },
  };
}

/** It moves, and is then pushed out of each triangle in turn. Its example makes five such steps in a frame. */
function meshBvh(vertices: Float32Array): Mover {
  const tree = new MeshBVH(new BufferGeometry().setAttribute("position", new BufferAttribute(vertices, 3)));
  const [axis, bounds, onTriangle, onAxis] = [new Line3(), new Box3(), new Vector3(), new Vector3()];
  const shift = (direction: Vector3, length: number): void => {
    axis.start.addScaledVector(direction, length);
    axis.end.addScaledVector(direction, length);
  };
  const search: Parameters<MeshBVH["shapecast"]>[0] = {
    intersectsBounds: (box) => box.intersectsBox(bounds),
    intersectsTriangle(triangle) {
      const distance = triangle.closestPointToSegment(axis, onTriangle, onAxis);
      if (distance < RADIUS) shift(onAxis.sub(onTriangle).normalize(), RADIUS - distance);
    },
  };
  return {
    name: "three-mesh-bvh",
    place(feet) {
      axis.start.copy(feet).y += RADIUS;
      axis.end.copy(feet).y += HEIGHT - RADIUS;
    },
    step(velocity, feet) {
      shift(velocity, DT);
      bounds.set(axis.start, axis.end).expandByScalar(RADIUS);
      tree.shapecast(search);
      feet.copy(axis.start).y -= RADIUS;
    },
  };
}

function octreeCapsule(octree: Octree, parts: number): Mover {
  const [capsule, move] = [new Capsule(new Vector3(), new Vector3(), RADIUS), new Vector3()];
  return {
    name: parts === 1 ? "Octree" : `Octree in ${parts} parts`,
    place(feet) {
      capsule.start.copy(feet).y += RADIUS;
      capsule.end.copy(feet).y += HEIGHT - RADIUS;
    },
    step(velocity, feet) {
      for (let part = 0; part < parts; part++) {
        capsule.translate(move.copy(velocity).multiplyScalar(DT / parts));
        const hit = octree.capsuleIntersect(capsule);
        if (hit) capsule.translate(hit.normal.multiplyScalar(hit.depth));
      }
      feet.copy(capsule.start).y -= RADIUS;
    },
  };
}
