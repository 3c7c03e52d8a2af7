import type { Character } from "./character.js";
import type { Collider } from "./collider.js";
import type { Vector } from "./vector.js";

/** What a character can meet: a collider, or a member of its crowd that blocks it. Both have `userData`. */
export type Obstacle = Collider | Character;

/** A place on a surface. */
export interface Contact<T = Obstacle> {
  readonly collider: T;
  /** In world space. */
  readonly point: Vector;
  /** Of length 1, and out of the surface. */
  readonly normal: Vector;
}

/** A contact at a distance. What gives it says what the distance is. */
export interface Hit<T = Obstacle> extends Contact<T> {
  readonly distance: number;
}

/** What a ray hits first, and how far from its origin. */
export interface RayHit<T = Obstacle> extends Hit<T> {
  /** The triangle's index, in a mesh. Null for any other shape. */
  readonly triangle: number | null;
}

/** A dynamic body that runs into a character, or rests on it. */
export interface Shove extends Contact<Collider> {
  /** The momentum that the character took in this step, in newton seconds. */
  readonly impulse: number;
  /** How fast the body was closing in. */
  readonly speed: number;
}

/** What a character would come down on, and how far down that is. */
export interface GroundBelow extends Hit {
  /** Whether it would stand there, by its own slope limit. */
  readonly walkable: boolean;
}

/** The end of a straight move. */
export interface Sweep<T = Obstacle> {
  /** Where it stops, which is a safe start for the next sweep. */
  readonly position: Vector;
  /** What stopped it and after what distance, or null if the way is free. */
  readonly hit: Hit<T> | null;
}

/** A crossing of a sensor's border. */
export interface SensorEvent {
  readonly sensor: Collider;
  /** True on the way in, and false on the way out or when the sensor is removed. */
  readonly entered: boolean;
}

/** A part of a move that met something, at the height of the feet. */
export interface DebugLine {
  /** Up to where it was `"blocked"`, which is drawn yellow, or the `"slip"` from there, which is red. */
  readonly kind: "blocked" | "slip";
  readonly start: Vector;
  readonly end: Vector;
}
