import { Character } from "./character.js";
import { checkNotNegative, wrongType } from "./check.js";
import { expect, lastError, rewind, writeNumber, writeVector } from "./exchange.js";
import { type Input, writeInput } from "./input.js";
import type { Vector } from "./vector.js";
import { RawCrowd } from "./wasm/raw.js";
import { World } from "./world.js";

/**
 * Characters that step together and push each other aside by their `mass`, so they flow through doors.
 * Two overlap by at most half the smaller radius, and none enters a wall.
 *
 * It carries nothing from one step to the next, so a rollback restores only its members.
 */
export class Crowd {
  /** The world of all its members. */
  readonly world: World;

  readonly #raw: RawCrowd;
  readonly #members: Character[] = [];
  /** The members of the last step, by the indices that the module still knows them by. */
  #stepped: readonly Character[] = this.#members;
  #positions: Float32Array = new Float32Array(0);
  #hasMoved = false;
  #isStepping = false;

  /** A crowd with no members. */
  constructor(world: World) {
    if (!(world instanceof World)) throw wrongType("world", world, "a World");
    this.world = world;
    this.#raw = new RawCrowd();
  }

  /** Its members, in the order added. */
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
    this.#editMembers().push(character);
    this.#raw.add(character.raw);
    character.crowd = this;
    return character;
  }

  /** Takes a member out, which can then walk alone. Those after it move up by one. */
  remove(character: Character): void {
    this.#checkMember(character);
    const index = this.#members.indexOf(character);
    this.#editMembers().splice(index, 1);
    this.#raw.remove(index);
    character.crowd = null;
  }

  /**
   * Moves all members through one tick of `dt` seconds. Move the world's platforms first.
   *
   * @param inputFor Gives each member's input. That is read at once, so one object can serve them all.
   * @throws For a bad input, before anyone moves. For a member that would leave the world's range, after
   * the others have moved.
   */
  step(inputFor: (member: Character, index: number) => Input, dt: number): void {
    if (typeof inputFor !== "function") throw wrongType("inputFor", inputFor, "a function");
    checkNotNegative("dt", dt);
    this.#command(inputFor, dt);
    const { world, members } = this;
    expect(this.#raw.step(world.raw));
    this.#stepped = members;
    let firstError: RangeError | undefined;
    for (let index = 0; index < members.length; index++) {
      const { report, raw } = members[index];
      if (this.#raw.finish(world.raw, index)) {
        rewind();
        report.readStep(world, raw);
      } else {
        report.sensorEvents = [];
        firstError ??= lastError();
      }
    }
    this.#fillPositions();
    if (firstError) throw firstError;
  }

  /** The members that this one pushed, was pushed by or ended against in the last step; 16 at most. */
  touched(member: Character): Character[] {
    this.#checkMember(member);
    const index = this.#stepped.indexOf(member);
    return index < 0 ? [] : this.#toMembers(this.#raw.touched(index));
  }

  /** The members whose capsules ended the last step within `distance` of `point`. */
  near(point: Vector, distance: number): Character[] {
    rewind();
    writeVector("point", point);
    writeNumber("distance", distance);
    return this.#toMembers(expect(this.#raw.near()));
  }

  /** @internal */
  markMoved(): void {
    this.#hasMoved = true;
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
    this.#hasMoved = true;
    return this.#members;
  }

  #toMembers(indices: Uint32Array): Character[] {
    return Array.from(indices, (index) => this.#stepped[index]).filter((member) => member.crowd === this);
  }

  #checkMember(character: Character): void {
    if (!(character instanceof Character)) throw wrongType("character", character, "a Character");
    if (character.crowd !== this) throw new Error("the character is not in this crowd");
  }

  #checkNotStepping(): void {
    if (this.#isStepping) throw new Error("a crowd cannot step or change its members inside its own step");
  }
}
