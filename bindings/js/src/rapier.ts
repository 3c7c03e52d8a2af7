/**
 * Joins a world of `@dimforge/rapier3d` or `@dimforge/rapier3d-compat`. Import it from `avoidance/rapier`.
 *
 * @module
 */

import { checkOptions, wrongType } from "./check.js";
import type { Collider } from "./collider.js";
import { Bodies } from "./rapier/bodies.js";
import { Mirror } from "./rapier/mirror.js";
import type { RapierCollider, RapierWorld } from "./rapier/types.js";
import { World } from "./world.js";

export type { RapierBody, RapierCollider, RapierWorld } from "./rapier/types.js";

/** Which of rapier's colliders count. */
export interface RapierOptions<C> {
  /** Leaves out those for which this is false, such as a character's own hit box. It is asked once for each. */
  filter?: (collider: C) => boolean;
}

/** What {@link addRapier} keeps up to date. */
export interface AddedRapier<C> {
  /** The copies of one of rapier's colliders, as to give them a `surface`. A compound has one for each part. */
  collidersOf(collider: C): readonly Collider[];
  /** Takes all copies out of the world, and stops following. */
  remove(): void;
}

/**
 * Lets the characters of `world` meet all that is in `physics`, now and later. Its colliders block, its moving
 * bodies carry, and its sensors are sensors. Characters push its dynamic bodies, and are shoved by them.
 *
 * ```js
 * addRapier(world, physics);
 *
 * // In each tick:
 * physics.step();
 * world.movePlatforms(dt);
 * player.step({ stick }, dt);
 * ```
 *
 * Each copy's `userData` is rapier's collider, and its `layers` are that one's collision groups. Soft bodies
 * are left out.
 *
 * @throws For a shape that cannot be copied, which it names. So does `movePlatforms` for a later one, once.
 */
export function addRapier<C extends RapierCollider>(
  world: World,
  physics: RapierWorld<C>,
  options: RapierOptions<C> = {},
): AddedRapier<C> {
  if (!(world instanceof World)) throw wrongType("world", world, "a World");
  if (typeof physics?.forEachCollider !== "function") throw wrongType("physics", physics, "rapier's World");
  checkOptions("options", options, ["filter"]);
  const { filter = () => true } = options;
  if (typeof filter !== "function") throw wrongType("filter", filter, "a function");
  if (world.afterStep) throw new Error("the world follows a rapier world already");
  return new Link(world, physics, filter);
}

class Link<C extends RapierCollider> implements AddedRapier<C> {
  readonly #world: World;
  readonly #physics: RapierWorld<C>;
  readonly #filter: (collider: C) => boolean;
  readonly #bodies: Bodies;
  /** Null for a collider that is left out. */
  readonly #mirrors = new Map<C, Mirror | null>();

  constructor(world: World, physics: RapierWorld<C>, filter: (collider: C) => boolean) {
    this.#world = world;
    this.#physics = physics;
    this.#filter = filter;
    this.#bodies = new Bodies(world);
    world.followers.add(this.#follow);
    world.afterStep = this.#bodies.giveImpulses;
    try {
      this.#follow(0);
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  collidersOf(collider: C): readonly Collider[] {
    if (this.#world.followers.has(this.#follow) && !this.#mirrors.has(collider)) this.#add(collider);
    return this.#mirrors.get(collider)?.colliders ?? [];
  }

  remove(): void {
    if (!this.#world.followers.delete(this.#follow)) return;
    this.#world.afterStep = null;
    for (const mirror of this.#mirrors.values()) mirror?.clear();
    this.#mirrors.clear();
    this.#bodies.clear();
  }

  readonly #follow = (dt: number): void => {
    this.#bodies.follow(this.#physics);
    let count = 0;
    this.#physics.forEachCollider((collider) => {
      count++;
      if (!this.#mirrors.has(collider)) this.#add(collider);
      this.#mirrors.get(collider)?.follow(this.#bodies, dt);
    });
    if (count === this.#mirrors.size) return;
    for (const [collider, mirror] of this.#mirrors) {
      if (!collider.isValid() && this.#mirrors.delete(collider)) mirror?.clear();
    }
  };

  #add(collider: C): void {
    this.#mirrors.set(collider, null);
    if (collider.isDeformable?.() || !this.#filter(collider)) return;
    this.#mirrors.set(collider, new Mirror(this.#world, collider));
  }
}
