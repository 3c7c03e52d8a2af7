import type { DebugLine } from "avoidance";
import type { InterleavedBufferAttribute } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

const CAPACITY = 240;
/** The lines are drawn at the centre of the capsule's foot, where the floor does not hide them. */
const LIFT = 0.4;
/** Standing still presses on the floor, which gives lines of no length. */
const MIN_LENGTH = 0.002;
const COLORS = { blocked: [1, 0.75, 0, 1, 0.75, 0], slip: [1, 0.04, 0.03, 1, 0.04, 0.03] };

/** The player's latest yellow and red lines. */
export class Trail extends LineSegments2 {
  readonly #ends = new Float32Array(6 * CAPACITY);
  readonly #colors = new Float32Array(6 * CAPACITY);
  #count = 0;

  constructor() {
    const material = new LineMaterial({
      linewidth: 4,
      vertexColors: true,
      depthTest: false,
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
  }

  extend(lines: readonly DebugLine[]): void {
    for (const { kind, start, end } of lines) {
      if (Math.hypot(end.x - start.x, end.y - start.y, end.z - start.z) < MIN_LENGTH) continue;
      const at = 6 * (this.#count++ % CAPACITY);
      this.#ends.set([start.x, start.y + LIFT, start.z, end.x, end.y + LIFT, end.z], at);
      this.#colors.set(COLORS[kind], at);
    }
    this.geometry.instanceCount = Math.min(this.#count, CAPACITY);
    for (const name of ["instanceStart", "instanceColorStart"]) {
      (this.geometry.attributes[name] as InterleavedBufferAttribute).data.needsUpdate = true;
    }
  }
}
