import type { Character } from "avoidance";
import { MathUtils, PerspectiveCamera, type Vector2, Vector3 } from "three";

const DISTANCE = 8.5;
const START_PITCH = 0.34;
/** It keeps this far from walls, which is more than the corners of its near plane reach. */
const CLEARANCE = 0.25;
/** How fast it catches up with stairs, a crouch and a clear view, in shares a second. */
const EASING = 10;
const UP = new Vector3(0, 1, 0);

/** Looks over the player's shoulder, and never from inside a wall. */
export class FollowCamera extends PerspectiveCamera {
  #yaw = 0;
  #pitch = START_PITCH;
  #distance = DISTANCE;
  #eyeHeight = 1.4;
  readonly #eye = new Vector3();
  readonly #boom = new Vector3();

  constructor() {
    super(55, 1, 0.1, 400);
  }

  reset(): void {
    this.#yaw = 0;
    this.#pitch = START_PITCH;
  }

  turn(right: number, down: number): void {
    this.#yaw -= right;
    this.#pitch = MathUtils.clamp(this.#pitch + down, -0.9, 1.45);
  }

  /** Writes the direction in the world that `stick` points in on the screen. */
  toWorld(stick: Vector2, direction: Vector3): void {
    direction.set(stick.x, 0, stick.y).applyAxisAngle(UP, this.#yaw);
  }

  /** Turns with the player's platform, and takes the jolt out of stairs. */
  afterStep({ turn, stepHeight }: Character): void {
    this.#yaw += 2 * Math.atan2(turn.y, turn.w);
    this.#eyeHeight -= stepHeight;
  }

  follow(player: Character, feet: Vector3, seconds: number): void {
    const head = player.height - player.radius;
    const eased = MathUtils.damp(this.#eyeHeight, head, EASING, seconds);
    // Inside the capsule, the boom's start is always clear.
    this.#eyeHeight = MathUtils.clamp(eased, player.radius, head);
    const position = this.#eye.copy(feet).addScaledVector(UP, this.#eyeHeight);
    const displacement = this.#boom.setFromSphericalCoords(DISTANCE, Math.PI / 2 - this.#pitch, this.#yaw);
    const { hit } = player.world.sweepSphere({ position, displacement, radius: CLEARANCE });
    this.#distance = Math.min(
      hit?.distance ?? DISTANCE,
      MathUtils.damp(this.#distance, DISTANCE, EASING, seconds),
    );
    this.position.copy(position).addScaledVector(displacement, this.#distance / DISTANCE);
    this.rotation.set(-this.#pitch, this.#yaw, 0, "YXZ");
    this.aspect = window.innerWidth / window.innerHeight;
    this.updateProjectionMatrix();
  }
}
