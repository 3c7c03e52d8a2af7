// Finds what becomes a collider: each plain mesh, and each instance of an instanced or batched one.

import { type BatchedMesh, type InstancedMesh, type LOD, Matrix4, type Mesh, type Object3D } from "three";

const scratch = new Matrix4();

export class Part {
  readonly mesh: Mesh;
  /** Its first corner, in the geometry's index or else among its vertices. */
  readonly start: number;
  /** How many corners it has at most. */
  readonly count: number;
  readonly #instance: number | null;

  constructor(mesh: Mesh, instance: number | null, range: { start: number; count: number }) {
    this.mesh = mesh;
    this.start = range.start;
    this.count = range.count;
    this.#instance = instance;
  }

  /** Its transform in the world, which holds until the next call on any part. */
  matrix(): Matrix4 {
    if (this.#instance === null) return this.mesh.matrixWorld;
    (this.mesh as InstancedMesh).getMatrixAt(this.#instance, scratch);
    return scratch.premultiply(this.mesh.matrixWorld);
  }
}

export function findParts(object: Object3D, filter: (mesh: Mesh) => boolean, parts: Part[] = []): Part[] {
  // three.js draws wide lines as meshes.
  const isMesh = (object as Mesh).isMesh && !("isLineSegments2" in object);
  if (isMesh && filter(object as Mesh)) addParts(object as Mesh, parts);
  const coarser = (object as LOD).isLOD ? (object as LOD).levels.slice(1).map((level) => level.object) : [];
  for (const child of object.children) {
    if (!coarser.includes(child)) findParts(child, filter, parts);
  }
  return parts;
}

function addParts(mesh: Mesh, parts: Part[]): void {
  if ((mesh as BatchedMesh).isBatchedMesh) {
    addBatch(mesh as BatchedMesh, parts);
  } else if ((mesh as InstancedMesh).isInstancedMesh) {
    for (let id = 0; id < (mesh as InstancedMesh).count; id++)
      parts.push(new Part(mesh, id, mesh.geometry.drawRange));
  } else {
    parts.push(new Part(mesh, null, mesh.geometry.drawRange));
  }
}

function addBatch(batch: BatchedMesh, parts: Part[]): void {
  let left = batch.instanceCount;
  for (let id = 0; left > 0 && id < batch.maxInstanceCount; id++) {
    const geometry = geometryOf(batch, id);
    const range = geometry < 0 ? null : batch.getGeometryRangeAt(geometry);
    if (!range) continue;
    parts.push(new Part(batch, id, range));
    left--;
  }
}

/** Gives -1 for a deleted instance. A batch has no way to list those, and throws when asked about one. */
function geometryOf(batch: BatchedMesh, instance: number): number {
  try {
    return batch.getGeometryIdAt(instance);
  } catch {
    return -1;
  }
}
