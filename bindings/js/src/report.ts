// A character's state and last step, as `rust/wasm/src/walker.rs` writes them.

import type { Collider } from "./collider.js";
import { advance, numbers, readFlag, readInteger, readRotation, readVector } from "./exchange.js";
import {
  type Contact,
  ContactRecord,
  type DebugLine,
  type Hit,
  HitRecord,
  LineRecord,
  NOTHING,
  Pool,
  type SensorEvent,
} from "./results.js";
import { NO_ROTATION, Quat, Vec3 } from "./vector.js";
import type { RawCharacter } from "./wasm/raw.js";
import type { World } from "./world.js";

/** @internal */
export class Report {
  readonly position = new Vec3();
  readonly velocity = new Vec3();
  readonly platformVelocity = new Vec3();
  readonly up = new Vec3();
  height = 0;
  grounded = false;

  jumped = false;
  landed = false;
  leftGround = false;
  hitCeiling = false;
  stuck = false;
  impactSpeed = 0;
  stepHeight = 0;
  readonly turn = new Quat();
  pushedBy: Hit | null = null;
  ground: Contact | null = null;
  contacts: readonly Contact[] = NOTHING;
  debugLines: readonly DebugLine[] = NOTHING;
  sensorEvents: readonly SensorEvent[] = NOTHING;
  sensors: readonly Collider[] = NOTHING;

  readonly #pushedBy = new HitRecord();
  readonly #ground = new ContactRecord();
  readonly #contacts = new Pool(ContactRecord);
  readonly #lines = new Pool(LineRecord);

  readState(): void {
    readVector(this.position);
    readVector(this.velocity);
    readVector(this.platformVelocity);
    readVector(this.up);
    this.height = numbers[advance(1)];
    this.grounded = readFlag();
  }

  readStep(world: World, raw: RawCharacter): void {
    this.readState();
    this.jumped = readFlag();
    this.landed = readFlag();
    this.leftGround = readFlag();
    this.hitCeiling = readFlag();
    this.stuck = readFlag();
    this.impactSpeed = numbers[advance(1)];
    this.stepHeight = numbers[advance(1)];
    readRotation(this.turn);
    this.pushedBy = readFlag() ? this.#pushedBy.read(world) : null;
    this.ground = readFlag() ? this.#ground.read(world) : null;
    const contacts = this.#contacts.take(readInteger());
    for (let index = 0; index < contacts.length; index++) contacts[index].read(world);
    this.contacts = contacts;
    this.#readWatcher(world, raw);
  }

  readRestored(world: World, raw: RawCharacter): void {
    this.readState();
    const ground = readFlag() ? this.#ground.read(world) : null;
    this.#readWatcher(world, raw);
    this.forgetStep();
    this.ground = this.grounded ? ground : null;
  }

  forgetStep(): void {
    this.jumped = this.landed = this.leftGround = this.hitCeiling = this.stuck = false;
    this.impactSpeed = this.stepHeight = 0;
    this.turn.copy(NO_ROTATION);
    this.pushedBy = this.ground = null;
    this.contacts = this.debugLines = this.sensorEvents = NOTHING;
  }

  #readWatcher(world: World, raw: RawCharacter): void {
    const lines = this.#lines.take(readInteger());
    for (let index = 0; index < lines.length; index++) lines[index].read();
    this.debugLines = lines;
    const count = readInteger();
    this.sensorEvents = count === 0 ? NOTHING : this.#readCrossings(world, raw, count);
  }

  /** `rust/wasm/src/watcher.rs` says what a crossing's number means. */
  #readCrossings(world: World, raw: RawCharacter, count: number): readonly SensorEvent[] {
    const sensors = [...this.sensors];
    const events = Array.from({ length: count }, (_, index): SensorEvent => {
      const crossing = raw.crossing(index);
      if (crossing < 0) return { sensor: sensors.splice(~crossing, 1)[0], entered: false };
      const sensor = world.slots[crossing] as Collider;
      sensors.push(sensor);
      return { sensor, entered: true };
    });
    this.sensors = Object.freeze(sensors);
    return events;
  }
}
