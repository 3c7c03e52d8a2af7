import type { Character, World } from "avoidance";
import { type Material, type Mesh, type Object3D, Texture, type Vector3 } from "three";

/** A place to walk: what is drawn, and the world that was made of it. */
export interface Level {
  readonly name: string;
  readonly scenery: Object3D;
  readonly world: World;
  readonly start: Vector3;
  /** The crowd wanders round this point. */
  readonly meetingPoint: Vector3;
  /** Whoever falls below this height starts again. */
  readonly bottom: number;
  /** Poses the moving meshes, which the world follows. */
  animate?(time: number): void;
  /** Lets the level act on a character before its step, and gives the grip of its ground. */
  affect?(character: Character): number;
}

/** Frees what a level holds on the graphics card. Its world needs no such call. */
export function disposeScenery({ scenery }: Level): void {
  scenery.removeFromParent();
  scenery.traverse((object) => {
    const { geometry, material = [] } = object as Partial<Mesh>;
    geometry?.dispose();
    for (const each of [material].flat() as Material[]) {
      for (const value of Object.values(each)) if (value instanceof Texture) value.dispose();
      each.dispose();
    }
  });
}
