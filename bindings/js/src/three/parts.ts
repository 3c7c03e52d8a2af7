// Finds what becomes a collider: each plain mesh, and each instance of an instanced or batched one.

import {
  type BatchedMesh,
  type InstancedMesh,
  type LOD,
  Matrix4,
  Mesh,
  type Object3D,
  type SkinnedMesh,
} from "three";

const scratch = new Matrix4();

interface Range {
  readonly start: number;
  readonly count: number;
}

/** Before r170 a batch had no public way to list its instances, and before r166 each was a geometry. */
interface EarlyBatch {
  _drawRanges?: Range[];
  _drawInfo?: { active: boolean; geometryIndex: number }[];
  _active?: boolean[];
}

export class Part {
  readonly mesh: Mesh;
  /** Its first corner, in the geometry's index or else among its vertices. */
  readonly start: number;
  /** How many corners it has at most. */
  readonly count: number;
  readonly #instance: number | null;
  /** In a batch, its geometry's id. */
  readonly #geometry: number | null;

  constructor(mesh: Mesh, instance: number | null, range: Range, geometry: number | null = null) {
    this.mesh = mesh;
    this.start = range.start;
    this.count = range.count;
    this.#instance = instance;
    this.#geometry = geometry;
  }

  /** Its transform in the world, which holds until the next call on any part. */
  matrix(): Matrix4 {
    if (this.#instance === null) return this.mesh.matrixWorld;
    (this.mesh as InstancedMesh).getMatrixAt(this.#instance, scratch);
    return scratch.premultiply(this.mesh.matrixWorld);
  }

  /** A mesh that has its vertices: its own, or a stand-in for an instance with a morph of its own. */
  posed(): Mesh {
    const mesh = this.mesh as InstancedMesh;
    if (this.#instance === null || !mesh.morphTexture) return mesh;
    const standIn = new Mesh(mesh.geometry, mesh.material);
    mesh.getMorphAt(this.#instance, standIn);
    return standIn;
  }

  /** Whether its batch has deleted it, and may have given its id to another geometry. */
  isDeleted(): boolean {
    return (
      this.#geometry !== null &&
      geometryOf(this.mesh as BatchedMesh, this.#instance as number) !== this.#geometry
    );
  }

  /** Whether its batch hides it, or its instanced mesh draws fewer. */
  isHidden(): boolean {
    if (this.#instance === null) return false;
    if (this.#geometry === null) return this.#instance >= (this.mesh as InstancedMesh).count;
    return !(this.mesh as BatchedMesh).getVisibleAt(this.#instance);
  }
}

/** Brings the world matrices of `object`, its parents and its children up to date. */
export function updateMatrices(object: Object3D): void {
  // Without `matrixAutoUpdate`, nothing else says that a matrix was edited.
  for (let it: Object3D | null = object; it; it = it.parent) it.matrixWorldNeedsUpdate = true;
  object.parent?.updateWorldMatrix(true, false);
  // Only this call also updates skinned meshes.
  object.updateMatrixWorld(true);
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
  // Its bones may be anywhere in the scene.
  for (const bone of (mesh as SkinnedMesh).skeleton?.bones ?? []) updateMatrices(bone);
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
  const { _drawRanges: ranges, _drawInfo: instances } = batch as EarlyBatch;
  const ids = ranges ? (instances ?? ranges).length : batch.maxInstanceCount;
  for (let id = 0, left = ranges ? ids : batch.instanceCount; left > 0 && id < ids; id++) {
    const geometry = geometryOf(batch, id);
    const range = geometry < 0 ? null : (ranges?.[geometry] ?? batch.getGeometryRangeAt(geometry));
    if (!range) continue;
    parts.push(new Part(batch, id, range, geometry));
    left--;
  }
}

/** Gives -1 for a deleted instance. A batch has no way to list those, and throws when asked about one. */
function geometryOf(batch: BatchedMesh, instance: number): number {
  const { _active: active, _drawInfo: instances } = batch as EarlyBatch;
  if (active) return active[instance] ? instance : -1;
  if (instances) return instances[instance].active ? instances[instance].geometryIndex : -1;
  try {
    return batch.getGeometryIdAt(instance);
  } catch {
    return -1;
  }
}
