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
  /** Lets the level act on a character before its step. */
  affect?(character: Character): void;
}

/** Frees what a level holds in its world and on the graphics card. */
export function disposeLevel({ world, scenery }: Level): void {
  world.free();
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
