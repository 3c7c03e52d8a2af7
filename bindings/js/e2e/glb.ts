// Writes small binary glTF files, so that the tests need no level from elsewhere.

import { BoxGeometry } from "three";

type Triple = [number, number, number];

export interface Block {
  name: string;
  translation: Triple;
  scale: Triple;
}

/** A floor at a height of 1, a step up to 1.2 from z = -3, and a wall whose face is at z = -6. */
export function room(floorName = "floor"): Block[] {
  return [
    { name: floorName, translation: [0, 0.5, 0], scale: [8, 1, 6] },
    { name: "step", translation: [0, 0.6, -5], scale: [8, 1.2, 4] },
    { name: "wall", translation: [0, 2, -6.5], scale: [8, 4, 1] },
  ];
}

/** One cube, placed by each block's node. With `bufferUri`, the file says that its vertices are there. */
export function toGlb(blocks: Block[], bufferUri?: string): Buffer {
  const corners = Buffer.from(new BoxGeometry().toNonIndexed().attributes.position.array.buffer);
  const bounds = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };
  const json = JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: blocks.map((_, index) => index) }],
    nodes: blocks.map((block) => ({ ...block, mesh: 0 })),
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.8, 0.5, 0.3, 1], metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 36, type: "VEC3", ...bounds }],
    bufferViews: [{ buffer: 0, byteLength: corners.length }],
    buffers: [{ byteLength: corners.length, uri: bufferUri }],
  });
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const chunks = Buffer.concat([chunk("JSON", text), chunk("BIN\0", corners)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

function chunk(type: string, data: Buffer): Buffer {
  return Buffer.concat([word(data.length), Buffer.from(type), data]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}
