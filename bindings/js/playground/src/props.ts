// Named meshes to build a course of. Each stands on the point that it is given.

import {
  BoxGeometry,
  type BufferGeometry,
  CanvasTexture,
  CylinderGeometry,
  ExtrudeGeometry,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Shape,
  SRGBColorSpace,
  Vector2,
} from "three";
import { chequered } from "./stage.js";

export type Triple = [x: number, y: number, z: number];
export type Pair = [number, number];

export function prop(name: string, color: number, geometry: BufferGeometry, base: Triple): Mesh {
  const mesh = new Mesh(geometry, chequered(color));
  mesh.name = name;
  mesh.castShadow = mesh.receiveShadow = true;
  mesh.position.set(...base);
  return mesh;
}

export function block(name: string, color: number, size: Triple, base: Triple): Mesh {
  return prop(name, color, new BoxGeometry(...size).translate(0, size[1] / 2, 0), base);
}

export function disc(name: string, color: number, [radius, height]: Pair, base: Triple): Mesh {
  return prop(
    name,
    color,
    new CylinderGeometry(radius, radius, height, 40).translate(0, height / 2, 0),
    base,
  );
}

/** A solid of this width along X. Its side has the `outline`, as (z, y). */
export function profile(name: string, color: number, outline: Pair[], width: number, base: Triple): Mesh {
  const side = new Shape(outline.map((corner) => new Vector2(...corner)));
  const geometry = new ExtrudeGeometry(side, { depth: width, bevelEnabled: false });
  return prop(name, color, geometry.translate(0, 0, -width / 2).rotateY(-Math.PI / 2), base);
}

/** A wall through the `corners`, as (x, z), with a post at each. */
export function wall(name: string, color: number, corners: Pair[]): Mesh[] {
  const [height, thickness] = [1.2, 0.3];
  const posts = corners.map(([x, z]) => disc(name, color, [0.7 * thickness, height + 0.08], [x, 0, z]));
  const spans = corners.slice(1).map(([x, z], index) => {
    const [fromX, fromZ] = corners[index];
    const length = Math.hypot(x - fromX, z - fromZ);
    const span = block(name, color, [thickness, height, length], [(x + fromX) / 2, 0, (z + fromZ) / 2]);
    return span.rotateY(Math.atan2(x - fromX, z - fromZ));
  });
  return [...posts, ...spans];
}

/** Words painted on the floor. */
export function lettering(text: string, [x, z]: Pair): Mesh {
  const canvas = Object.assign(document.createElement("canvas"), { width: 512, height: 128 });
  const context = canvas.getContext("2d");
  if (context) {
    Object.assign(context, { font: "bold 84px sans-serif", fillStyle: "white", textAlign: "center" });
    context.fillText(text, 256, 94, 500);
  }
  const map = Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 8 });
  const paint = new MeshBasicMaterial({ map, transparent: true, opacity: 0.8, depthWrite: false });
  const mesh = new Mesh(new PlaneGeometry(3, 1).rotateX(-Math.PI / 2), paint);
  mesh.position.set(x, 0.01, z);
  return mesh;
}
