// The simulation: the player and a wandering crowd on one level. Nothing here draws.

import { Character, type Controls, Crowd, type Settings } from "avoidance";
import { Vector3 } from "three";
import type { Level } from "./level.js";

export const STANDING = 1.8;
export const CROUCHING = 1.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A wanderer picks another goal after about this many seconds. */
const PATIENCE = 4;

export class Game {
  readonly level: Level;
  readonly player: Character;
  /** The player is its first member. */
  readonly crowd: Crowd;
  time = 0;
  /** How long the crowd's last step took. */
  milliseconds = 0;

  readonly #random: () => number;
  readonly #goals = new WeakMap<Character, Vector3>();
  readonly #wander = { stick: new Vector3() };

  constructor(level: Level, settings: Partial<Settings>, random = Math.random) {
    this.level = level;
    this.#random = random;
    this.crowd = new Crowd(level.world);
    // Heavier than the others, to push through them.
    this.player = this.crowd.add(
      new Character(level.world, { ...settings, position: level.start, mass: 400 }),
    );
  }

  setCrowdSize(size: number): void {
    const { crowd, level } = this;
    while (crowd.members.length > size + 1) crowd.remove(crowd.members[crowd.members.length - 1]);
    for (let index = crowd.members.length; index <= size; index++) {
      const member = crowd.add(new Character(level.world, { speed: 1.2 + (index % 5) / 4, maxDrop: 0.5 }));
      // A spiral, like a sunflower's seeds. The sweep keeps each on this side of the walls.
      const offset = new Vector3().setFromCylindricalCoords(
        0.7 * Math.sqrt(index + 1),
        index * GOLDEN_ANGLE,
        0,
      );
      member.teleport(member.sweep(level.meetingPoint, offset).position);
      this.#goals.set(member, new Vector3().copy(member.position));
    }
  }

  tick(controls: Controls, dt: number): void {
    const { level, crowd, player } = this;
    for (const member of crowd.members) {
      if (member.position.y < level.bottom) member.teleport(level.start);
      level.affect?.(member);
    }
    this.time += dt;
    level.animate?.(this.time);
    level.world.movePlatforms(dt);
    const began = performance.now();
    crowd.step((member) => (member === player ? controls : this.#steer(member, dt)), dt);
    this.milliseconds = performance.now() - began;
  }

  #steer(member: Character, dt: number): Controls {
    const [random, goal] = [this.#random, this.#goals.get(member) as Vector3];
    if (random() < dt / PATIENCE) {
      const reach = Math.sqrt((5 + this.crowd.members.length) * random());
      goal.setFromCylindricalCoords(reach, 2 * Math.PI * random(), 0).add(this.level.meetingPoint);
    }
    this.#wander.stick.copy(goal).sub(member.position);
    return this.#wander;
  }
}
