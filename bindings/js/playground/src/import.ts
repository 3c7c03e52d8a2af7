// Reads the user's own glTF file.

import { LoadingManager, type Object3D, type WebGLRenderer } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { KTX2Loader } from "three/addons/loaders/KTX2Loader.js";

const MAX_MEGABYTES = 500;

/** `others` are the files that came with it, such as a `.gltf` file's buffers and textures. */
export async function loadModel(
  file: File,
  others: readonly File[],
  renderer: WebGLRenderer,
): Promise<Object3D> {
  if (file.size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  const bytes = await file.arrayBuffer();
  if (!/\.gltf$/i.test(file.name)) checkHeader(bytes);
  const addresses = new Map(others.map((it) => [it.name, URL.createObjectURL(it)]));
  const manager = new LoadingManager().setURLModifier((address) => {
    const found = /^(blob|data):/.test(address) ? address : addresses.get(fileName(address));
    if (!found) throw new Error(`it needs another file, ${address}. Drop them all together`);
    return found;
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
    for (const address of addresses.values()) URL.revokeObjectURL(address);
  }
}

function fileName(address: string): string {
  return decodeURIComponent(address).replace(/.*[\\/]/, "");
}

/** The loader's own errors for these two faults speak of JSON and of array lengths. */
function checkHeader(bytes: ArrayBuffer): void {
  if (bytes.byteLength < 12 || new TextDecoder().decode(bytes.slice(0, 4)) !== "glTF") {
    throw new Error("it is not a binary glTF file (.glb), nor a .gltf");
  }
  const length = new DataView(bytes).getUint32(8, true);
  if (bytes.byteLength < length)
    throw new Error(`it is cut short, at ${bytes.byteLength} of ${length} bytes`);
}
