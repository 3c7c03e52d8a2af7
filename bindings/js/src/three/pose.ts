// Takes the rigid part out of a transform. `Matrix4.decompose` cannot do that with shear or a flat axis.

import { Matrix4, type Quaternion, Vector3 } from "three";

const axes = [new Vector3(), new Vector3(), new Vector3()];
const normal = new Vector3();
const basis = new Matrix4();

/**
 * Finds a position and a rotation that follow every rigid motion of `matrix`. The rest of it, which is scale,
 * shear and mirroring, goes into the shape.
 *
 * @returns False if the matrix leaves no triangle an area, as when an instance is hidden by a scale of 0.
 */
export function splitTransform(matrix: Matrix4, position: Vector3, rotation: Quaternion): boolean {
  for (let index = 0; index < 3; index++) axes[index].setFromMatrixColumn(matrix, index);
  for (let index = 0; index < 3; index++) {
    const first = axes[index];
    const second = axes[(index + 1) % 3];
    if (normal.crossVectors(first, second).lengthSq() === 0) continue;
    const third = axes[(index + 2) % 3].copy(normal).normalize();
    second.crossVectors(third, first.normalize());
    rotation.setFromRotationMatrix(basis.makeBasis(axes[0], axes[1], axes[2])).normalize();
    position.setFromMatrixPosition(matrix);
    return true;
  }
  return false;
}
