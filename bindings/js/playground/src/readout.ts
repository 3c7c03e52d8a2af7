import type { Character } from "avoidance";
import { MathUtils, type Mesh } from "three";
import { type Game, STANDING } from "./game.js";
import { element } from "./page.js";

/** A browser's clock is coarser than a step, so the time is a mean over this many seconds. */
const TIMING_WINDOW = 0.5;

export class Readout {
  #milliseconds = 0;
  #steps = 0;
  #seconds = 0;

  afterTick(game: Game, dt: number): void {
    const count = game.crowd.members.length;
    this.#milliseconds += game.milliseconds;
    this.#steps += count;
    this.#seconds += dt;
    if (this.#seconds < TIMING_WINDOW) return;
    const microseconds = ((1000 * this.#milliseconds) / this.#steps).toFixed(0);
    element("time").textContent =
      count === 1 ? `${microseconds} µs` : `${microseconds} µs for each of ${count}`;
    this.#milliseconds = this.#steps = this.#seconds = 0;
  }

  show(player: Character): void {
    const { position, velocity } = player;
    element("ground").textContent = describeGround(player);
    element("speed").textContent = `${Math.hypot(velocity.x, velocity.y, velocity.z).toFixed(1)} m/s`;
    // The rounding keeps "-0.00" out.
    const coordinates = [position.x, position.y, position.z].map((it) =>
      (Math.round(100 * it) / 100).toFixed(2),
    );
    element("position").textContent = coordinates.join(", ");
  }
}

function describeGround({ ground, grounded, stuck, height }: Character): string {
  if (stuck) return "stuck";
  if (!ground) return "in the air";
  const mesh = ground.collider.userData as Mesh;
  const degrees = MathUtils.radToDeg(Math.acos(Math.min(ground.normal.y, 1))).toFixed(0);
  const remarks = `${grounded ? "" : ", too steep"}${height < STANDING - 0.01 ? ", crouched" : ""}`;
  // The glTF loader strips some characters from `name`, and keeps the file's own spelling here.
  return `${mesh.userData.name || mesh.name || "unnamed"}, ${degrees}°${remarks}`;
}
