// Makes a level of the user's own file.

import { Character, World } from "avoidance";
import { addObject } from "avoidance/three";
import { Box3, Group, LoadingManager, type Mesh, type Object3D, Vector3, type WebGLRenderer } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";
import type { Level } from "./level.js";
import { block } from "./props.js";
import { findStart } from "./start.js";

const MAX_MEGABYTES = 500;
/** A little inside the range where the promise holds. */
const MAX_COORDINATE = 8000;
/** The added ground reaches this far past the model. */
const GROUND_MARGIN = 20;
/** It lies this far under the model, so that the two do not flicker through each other. */
const GROUND_GAP = 0.05;

export async function importLevel(file: File, renderer: WebGLRenderer): Promise<Level> {
  const model = await parse(file, renderer);
  const world = new World();
  if (addObject(world, model).colliders.length === 0) throw new Error("it has no triangles");
  const bounds = new Box3().setFromObject(model, true);
  if (![...bounds.min, ...bounds.max].every((coordinate) => Math.abs(coordinate) <= MAX_COORDINATE)) {
    throw new Error(`it reaches more than ${MAX_COORDINATE} m from the origin. Is it in metres?`);
  }
  const ground = groundUnder(bounds);
  // The model's own floor comes first. One without any, such as a statue, is seen from the ground.
  const beside = new Vector3(ground.position.x, bounds.min.y, bounds.max.z + GROUND_MARGIN / 4);
  const start = findStart(model, bounds, new Character(world)) ?? beside;
  addObject(world, ground);
  model.traverse((object) => {
    object.castShadow = object.receiveShadow = true;
  });
  const scenery = new Group().add(model, ground);
  return { name: file.name, scenery, world, start, meetingPoint: start, bottom: bounds.min.y - 20 };
}

function groundUnder(bounds: Box3): Mesh {
  const size = bounds.getSize(new Vector3()).addScalar(2 * GROUND_MARGIN);
  const { x, z } = bounds.getCenter(new Vector3());
  return block("ground", 0x76859a, [size.x, 1, size.z], [x, bounds.min.y - GROUND_GAP - 1, z]);
}

async function parse(file: File, renderer: WebGLRenderer): Promise<Object3D> {
  if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  const bytes = await file.arrayBuffer();
  checkHeader(bytes);
  const manager = new LoadingManager().setURLModifier((address) => {
    if (/^(blob|data):/.test(address)) return address;
    throw new Error(`it needs another file, ${address}. Export it with everything embedded`);
  });
  const [draco, ktx2] = [new DRACOLoader(), new KTX2Loader().detectSupport(renderer)];
  const loader = new GLTFLoader(manager)
    .setDRACOLoader(draco)
    .setKTX2Loader(ktx2)
    .setMeshoptDecoder(MeshoptDecoder);
  try {
    const { scene } = await loader.parseAsync(bytes, "");
    if (!scene) throw new Error("it has no scene");
    return scene;
  } finally {
    draco.dispose();
    ktx2.dispose();
  }
}

/** The loader's own errors for these two faults speak of JSON and of array lengths. */
function checkHeader(bytes: ArrayBuffer): void {
  if (bytes.byteLength < 12 || new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") {
    throw new Error("it is not a binary glTF file (.glb)");
  }
  const length = new DataView(bytes).getUint32(8, true);
  if (bytes.byteLength < length)
    throw new Error(`it is cut short, at ${bytes.byteLength} of ${length} bytes`);
}
