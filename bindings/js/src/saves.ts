// The bytes of a saved world: a tag, a count, and a record of little-endian numbers for each collider.

import { checkBytes, checkRotation, checkVector } from "./check.js";
import type { Collider } from "./collider.js";
import type { Quaternion, Vector } from "./vector.js";

/** "avw" and the format's version. */
const TAG = 0x02777661;
const HEADER_SIZE = 8;
/** The shape's fingerprint, layers, a position and a rotation. */
const POSE_SIZE = 36;
/** After those come whether it must be found, the length of its key, and the key in UTF-16. */
const KEY_START = POSE_SIZE + 2;
/** In the first version a record was only a pose, with a serial number in the fingerprint's place. */
const FIRST_TAG = 0x01777661;

export interface SavedCollider {
  /** Its {@link Collider.key}, or its serial number in a save of the first version. */
  readonly key: string | number;
  readonly fingerprint: number | null;
  /** Whether it has an id, or was changed since it was added. */
  readonly matters: boolean;
  readonly layers: number;
  readonly position: Vector;
  readonly rotation: Quaternion;
}

export function encodeWorld(colliders: readonly Collider[]): Uint8Array<ArrayBuffer> {
  const size = colliders.reduce((sum, { key }) => sum + KEY_START + 2 * key.length, HEADER_SIZE);
  const view = new DataView(new ArrayBuffer(size));
  view.setUint32(0, TAG, true);
  view.setUint32(4, colliders.length, true);
  let at = HEADER_SIZE;
  for (const { key, shape, matters, isCopy, layers, position: p, rotation: r } of colliders) {
    view.setUint32(at, shape.fingerprint, true);
    view.setUint32(at + 4, layers, true);
    [p.x, p.y, p.z, r.x, r.y, r.z, r.w].forEach((value, field) => {
      view.setFloat32(at + 8 + 4 * field, value, true);
    });
    view.setUint8(at + POSE_SIZE, Number(matters && !isCopy));
    view.setUint8(at + POSE_SIZE + 1, key.length);
    at += KEY_START;
    for (let index = 0; index < key.length; index++, at += 2) view.setUint16(at, key.charCodeAt(index), true);
  }
  return new Uint8Array(view.buffer);
}

/** All records are checked, so that a restore is whole or does not begin. */
export function decodeWorld(bytes: Uint8Array): SavedCollider[] {
  checkBytes(bytes);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const require = (holds: boolean): void => {
    if (!holds) throw new RangeError("bytes are no saved world");
  };
  require(bytes.length >= HEADER_SIZE && [TAG, FIRST_TAG].includes(view.getUint32(0, true)));
  const hasKeys = view.getUint32(0, true) === TAG;
  const saved: SavedCollider[] = [];
  for (let at = HEADER_SIZE; at < bytes.length; ) {
    const end = hasKeys ? at + KEY_START + 2 * bytes[at + POSE_SIZE + 1] : at + POSE_SIZE;
    require(end <= bytes.length);
    const first = view.getUint32(at, true);
    saved.push({
      key: hasKeys ? readKey(view, at + KEY_START, end) : first,
      fingerprint: hasKeys ? first : null,
      matters: hasKeys && bytes[at + POSE_SIZE] !== 0,
      layers: view.getUint32(at + 4, true),
      ...readPose(view, at + 8),
    });
    at = end;
  }
  require(saved.length === view.getUint32(4, true));
  return saved;
}

function readPose(view: DataView, at: number): { position: Vector; rotation: Quaternion } {
  const field = (index: number): number => view.getFloat32(at + 4 * index, true);
  const position = { x: field(0), y: field(1), z: field(2) };
  const rotation = { x: field(3), y: field(4), z: field(5), w: field(6) };
  checkVector("a saved position", position);
  checkRotation("a saved rotation", rotation);
  return { position, rotation };
}

function readKey(view: DataView, start: number, end: number): string {
  let key = "";
  for (let at = start; at < end; at += 2) key += String.fromCharCode(view.getUint16(at, true));
  return key;
}
