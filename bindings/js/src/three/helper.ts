import { BufferAttribute, BufferGeometry, Group, LineBasicMaterial, LineSegments } from "three";
import { wrongType } from "../check.js";
import type { Collider } from "../collider.js";
import type { Shape } from "../shape.js";
import { World } from "../world.js";

/** Draws a world's colliders as lines: solids in green, and sensors in orange. Add it to the scene. */
export class CollidersHelper extends Group {
  readonly #world: World;
  readonly #lines = new Map<Collider, LineSegments>();
  readonly #outlines = new Map<Shape, BufferGeometry>();
  readonly #materials = [0x00e060, 0xffa000].map(
    (color) => new LineBasicMaterial({ color, toneMapped: false }),
  );

  constructor(world: World) {
    if (!(world instanceof World)) throw wrongType("world", world, "a World");
    super();
    this.#world = world;
    this.update();
  }

  /** Catches up with the colliders that were added, moved or removed. */
  update(): void {
    this.#drop((collider) => !this.#world.has(collider));
    for (const collider of this.#world.colliders) {
      const lines = this.#lines.get(collider) ?? this.#draw(collider);
      const { x, y, z, w } = collider.rotation;
      lines.position.copy(collider.position);
      lines.quaternion.set(x, y, z, w);
      lines.visible = collider.isActive;
    }
  }

  /** Frees what it holds on the graphics card. */
  dispose(): void {
    this.#drop(() => true);
    for (const material of this.#materials) material.dispose();
  }

  #draw(collider: Collider): LineSegments {
    const outline = this.#outlines.get(collider.shape) ?? this.#outline(collider);
    const lines = new LineSegments(outline, this.#materials[Number(collider.sensor)]);
    this.#outlines.set(collider.shape, outline);
    this.#lines.set(collider, lines);
    this.add(lines);
    return lines;
  }

  /** The collider's own `shape` may have been freed. */
  #outline({ slot }: Collider): BufferGeometry {
    const shape = this.#world.raw.shape(slot);
    const ends = shape?.outline() ?? new Float32Array(0);
    shape?.free();
    return new BufferGeometry().setAttribute("position", new BufferAttribute(ends, 3));
  }

  #drop(isGone: (collider: Collider) => boolean): void {
    const count = this.#lines.size;
    for (const [collider, lines] of this.#lines) {
      if (isGone(collider) && this.#lines.delete(collider)) this.remove(lines);
    }
    if (this.#lines.size === count) return;
    const used = new Set(Array.from(this.#lines.keys(), (it) => it.shape));
    for (const [shape, outline] of this.#outlines) {
      if (!used.has(shape) && this.#outlines.delete(shape)) outline.dispose();
    }
  }
}
