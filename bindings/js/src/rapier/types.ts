// What is used of rapier, so that either of its packages fits and neither is imported.

import type { Quaternion, Vector } from "../vector.js";

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

/** The part of rapier's `World` that is used. */
export interface RapierWorld<C extends RapierCollider> {
  readonly gravity: Vector;
  forEachCollider(visit: (collider: C) => void): void;
  forEachRigidBody(visit: (body: RapierBody) => void): void;
}

/** The part of rapier's `RigidBody` that is used. */
export interface RapierBody {
  isValid(): boolean;
  isEnabled(): boolean;
  isDynamic(): boolean;
  isFixed(): boolean;
  linvel(target?: Mutable<Vector>): Vector;
  angvel(target?: Mutable<Vector>): Vector;
  worldCom(target?: Mutable<Vector>): Vector;
  effectiveInvMass(target?: Mutable<Vector>): Vector;
  effectiveWorldInvInertia(): Record<"m11" | "m12" | "m13" | "m22" | "m23" | "m33", number>;
  applyImpulseAtPoint(impulse: Vector, point: Vector, wakeUp: boolean): void;
}

/** The part of rapier's `Collider` that is used. */
export interface RapierCollider {
  readonly shape: { readonly type: number };
  parent(): RapierBody | null;
  translationWrtParent?(): Vector | null;
  clearShapeCache(): void;
  isValid(): boolean;
  isEnabled(): boolean;
  isSensor(): boolean;
  isDeformable?(): boolean;
  collisionGroups(): number;
  restitution(): number;
  volume(): number;
  translation(target?: Mutable<Vector>): Vector;
  rotation(target?: Mutable<Quaternion>): Quaternion;
}
