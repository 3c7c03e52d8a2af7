/** A point or a direction. Any object with these fields is one, such as a three.js `Vector3`. */
export interface Vector {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

/** A rotation as a unit quaternion, such as a three.js `Quaternion`. */
export interface Quaternion {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly w: number;
}

/**
 * A vector that is updated in place. Unlike a literal it shares its layout with none of the game's
 * objects, so the engine keeps its fields as plain numbers and a write makes no garbage.
 *
 * Engines take one of their own kind without a check, and would make NaN of this one. So it has the mark
 * that three.js looks for, and the fields that Babylon.js reads.
 *
 * @internal
 */
export class Vec3 {
  x = 0;
  y = 0;
  z = 0;

  copy(from: Vector): void {
    this.x = from.x;
    this.y = from.y;
    this.z = from.z;
  }

  get isVector3(): boolean {
    return true;
  }

  get _x(): number {
    return this.x;
  }

  get _y(): number {
    return this.y;
  }

  get _z(): number {
    return this.z;
  }
}

/** The same for a rotation. Both engines read its fields as `_x` and so on. @internal */
export class Quat {
  x = 0;
  y = 0;
  z = 0;
  w = 1;

  copy(from: Quaternion): void {
    this.x = from.x;
    this.y = from.y;
    this.z = from.z;
    this.w = from.w;
  }

  get isQuaternion(): boolean {
    return true;
  }

  get _x(): number {
    return this.x;
  }

  get _y(): number {
    return this.y;
  }

  get _z(): number {
    return this.z;
  }

  get _w(): number {
    return this.w;
  }
}

/** @internal */
export const ORIGIN: Vector = new Vec3();

/** @internal */
export const NO_ROTATION: Quaternion = new Quat();
