import { readFileSync } from "node:fs";
import { type Mesh, type Object3D, Triangle, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";

/** The triangles of an OBJ or GLB file in world space, as 32-bit floats. */
export async function loadLevel(path: string): Promise<Triangle[]> {
  const bytes = readFileSync(path);
  const scene = path.endsWith(".glb") ? await parseGlb(bytes) : new OBJLoader().parse(bytes.toString());
  const triangles: Triangle[] = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (!(object as Mesh).isMesh) return;
    const { index, attributes } = (object as Mesh).geometry;
    const corner = (at: number): Vector3 => {
      const point = new Vector3().fromBufferAttribute(attributes.position, index?.getX(at) ?? at);
      return point.fromArray(new Float32Array(point.applyMatrix4(object.matrixWorld).toArray()));
    };
    for (let at = 0; at + 2 < (index ?? attributes.position).count; at += 3) {
      triangles.push(new Triangle(corner(at), corner(at + 1), corner(at + 2)));
    }
  });
  return triangles;
}

async function parseGlb(bytes: Buffer): Promise<Object3D> {
  // Node cannot decode images, and the walks need none.
  const loader = new GLTFLoader().register((parser) => {
    parser.assignTexture = async () => null;
    return { name: "no textures" };
  });
  return (await loader.parseAsync(new Uint8Array(bytes).buffer, "")).scene;
}
