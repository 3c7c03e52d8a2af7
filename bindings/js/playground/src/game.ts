// The simulation: the player and a wandering crowd on one level. Nothing here draws.

import { Character, Crowd, type Input, type Settings } from "avoidance";
import { Vector3 } from "three";
import type { Level } from "./level.js";

export const STANDING = 1.8;
const CROUCHING = 1.1;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A wanderer picks another goal after about this many seconds. */
const PATIENCE = 4;

export interface Wishes {
  readonly stick: Vector3;
  jump: boolean;
  slide: boolean;
  crouch: boolean;
}

export class Game {
  readonly level: Level;
  readonly player: Character;
  /** The player is its first member. */
  readonly crowd: Crowd;
  /** The crowd's positions before the last tick, to draw between the two. */
  previous = new Float32Array(0);
  time = 0;
  /** How long the crowd's last step took. */
  milliseconds = 0;

  readonly #goals = new WeakMap<Character, Vector3>();
  readonly #input = { stick: new Vector3(), jump: false, slide: false, grip: 1 };

  constructor(level: Level, settings: Partial<Settings>) {
    this.level = level;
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

  tick(wishes: Wishes, dt: number): void {
    const { level, crowd, player } = this;
    for (const member of crowd.members) if (member.position.y < level.bottom) member.teleport(level.start);
    const height = wishes.crouch ? CROUCHING : STANDING;
    if (Math.abs(player.height - height) > 0.01) player.resize(height);
    if (this.previous.length !== crowd.positions.length)
      this.previous = new Float32Array(crowd.positions.length);
    this.previous.set(crowd.positions);

    this.time += dt;
    level.animate?.(this.time);
    level.world.movePlatforms(dt);
    const began = performance.now();
    crowd.step((member) => this.#inputFor(member, wishes, dt), dt);
    this.milliseconds = performance.now() - began;
  }

  #inputFor(member: Character, wishes: Wishes, dt: number): Input {
    const [input, goal] = [this.#input, this.#goals.get(member)];
    input.grip = this.level.affect?.(member) ?? 1;
    input.jump = !goal && wishes.jump;
    input.slide = !goal && wishes.slide;
    if (!goal) {
      input.stick.copy(wishes.stick);
      return input;
    }
    if (Math.random() < dt / PATIENCE) {
      const reach = Math.sqrt((5 + this.crowd.members.length) * Math.random());
      goal.setFromCylindricalCoords(reach, 2 * Math.PI * Math.random(), 0).add(this.level.meetingPoint);
    }
    input.stick.copy(goal).sub(member.position);
    return input;
  }
}
