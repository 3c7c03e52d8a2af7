// Finds a place to stand in a level that says nothing about that.

import type { Character } from "avoidance";
import { type Box3, type InstancedMesh, type Mesh, type Object3D, Raycaster, Triangle, Vector3 } from "three";

/** A level with no room on this many floors has none to speak of. */
const MAX_FLOORS = 5000;
/** A ray tests every triangle, so few are cast. */
const MAX_RAYS = 20;
/** The capsule starts this far over its floor, which clears any walkable slope. */
const LIFT = 0.25;
/** A floor of this area is large enough, and a larger one is no better. */
const ROOMY_AREA = 4;
const UP = new Vector3(0, 1, 0);

/** The feet's place on a floor that is large, low and central, and has room for `character`. */
export function findStart(model: Object3D, bounds: Box3, character: Character): Vector3 | undefined {
  const middle = bounds.getCenter(new Vector3()).setY(bounds.min.y);
  const floors: { point: Vector3; score: number }[] = [];
  visitFloors(model, (floor) => {
    const point = floor.getMidpoint(new Vector3());
    // Height counts most, since the largest floor of a building is often its roof.
    const distance = Math.hypot(point.x - middle.x, 4 * (point.y - middle.y), point.z - middle.z);
    floors.push({
      point: point.setY(point.y + LIFT),
      score: Math.min(floor.getArea(), ROOMY_AREA) / (distance + 1),
    });
  });
  const best = floors.sort((a, b) => b.score - a.score).slice(0, MAX_FLOORS);
  const clear = best.map(({ point }) => point).filter((point) => character.fits(point));
  return clear.slice(0, MAX_RAYS).find((point) => !isInSolid(model, point, character)) ?? clear[0];
}

function visitFloors(model: Object3D, visit: (floor: Triangle) => void): void {
  const [triangle, normal] = [new Triangle(), new Vector3()];
  model.traverse((object) => {
    if (!(object as Mesh).isMesh || (object as InstancedMesh).isInstancedMesh) return;
    const { index, attributes } = (object as Mesh).geometry;
    const upSign = Math.sign(object.matrixWorld.determinant());
    for (let first = 0; first + 2 < ((index ?? attributes.position)?.count ?? 0); first += 3) {
      [triangle.a, triangle.b, triangle.c].forEach((corner, at) => {
        (object as Mesh).getVertexPosition(index?.getX(first + at) ?? first + at, corner);
        corner.applyMatrix4(object.matrixWorld);
      });
      if (upSign * triangle.getNormal(normal).y > Math.SQRT1_2) visit(triangle);
    }
  });
}

/** Meshes are hollow, so a capsule fits inside a block. What is over it there is the back of a face. */
function isInSolid(model: Object3D, feet: Vector3, character: Character): boolean {
  const { hit } = character.world.sweepSphere({
    position: feet,
    displacement: { x: 0, y: 100, z: 0 },
    radius: 0.02,
  });
  if (!hit) return false;
  // A ray finds the front of a face with any material, and this one comes from above.
  const above = new Vector3().copy(hit.point).addScaledVector(UP, 0.01);
  const [top] = new Raycaster(above, UP.clone().negate(), 0, 0.02).intersectObject(model);
  return (top?.face?.normal.clone().transformDirection(top.object.matrixWorld).y ?? 0) > 0;
}
