import type { Collider } from "../collider.js";
import { Quat, Vec3, type Vector } from "../vector.js";
import type { World } from "../world.js";
import type { Bodies, BodyCopy } from "./bodies.js";
import { canBeResized, type Part, partsOf, place } from "./shapes.js";
import type { RapierCollider } from "./types.js";

/** A collider has teleported if it went this many times as far as its body's speed explains, */
const SPEED_MARGIN = 2;
/** and this much more, which the solver may move a body without giving it speed. */
const CORRECTION = 0.05;
/** A body that is farther out has fallen off the world. */
const FARTHEST = 1e8;

const pose = { position: new Vec3(), rotation: new Quat() };
const partPose = { position: new Vec3(), rotation: new Quat() };

/** The copies of one of rapier's colliders. rapier tells of no change, so each tick looks for all. */
export class Mirror {
  colliders: readonly Collider[] = [];

  readonly #world: World;
  readonly #source: RapierCollider;
  /** After `restoreSnapshot`, rapier names its first body as the parent of each collider that has none. */
  readonly #hasBody: boolean;
  #parts: readonly Part[] = [];
  #shape: unknown;
  /** Null for a shape that has no setters. Those leave the collider's `shape` as it was. */
  #volume: number | null = null;
  #isSensor = false;
  #groups = -1;
  #body: BodyCopy | undefined;
  #restitution = 0;

  constructor(world: World, source: RapierCollider) {
    this.#world = world;
    this.#source = source;
    this.#hasBody = source.translationWrtParent?.() !== null;
    this.#readPose();
    this.#build();
  }

  follow(bodies: Bodies, dt: number): void {
    const source = this.#source;
    const body = this.#hasBody ? bodies.get(source.parent()) : undefined;
    const isSound = this.#readPose();
    const isResized = this.#volume !== null && this.#volume !== source.volume();
    if (isSound && (isResized || this.#shape !== source.shape || this.#isSensor !== source.isSensor()))
      this.#build();
    const isEnabled = isSound && source.isEnabled() && (body?.isEnabled ?? true);
    const groups = source.collisionGroups() >>> 16;
    const restitution = body?.isDynamic ? source.restitution() : 0;
    const isAttached = body === this.#body && restitution === this.#restitution;
    for (let index = 0; index < this.colliders.length; index++) {
      const collider = this.colliders[index];
      if (!this.#world.has(collider)) continue;
      if (groups !== this.#groups) collider.layers = groups;
      if (body && !isAttached) this.#world.raw.attach(collider.slot, body.index, restitution);
      collider.enable(isEnabled);
      if (isEnabled) move(collider, this.#parts[index], body, dt);
    }
    this.#groups = groups;
    this.#body = body;
    this.#restitution = restitution;
  }

  clear(): void {
    for (const collider of this.colliders) this.#world.remove(collider);
    for (const { shape } of this.#parts) shape.free();
    this.colliders = this.#parts = [];
  }

  /** Gives false for a body that has fallen out of all range, or whose numbers are broken. */
  #readPose(): boolean {
    pose.position.copy(this.#source.translation(pose.position));
    pose.rotation.copy(this.#source.rotation(pose.rotation));
    const { x, y, z } = pose.position;
    return Math.abs(x) + Math.abs(y) + Math.abs(z) + Math.abs(pose.rotation.w) < FARTHEST;
  }

  #build(): void {
    const [source, surface] = [this.#source, this.colliders[0]?.surface];
    this.clear();
    if (canBeResized(source.shape)) source.clearShapeCache();
    this.#shape = source.shape;
    this.#volume = canBeResized(source.shape) ? source.volume() : null;
    this.#isSensor = source.isSensor();
    this.#groups = source.collisionGroups() >>> 16;
    this.#body = undefined;
    this.#parts = partsOf(source.shape);
    const options = { sensor: this.#isSensor, layers: this.#groups, userData: source };
    this.colliders = this.#parts.map((part) => {
      const collider = this.#world.add(part.shape, { ...place(pose, part, partPose), ...options });
      collider.isCopy = true;
      if (surface && Object.keys(surface).length > 0) collider.surface = surface;
      return collider;
    });
  }
}

function move(collider: Collider, part: Part, body: BodyCopy | undefined, dt: number): void {
  const { position, rotation } = place(pose, part, partPose);
  if (collider.isAt(position, rotation)) return;
  const speed = body ? body.speed + body.spin * distance(position, body.center) : 0;
  const hasMoved = body && body.speed + body.spin > 0;
  if (hasMoved && distance(position, collider.position) <= SPEED_MARGIN * speed * dt + CORRECTION) {
    collider.moveTo(position, rotation);
  } else {
    collider.teleport(position, rotation);
  }
}

function distance(a: Vector, b: Vector): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2);
}
