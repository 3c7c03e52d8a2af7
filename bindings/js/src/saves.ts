// The bytes of a saved world: a tag, a count, and a record of little-endian numbers for each collider.

import { checkBytes, checkRotation, checkVector } from "./check.js";
import type { Collider } from "./collider.js";
import type { Quaternion, Vector } from "./vector.js";

/** "avw". The format's version is the byte after it. */
const TAG = 0x777661;
/**
 * In version 1 a record was only a pose, with a serial number in the fingerprint's place. Before 3 its floats
 * had 32 bits, so a platform that went on from its own position went another way after a restore.
 */
const VERSION = 3;
const HEADER_SIZE = 8;
/** A record starts with the shape's fingerprint and the layers. Then come a position and a rotation. */
const POSE_START = 8;
const POSE_FIELDS = 7;
/** After those come a byte of these flags, the length of its key, and the key in UTF-16. */
const [MATTERS, DISABLED] = [1, 2];
const FLAGS_START = POSE_START + 8 * POSE_FIELDS;
const KEY_START = FLAGS_START + 2;

export interface SavedCollider {
  /** Its {@link Collider.key}, or its serial number in a save of the first version. */
  readonly key: string | number;
  readonly fingerprint: number | null;
  /** Whether it has an id, or was changed since it was added. */
  readonly matters: boolean;
  /** Whether its mesh was there. Saves before version 3 do not say. */
  readonly isEnabled: boolean | null;
  readonly layers: number;
  readonly position: Vector;
  readonly rotation: Quaternion;
}

export function encodeWorld(colliders: readonly Collider[]): Uint8Array<ArrayBuffer> {
  const size = colliders.reduce((sum, { key }) => sum + KEY_START + 2 * key.length, HEADER_SIZE);
  const view = new DataView(new ArrayBuffer(size));
  view.setUint32(0, TAG | (VERSION << 24), true);
  view.setUint32(4, colliders.length, true);
  let at = HEADER_SIZE;
  for (const { key, shape, matters, isCopy, isEnabled, layers, position: p, rotation: r } of colliders) {
    view.setUint32(at, shape.fingerprint, true);
    view.setUint32(at + 4, layers, true);
    [p.x, p.y, p.z, r.x, r.y, r.z, r.w].forEach((value, field) => {
      view.setFloat64(at + POSE_START + 8 * field, value, true);
    });
    view.setUint8(at + FLAGS_START, (matters && !isCopy ? MATTERS : 0) | (isEnabled ? 0 : DISABLED));
    view.setUint8(at + FLAGS_START + 1, key.length);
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
  require(bytes.length >= HEADER_SIZE && (view.getUint32(0, true) & 0xffffff) === TAG);
  const version = bytes[3];
  require(version >= 1 && version <= VERSION);
  const [hasKeys, floatSize] = [version >= 2, version >= 3 ? 8 : 4];
  const saved: SavedCollider[] = [];
  for (let at = HEADER_SIZE; at < bytes.length; ) {
    const poseEnd = at + POSE_START + floatSize * POSE_FIELDS;
    const end = hasKeys ? poseEnd + 2 + 2 * bytes[poseEnd + 1] : poseEnd;
    require(end <= bytes.length);
    const first = view.getUint32(at, true);
    saved.push({
      key: hasKeys ? readKey(view, poseEnd + 2, end) : first,
      fingerprint: hasKeys ? first : null,
      matters: hasKeys && (bytes[poseEnd] & MATTERS) !== 0,
      isEnabled: version >= 3 ? (bytes[poseEnd] & DISABLED) === 0 : null,
      layers: view.getUint32(at + 4, true),
      ...readPose(view, at + POSE_START, floatSize),
    });
    at = end;
  }
  require(saved.length === view.getUint32(4, true));
  return saved;
}

function readPose(view: DataView, at: number, floatSize: number): { position: Vector; rotation: Quaternion } {
  const field = (index: number): number =>
    view[floatSize === 8 ? "getFloat64" : "getFloat32"](at + floatSize * index, true);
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
