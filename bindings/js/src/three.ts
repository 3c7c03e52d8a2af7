/**
 * Makes colliders of three.js objects. Import it from `avoidance/three`.
 *
 * @module
 */

import { type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { checkBoolean, checkOptions, describe, toBits, wrongType } from "./check.js";
import type { Collider } from "./collider.js";
import { findParts, type Part } from "./three/parts.js";
import { splitTransform } from "./three/pose.js";
import { ShapeCache } from "./three/shapes.js";
import { World } from "./world.js";

/** Which meshes count, and what their colliders are. */
export interface ObjectOptions {
  /**
   * Follows the object as a platform: each `world.movePlatforms` takes the position and rotation that every
   * mesh and instance has then. Changes of scale or geometry are not followed. Default false.
   */
  follow?: boolean;
  /** Leaves out the meshes for which this is false. Default: all count, also those that are not visible. */
  filter?: (mesh: Mesh) => boolean;
  /** The colliders' layers. Default 1. */
  layers?: number;
  /** Makes them sensors. A mesh is only its surface, so a character leaves it once it is wholly inside. */
  sensor?: boolean;
}

/** What {@link addObject} has put in a world. */
export interface AddedObject {
  /** One for each mesh or instance that has triangles. The `userData` of each is its mesh. */
  readonly colliders: readonly Collider[];
  /** Puts the colliders where the meshes are now, at once, and carries nobody along. */
  teleport(): void;
  /** Takes the colliders out of the world, and stops following. */
  remove(): void;
}

/**
 * Adds an object and all meshes under it to `world`, as they stand now. That includes instanced and batched
 * meshes, the present pose of skinned and morphed ones, and the finest level of an `LOD`.
 *
 * ```js
 * addObject(world, gltf.scene);
 * addObject(world, lift, { follow: true });
 * ```
 *
 * @throws For a mesh with bad numbers, which it names. Nothing is added then.
 */
export function addObject(world: World, object: Object3D, options: ObjectOptions = {}): AddedObject {
  if (!(world instanceof World)) throw wrongType("world", world, "a World");
  if (!object?.isObject3D) throw wrongType("object", object, "an Object3D, such as gltf.scene");
  checkOptions("options", options, ["follow", "filter", "layers", "sensor"]);
  const { follow = false, filter = () => true, layers = 1, sensor = false } = options;
  checkBoolean("follow", follow);
  checkBoolean("sensor", sensor);
  toBits("layers", layers);
  if (typeof filter !== "function") throw wrongType("filter", filter, "a function");

  const added = new ObjectColliders(world, object);
  added.add(filter, layers, sensor);
  if (follow) world.followers.add(added.follow);
  return added;
}

const position = new Vector3();
const rotation = new Quaternion();

class ObjectColliders implements AddedObject {
  readonly colliders: Collider[] = [];
  readonly follow = (): void => this.#place("moveTo");

  readonly #world: World;
  readonly #object: Object3D;
  readonly #parts: Part[] = [];
  #isRemoved = false;

  constructor(world: World, object: Object3D) {
    this.#world = world;
    this.#object = object;
  }

  add(filter: (mesh: Mesh) => boolean, layers: number, sensor: boolean): void {
    this.#object.updateWorldMatrix(true, false);
    // Only this call also updates skinned meshes.
    this.#object.updateMatrixWorld(true);
    const shapes = new ShapeCache();
    for (const part of findParts(this.#object, filter)) {
      try {
        const matrix = part.matrix();
        if (!matrix.elements.every(Number.isFinite)) throw new RangeError("its transform is not finite");
        const shape = splitTransform(matrix, position, rotation) && shapes.get(part, rotation);
        if (!shape) continue;
        this.colliders.push(
          this.#world.add(shape, { position, rotation, layers, sensor, userData: part.mesh }),
        );
        this.#parts.push(part);
      } catch (cause) {
        this.remove();
        const reason = cause instanceof Error ? cause.message : cause;
        throw new RangeError(`mesh ${describe(part.mesh.name)}: ${reason}`, { cause });
      }
    }
  }

  teleport(): void {
    this.#checkNotRemoved();
    this.#place("teleport");
  }

  remove(): void {
    this.#checkNotRemoved();
    this.#isRemoved = true;
    this.#world.followers.delete(this.follow);
    for (const collider of this.colliders) {
      if (this.#world.has(collider)) this.#world.remove(collider);
    }
  }

  #place(how: "moveTo" | "teleport"): void {
    this.#object.updateWorldMatrix(true, true);
    for (let index = 0; index < this.#parts.length; index++) {
      const collider = this.colliders[index];
      if (this.#world.has(collider) && splitTransform(this.#parts[index].matrix(), position, rotation)) {
        collider[how](position, rotation);
      }
    }
  }

  #checkNotRemoved(): void {
    if (this.#isRemoved) throw new Error("the object was removed from its world");
  }
}
