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

const CORNERS = Buffer.from(new BoxGeometry().toNonIndexed().attributes.position.array.buffer);

export interface Extras {
  /** The file says that its vertices are there. */
  bufferUri?: string;
  /** A point light with the brightness of Blender's default lamp. */
  lamp?: boolean;
  /** A green texture that needs the Basis transcoder. */
  ktx2?: boolean;
}

/** One cube, placed by each block's node. */
function toJson(blocks: Block[], { bufferUri, lamp, ktx2 }: Extras): string {
  const bounds = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };
  const nodes: object[] = blocks.map((block) => ({ ...block, mesh: 0 }));
  if (lamp) nodes.push({ translation: [0, 4, 0], extensions: { KHR_lights_punctual: { light: 0 } } });
  const color = ktx2 ? { baseColorTexture: { index: 0 } } : { baseColorFactor: [0.8, 0.5, 0.3, 1] };
  return JSON.stringify({
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_lights_punctual", "KHR_texture_basisu"],
    extensions: { KHR_lights_punctual: { lights: [{ type: "point", intensity: 54_351 }] } },
    scenes: [{ nodes: nodes.map((_, index) => index) }],
    nodes,
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { ...color, metallicFactor: 0 } }],
    textures: [{ extensions: { KHR_texture_basisu: { source: 0 } } }],
    images: [{ uri: `data:image/ktx2;base64,${greenKtx2().toString("base64")}` }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 36, type: "VEC3", ...bounds }],
    bufferViews: [{ buffer: 0, byteLength: CORNERS.length }],
    buffers: [{ byteLength: CORNERS.length, uri: bufferUri }],
  });
}

export function toGlb(blocks: Block[], extras: Extras = {}): Buffer {
  const json = toJson(blocks, extras);
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const chunks = Buffer.concat([chunk("JSON", text), chunk("BIN\0", CORNERS)]);
  return Buffer.concat([Buffer.from("glTF"), word(2), word(12 + chunks.length), chunks]);
}

/** The files by name, with the vertices first. */
export function toGltf(blocks: Block[]): Record<string, Buffer> {
  return {
    "my cube.bin": CORNERS,
    "room.gltf": Buffer.from(toJson(blocks, { bufferUri: "data/my%20cube.bin" })),
  };
}

/** One block of 4 × 4 pixels in UASTC. */
function greenKtx2(): Buffer {
  const words = (...values: number[]): Buffer => Buffer.concat(values.map(word));
  const [formatAt, formatSize, blockAt] = [104, 44, 160];
  return Buffer.concat([
    Buffer.from("\xabKTX 20\xbb\r\n\x1a\n", "latin1"),
    // No Vulkan format, 4 × 4, one face, one level and no further compression.
    words(0, 1, 4, 4, 0, 0, 1, 1, 0),
    words(formatAt, formatSize, 0, 0, 0, 0, 0, 0),
    words(blockAt, 0, 16, 0, 16, 0),
    // The format: UASTC in sRGB, with one sample of 128 bits.
    words(formatSize, 0, 0x00280002, 0x000201a6, 0x0303, 16, 0, 0x007f0000, 0, 0, 0xffffffff),
    words(0, 0, 0),
    // Five bits choose a solid colour, and red, green, blue and alpha follow.
    words(0x17 + 255 * 2 ** 13 + 7 * 2 ** 29, 31, 0, 0),
  ]);
}

function chunk(type: string, data: Buffer): Buffer {
  return Buffer.concat([word(data.length), Buffer.from(type), data]);
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}
