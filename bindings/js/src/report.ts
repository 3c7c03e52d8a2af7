// A character's state and last step, as `rust/wasm/src/report.rs` writes them.

import type { Collider } from "./collider.js";
import { advance, numbers, readFlag, readInteger, readRotation, readVector } from "./exchange.js";
import type { Group } from "./group.js";
import { ContactRecord, HitRecord, LineRecord, NOTHING, Pool, readObstacle, ShoveRecord } from "./records.js";
import type { Contact, DebugLine, Hit, Obstacle, SensorEvent, Shove } from "./results.js";
import { NO_ROTATION, ORIGIN, Quat, Vec3 } from "./vector.js";
import type { World } from "./world.js";

/** @internal */
export class Report {
  readonly position = new Vec3();
  readonly velocity = new Vec3();
  readonly platformVelocity = new Vec3();
  readonly up = new Vec3();
  readonly shownBefore = new Vec3();
  readonly shownNow = new Vec3();
  height = 0;
  radius = 0;
  grounded = false;

  error: RangeError | null = null;
  jumped = false;
  landed = false;
  leftGround = false;
  hitCeiling = false;
  stuck = false;
  impactSpeed = 0;
  stepHeight = 0;
  yaw = 0;
  readonly turn = new Quat();
  readonly actualVelocity = new Vec3();
  readonly worldVelocity = new Vec3();
  ground: Contact | null = null;
  /** It was restored on the ground, and has not looked at what that is. */
  isGroundUnknown = false;
  wall: Contact | null = null;
  pushedBy: Hit | null = null;
  ledge: Hit | null = null;
  shove: Shove | null = null;
  resizeBlocker: Obstacle | null = null;
  contacts: readonly Contact[] = NOTHING;
  debugLines: readonly DebugLine[] = NOTHING;
  sensorEvents: readonly SensorEvent[] = NOTHING;
  sensors: readonly Collider[] = NOTHING;

  readonly #ground = new ContactRecord();
  readonly #wall = new ContactRecord();
  readonly #pushedBy = new HitRecord();
  readonly #ledge = new HitRecord();
  readonly #shove = new ShoveRecord();
  readonly #contacts = new Pool(ContactRecord);
  readonly #lines = new Pool(LineRecord);

  readState(): void {
    readVector(this.position);
    readVector(this.velocity);
    readVector(this.platformVelocity);
    readVector(this.up);
    readVector(this.shownBefore);
    readVector(this.shownNow);
    this.height = numbers[advance(1)];
    this.radius = numbers[advance(1)];
    this.grounded = readFlag();
  }

  readStep(group: Group): void {
    this.readState();
    this.error = null;
    this.isGroundUnknown = false;
    this.jumped = readFlag();
    this.landed = readFlag();
    this.leftGround = readFlag();
    this.hitCeiling = readFlag();
    this.stuck = readFlag();
    this.impactSpeed = numbers[advance(1)];
    this.stepHeight = numbers[advance(1)];
    this.yaw = numbers[advance(1)];
    readRotation(this.turn);
    readVector(this.actualVelocity);
    readVector(this.worldVelocity);
    this.#readContacts(group);
    const lines = this.#lines.take(readInteger());
    for (let index = 0; index < lines.length; index++) lines[index].read();
    this.debugLines = lines;
    const count = readInteger();
    this.sensorEvents = count === 0 ? NOTHING : this.#readCrossings(group.world, count);
    this.readSensors(group.world);
  }

  /** The list is a new one only if it has changed. */
  readSensors({ slots }: World): void {
    const count = readInteger();
    const first = advance(count);
    let isSame = count === this.sensors.length;
    for (let index = 0; isSame && index < count; index++) {
      isSame = slots[numbers[first + index] | 0] === this.sensors[index];
    }
    if (!isSame) this.sensors = collidersAt(slots, numbers.subarray(first, first + count));
  }

  forgetStep(): void {
    this.jumped = this.landed = this.leftGround = this.hitCeiling = this.stuck = this.isGroundUnknown = false;
    this.impactSpeed = this.stepHeight = this.yaw = 0;
    this.turn.copy(NO_ROTATION);
    this.actualVelocity.copy(ORIGIN);
    this.worldVelocity.copy(ORIGIN);
    this.error =
      this.ground =
      this.wall =
      this.pushedBy =
      this.ledge =
      this.shove =
      this.resizeBlocker =
        null;
    this.contacts = this.debugLines = this.sensorEvents = NOTHING;
  }

  #readContacts(group: Group): void {
    this.ground = readFlag() ? this.#ground.read(group) : null;
    this.wall = readFlag() ? this.#wall.read(group) : null;
    this.pushedBy = readFlag() ? this.#pushedBy.read(group) : null;
    this.ledge = readFlag() ? this.#ledge.read(group) : null;
    this.shove = readFlag() ? (this.#shove.read(group) as Shove) : null;
    this.resizeBlocker = readFlag() ? readObstacle(group) : null;
    const contacts = this.#contacts.take(readInteger());
    for (let index = 0; index < contacts.length; index++) contacts[index].read(group);
    this.contacts = contacts;
  }

  /** A sensor that was removed has no slot. Those are left in the order in which they were entered. */
  #readCrossings(world: World, count: number): readonly SensorEvent[] {
    const removed = this.sensors.filter((sensor) => !world.has(sensor));
    const events = Array.from({ length: count }, () => ({
      sensor: world.slots[readInteger()] ?? removed.shift(),
      entered: readFlag(),
    }));
    return events.filter((event) => event.sensor) as SensorEvent[];
  }
}

function collidersAt(slots: World["slots"], indices: Float64Array): readonly Collider[] {
  return Object.freeze(Array.from(indices, (slot) => slots[slot] as Collider));
}
