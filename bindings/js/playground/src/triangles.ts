import { type InstancedMesh, Matrix4, type Mesh, type Object3D, Triangle } from "three";

export function meshesOf(model: Object3D): Mesh[] {
  model.updateMatrixWorld(true);
  return model.getObjectsByProperty("isMesh", true) as Mesh[];
}

/** Visits each triangle in world space, once for each instance. Its corners go anticlockwise round its front. */
export function visitTriangles(meshes: readonly Mesh[], visit: (triangle: Triangle) => void): void {
  const [triangle, matrix] = [new Triangle(), new Matrix4()];
  for (const mesh of meshes) {
    const { index, attributes } = mesh.geometry;
    const instances = (mesh as InstancedMesh).isInstancedMesh ? (mesh as InstancedMesh) : null;
    for (let instance = 0; instance < (instances?.count ?? 1); instance++) {
      matrix.identity();
      instances?.getMatrixAt(instance, matrix);
      const { a, b, c } = triangle;
      const corners = matrix.premultiply(mesh.matrixWorld).determinant() < 0 ? [a, c, b] : [a, b, c];
      for (let first = 0; first + 2 < ((index ?? attributes.position)?.count ?? 0); first += 3) {
        corners.forEach((corner, at) => {
          mesh.getVertexPosition(index?.getX(first + at) ?? first + at, corner).applyMatrix4(matrix);
        });
        visit(triangle);
      }
    }
  }
}
