// The bytes of a saved world: a tag, a count, and a record of little-endian numbers for each collider.

import { checkRotation, checkVector, wrongType } from "./check.js";
import type { Quaternion, Vector } from "./vector.js";

/** "avw" and the format's version. */
const TAG = 0x01777661;
const HEADER_SIZE = 8;
/** A serial number, layers, a position and a rotation. */
const RECORD_SIZE = 36;

export interface Pose {
  readonly serial: number;
  readonly layers: number;
  readonly position: Vector;
  readonly rotation: Quaternion;
}

export function encodePoses(poses: readonly Pose[]): Uint8Array {
  const view = new DataView(new ArrayBuffer(HEADER_SIZE + RECORD_SIZE * poses.length));
  view.setUint32(0, TAG, true);
  view.setUint32(4, poses.length, true);
  poses.forEach(({ serial, layers, position: p, rotation: r }, index) => {
    const at = HEADER_SIZE + RECORD_SIZE * index;
    view.setUint32(at, serial, true);
    view.setUint32(at + 4, layers, true);
    [p.x, p.y, p.z, r.x, r.y, r.z, r.w].forEach((value, field) => {
      view.setFloat32(at + 8 + 4 * field, value, true);
    });
  });
  return new Uint8Array(view.buffer);
}

/** The poses by serial number. All are checked, so that a restore is whole or does not begin. */
export function decodePoses(bytes: Uint8Array): Map<number, Pose> {
  if (!(bytes instanceof Uint8Array)) throw wrongType("bytes", bytes, "a Uint8Array");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const hasHeader = bytes.length >= HEADER_SIZE && view.getUint32(0, true) === TAG;
  if (!hasHeader || bytes.length !== HEADER_SIZE + RECORD_SIZE * view.getUint32(4, true)) {
    throw new RangeError("bytes are no saved world");
  }
  const poses = new Map<number, Pose>();
  for (let at = HEADER_SIZE; at < bytes.length; at += RECORD_SIZE) {
    const field = (index: number): number => view.getFloat32(at + 8 + 4 * index, true);
    const position = { x: field(0), y: field(1), z: field(2) };
    const rotation = { x: field(3), y: field(4), z: field(5), w: field(6) };
    checkVector("a saved position", position);
    checkRotation("a saved rotation", rotation);
    const serial = view.getUint32(at, true);
    poses.set(serial, { serial, layers: view.getUint32(at + 4, true), position, rotation });
  }
  return poses;
}
