import { Character } from "./character.js";
import { checkNotNegative, checkOptions, wrongType } from "./check.js";
import { expect, lastError, rewind, writeNumber, writeVector } from "./exchange.js";
import { Group, RAY_OPTIONS, type RayOptions } from "./group.js";
import { type Input, writeInput } from "./input.js";
import type { RayHit } from "./results.js";
import type { Vector } from "./vector.js";
import { World } from "./world.js";

/** A ray that can also hit a crowd's members. */
export interface CrowdRayOptions extends RayOptions {
  /** The teams that it can hit. Default: all. */
  teams?: number;
  /** The member that casts it, which it does not hit. */
  shooter?: Character;
}

/**
 * Characters that step together and push each other aside by their `mass`, so they flow through doors.
 * Two overlap by at most half the smaller radius, and none enters a wall. By their `team`, `collidesWith`
 * and `yieldsTo`, two can block or pass each other instead.
 *
 * It carries nothing from one step to the next, so a rollback restores only its members.
 */
export class Crowd {
  /** The world of all its members. */
  readonly world: World;
  /** @internal */
  readonly group: Group;

  readonly #members: Character[];
  /** The members of the last step, by the indices that its reports know them by. */
  #stepped: readonly Character[];
  #positions: Float32Array = new Float32Array(0);
  #hasMoved = false;
  #isStepping = false;

  /** A crowd with no members. */
  constructor(world: World) {
    if (!(world instanceof World)) throw wrongType("world", world, "a World");
    this.world = world;
    this.group = new Group(world);
    this.#stepped = this.#members = this.group.members;
  }

  /** Its members, in the order added. The array is live, so copy it to remove some in a loop. */
  get members(): readonly Character[] {
    return this.#members;
  }

  /**
   * The feet of all members as x, y, z, x, y, z and so on, for an instanced mesh. Each step refills the same
   * array. Get it again after `add` or `remove`.
   */
  get positions(): Float32Array {
    if (this.#hasMoved) this.#fillPositions();
    return this.#positions;
  }

  /** Adds a character of this world that is in no crowd, and gives it back. Step it through the crowd. */
  add(character: Character): Character {
    if (!(character instanceof Character)) throw wrongType("character", character, "a Character");
    if (character.world !== this.world) throw new Error("the character is in another world than the crowd");
    if (character.crowd) throw new Error("the character is in a crowd already");
    const index = this.#editMembers().push(character) - 1;
    this.group.raw.add(character.raw);
    character.join(this, index);
    return character;
  }

  /** Takes a member out, which can then walk alone. Those after it move up by one. */
  remove(character: Character): void {
    this.#checkMember(character);
    const { index } = character;
    this.#editMembers().splice(index, 1);
    this.group.raw.remove(index);
    character.join(null, 0);
    for (let at = index; at < this.#members.length; at++) this.#members[at].index = at;
  }

  /**
   * Moves all members through one tick of `dt` seconds. Move the world's platforms first.
   *
   * @param inputFor Gives each member's input. That is read at once, so one object can serve them all.
   * @throws For an input of the wrong form, before anyone moves. A member that cannot step, such as one that
   * has fallen out of the world's range, stays where it is with an {@link Character.error}, and stops no other.
   */
  step(inputFor: (member: Character, index: number) => Input, dt: number): void {
    if (typeof inputFor !== "function") throw wrongType("inputFor", inputFor, "a function");
    checkNotNegative("dt", dt);
    this.#command(inputFor, dt);
    const { world, members, group } = this;
    expect(group.raw.step(world.raw, dt));
    group.isStale = false;
    this.#stepped = members;
    for (let index = 0; index < members.length; index++) {
      const { report } = members[index];
      if (group.raw.report(world.raw, index)) {
        rewind();
        report.readStep(group);
      } else {
        report.forgetStep();
        report.shownBefore.copy(report.shownNow);
        report.error = lastError();
      }
    }
    this.#fillPositions();
    world.afterStep?.();
  }

  /** The members that this one pushed, was pushed by or ended against in the last step; 16 at most. */
  touched(member: Character): Character[] {
    this.#checkMember(member);
    if (this.#stepped !== this.#members && !this.#stepped.includes(member)) return [];
    const touched = Array.from(this.group.raw.touched(member.index), (index) => this.#stepped[index]);
    return touched.filter((other) => other?.crowd === this);
  }

  /** The members whose capsules are within `distance` of `point`. */
  near(point: Vector, distance: number): Character[] {
    const raw = this.group.located();
    rewind();
    writeVector("point", point);
    writeNumber("distance", distance);
    return Array.from(expect(raw.near()), (index) => this.#members[index]);
  }

  /** The first collider or member on a straight line, or null. */
  raycast(options: CrowdRayOptions): RayHit | null {
    checkOptions("options", options, [...RAY_OPTIONS, "teams", "shooter"]);
    const { teams = -1, shooter } = options;
    if (shooter !== undefined) this.#checkMember(shooter);
    return this.group.raycast(options, teams, shooter?.index);
  }

  /** @internal */
  markMoved(): void {
    this.#hasMoved = this.group.isStale = true;
  }

  #command(inputFor: (member: Character, index: number) => Input, dt: number): void {
    this.#checkNotStepping();
    this.#isStepping = true;
    try {
      for (let index = 0; index < this.#members.length; index++) {
        const member = this.#members[index];
        writeInput(inputFor(member, index), dt);
        member.raw.command();
      }
    } finally {
      this.#isStepping = false;
    }
  }

  #fillPositions(): void {
    const members = this.#members;
    if (this.#positions.length !== 3 * members.length) this.#positions = new Float32Array(3 * members.length);
    const positions = this.#positions;
    for (let index = 0; index < members.length; index++) {
      const { position } = members[index];
      positions[3 * index] = position.x;
      positions[3 * index + 1] = position.y;
      positions[3 * index + 2] = position.z;
    }
    this.#hasMoved = false;
  }

  #editMembers(): Character[] {
    this.#checkNotStepping();
    if (this.#stepped === this.#members) this.#stepped = [...this.#members];
    this.markMoved();
    return this.#members;
  }

  #checkMember(character: Character): void {
    if (!(character instanceof Character)) throw wrongType("character", character, "a Character");
    if (character.crowd !== this) throw new Error("the character is not in this crowd");
  }

  #checkNotStepping(): void {
    if (this.#isStepping) throw new Error("a crowd cannot step or change its members inside its own step");
  }
}
