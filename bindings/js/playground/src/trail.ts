import type { Character, DebugLine } from "avoidance";
import { type InterleavedBufferAttribute, Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

const CAPACITY = 600;
/** A run-up is drawn for at most this length. */
const RUN_UP = 4;
/** A step that turns by more than 15° ends a straight run-up. */
const STRAIGHT = Math.cos(Math.PI / 12);
/** The lines are drawn at the centre of the capsule's foot, where the floor does not hide them. */
const LIFT = 0.4;
/** Standing still presses on the floor, which gives lines of no length. */
const MIN_LENGTH = 0.002;
const COLORS = { blocked: [1, 0.75, 0, 1, 0.75, 0], slip: [1, 0.04, 0.03, 1, 0.04, 0.03] };

/**
 * The player's latest yellow and red lines. One step's own yellow line is a few centimetres long, so that of
 * the step which meets a wall starts where the straight run at it began.
 */
export class Trail extends LineSegments2 {
  readonly #ends = new Float32Array(6 * CAPACITY);
  readonly #colors = new Float32Array(6 * CAPACITY);
  readonly #runStart = new Vector3();
  readonly #run = new Vector3();
  readonly #stride = new Vector3();
  #count = 0;

  constructor() {
    const material = new LineMaterial({
      linewidth: 4,
      vertexColors: true,
      depthTest: false,
      // That draws it after the player, who can fade.
      transparent: true,
      toneMapped: false,
    });
    super(new LineSegmentsGeometry(), material);
    this.geometry.setPositions(this.#ends).setColors(this.#colors);
    this.frustumCulled = false;
    this.renderOrder = 1;
    this.erase();
  }

  erase(): void {
    this.geometry.instanceCount = this.#count = 0;
    this.#run.setScalar(0);
  }

  extend({ debugLines, wall, position, actualVelocity }: Character): void {
    if (wall && this.#run.length() > 0) this.#add({ kind: "blocked", start: this.#runStart, end: position });
    for (const line of debugLines) this.#add(line);
    const heading = this.#stride.copy(actualVelocity).normalize();
    if (wall || heading.length() === 0 || heading.dot(this.#run) < STRAIGHT * this.#run.length())
      this.#run.setScalar(0);
    else if (this.#run.length() === 0) this.#run.copy(heading).multiplyScalar(MIN_LENGTH);
    else this.#run.subVectors(position, this.#runStart).clampLength(0, RUN_UP);
    this.#runStart.copy(position).sub(this.#run);
    this.geometry.instanceCount = Math.min(this.#count, CAPACITY);
    for (const name of ["instanceStart", "instanceColorStart"]) {
      (this.geometry.attributes[name] as InterleavedBufferAttribute).data.needsUpdate = true;
    }
  }

  #add({ kind, start, end }: DebugLine): void {
    if (Math.hypot(end.x - start.x, end.y - start.y, end.z - start.z) < MIN_LENGTH) return;
    const at = 6 * (this.#count++ % CAPACITY);
    this.#ends.set([start.x, start.y + LIFT, start.z, end.x, end.y + LIFT, end.z], at);
    this.#colors.set(COLORS[kind], at);
  }
}
