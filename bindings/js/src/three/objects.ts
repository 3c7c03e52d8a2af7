import { type Mesh, type Object3D, Quaternion, Vector3 } from "three";
import { checkBoolean, checkOptions, choose, describe, toBits, wrongType } from "../check.js";
import type { Collider, ColliderOptions } from "../collider.js";
import { type Surface, writeSurface } from "../surface.js";
import { World } from "../world.js";
import { findParts, type Part, updateMatrices } from "./parts.js";
import { splitTransform } from "./pose.js";
import { ShapeCache } from "./shapes.js";

/** Which meshes count, and what their colliders are. */
export interface ObjectOptions {
  /**
   * Follows the object as a platform: each `world.movePlatforms` takes the position and rotation that every
   * mesh and instance has then. One that is taken out of the scene, or an instance that is hidden or
   * deleted, stops blocking. Other changes of scale or geometry are not followed. Default false.
   */
  follow?: boolean;
  /** Leaves out the meshes for which this is false. Default: all count, also those that are not visible. */
  filter?: (mesh: Mesh) => boolean;
  /** The colliders' layers. Default 1. */
  layers?: number;
  /** Makes them sensors. Default false. */
  sensor?: boolean;
  /**
   * A `"mesh"` is each triangle, and hollow. A `"hull"` is the solid convex wrap of each mesh, of up to
   * 10,000 different points. Default: a hull for sensors and for a closed, convex one-way mesh, and else a mesh.
   */
  shape?: "mesh" | "hull";
  /** The colliders' surface. Default: plain. */
  surface?: Surface;
  /** Gives the colliders the ids `id/0`, `id/1` and so on, in the order of the object's meshes. */
  id?: string | number;
}

/** What {@link addObject} has put in a world. */
export interface AddedObject {
  /** One for each mesh or instance that has triangles. The `userData` of each is its mesh. */
  readonly colliders: readonly Collider[];
  /** Puts the colliders where the meshes are now, at once, and carries nobody along. */
  teleport(): void;
  /** Takes the colliders out of the world, frees their shapes, and stops following. */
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
  checkOptions("options", options, ["follow", "filter", "layers", "sensor", "shape", "surface", "id"]);
  const { follow = false, filter = () => true, layers = 1, sensor = false, surface, id } = options;
  const { shape = sensor ? "hull" : "mesh" } = options;
  checkBoolean("follow", follow);
  checkBoolean("sensor", sensor);
  toBits("layers", layers);
  choose("shape", shape, ["mesh", "hull"]);
  if (surface !== undefined) writeSurface(surface);
  if (typeof filter !== "function") throw wrongType("filter", filter, "a function");

  // From inside, the underside of a hollow one-way platform would be one more floor.
  const isSlab = surface?.oneWay === true && options.shape === undefined && !sensor;
  const added = new ObjectColliders(world, object);
  added.add(filter, new ShapeCache(isSlab ? "solid" : shape), { layers, sensor, surface, id });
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
  #hasHadParent = false;
  #hasHadScene = false;

  constructor(world: World, object: Object3D) {
    this.#world = world;
    this.#object = object;
  }

  add(filter: (mesh: Mesh) => boolean, shapes: ShapeCache, options: ColliderOptions): void {
    this.#notePresence();
    updateMatrices(this.#object);
    for (const part of findParts(this.#object, filter)) {
      try {
        const matrix = part.matrix();
        if (!matrix.elements.every(Number.isFinite)) throw new RangeError("its transform is not finite");
        const shape = splitTransform(matrix, position, rotation) && shapes.get(part, rotation);
        if (!shape) continue;
        const id = options.id === undefined ? undefined : `${options.id}/${this.colliders.length}`;
        const collider = this.#world.add(shape, { ...options, id, position, rotation, userData: part.mesh });
        collider.enable(!part.isHidden());
        this.colliders.push(collider);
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
      this.#world.remove(collider);
      collider.shape.free();
    }
  }

  #place(how: "moveTo" | "teleport"): void {
    const isPresent = this.#notePresence();
    updateMatrices(this.#object);
    for (let index = 0; index < this.#parts.length; index++) {
      const collider = this.colliders[index];
      const part = this.#parts[index];
      if (!this.#world.has(collider) || (part.isDeleted() && this.#world.remove(collider))) continue;
      const isThere =
        isPresent &&
        this.#holds(part.mesh) &&
        !part.isHidden() &&
        splitTransform(part.matrix(), position, rotation);
      const isBack = collider.enable(isThere);
      if (isThere) collider[isBack ? "teleport" : how](position, rotation);
    }
  }

  /** Whether the object still has a parent and a scene, if it has ever had them. */
  #notePresence(): boolean {
    let root = this.#object;
    while (root.parent) root = root.parent;
    const hasParent = root !== this.#object;
    const hasScene = "isScene" in root;
    this.#hasHadParent ||= hasParent;
    this.#hasHadScene ||= hasScene;
    return hasParent === this.#hasHadParent && hasScene === this.#hasHadScene;
  }

  /** Whether `mesh` is still under the object. */
  #holds(mesh: Object3D): boolean {
    let holder: Object3D | null = mesh;
    while (holder && holder !== this.#object) holder = holder.parent;
    return holder !== null;
  }

  #checkNotRemoved(): void {
    if (this.#isRemoved) throw new Error("the object was removed from its world");
  }
}
