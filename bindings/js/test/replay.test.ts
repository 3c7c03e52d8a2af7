// One input log, played by native Rust and by the package. No value is pinned: the two are compared.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Character, type Collider, Crowd, type Input, type Quaternion, Shape, World } from "avoidance";
import { type Command, type Log, type LoggedShape, makeLog, type Rotation } from "./log.js";
import { vector } from "./support.js";

function playNatively(log: Log): string[] {
  const args = ["run", "--quiet", "--locked", "-p", "avoidance-replay"];
  // As 32-bit floats, numbers come through any JSON parser unchanged.
  const input = JSON.stringify(log, (_, value) => (typeof value === "number" ? Math.fround(value) : value));
  const options = {
    cwd: new URL("..", import.meta.url),
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  } as const;
  return execFileSync("cargo", args, options).trim().split(/\r?\n/);
}

function toShape(shape: LoggedShape): Shape {
  switch (shape.kind) {
    case "box":
      return Shape.box(vector(...shape.size));
    case "sphere":
      return Shape.sphere(shape.radius);
    case "capsule":
    case "cylinder":
      return Shape[shape.kind](shape.radius, shape.height);
    case "hull":
      return Shape.hull(shape.points.flat());
    case "mesh":
      return Shape.mesh(shape.points.flat(), shape.triangles.flat());
    case "heightfield": {
      const { rows, side } = shape;
      return Shape.heightfield({ heights: rows.flat(), columns: rows[0].length, width: side, depth: side });
    }
  }
}

function toQuaternion([x, y, z, w]: Rotation): Quaternion {
  return { x, y, z, w };
}

function obey(person: Character, { stick, jump, slide, height, knockBack }: Command): Input {
  if (knockBack) person.knockBack(vector(...knockBack), 0.25);
  return { stick: vector(...stick), jump, slide, height };
}

class Client {
  readonly world = new World();
  readonly crowd = new Crowd(this.world);
  readonly colliders: Collider[];
  readonly people: Character[];
  /** The indices of the colliders that anyone has stood on or met. */
  readonly met = new Set<unknown>();

  constructor(readonly log: Log) {
    this.colliders = log.colliders.map(({ shape, position, rotation }, userData) =>
      this.world.add(toShape(shape), {
        position: vector(...position),
        rotation: toQuaternion(rotation),
        userData,
      }),
    );
    this.people = log.people.map(
      (it) => new Character(this.world, { ...it, position: vector(...it.position) }),
    );
    for (const member of this.people.slice(log.loners)) this.crowd.add(member);
  }

  /** Plays the log from tick `first` on, and gives each person's state after each tick. */
  play(first: number): string[] {
    const { world, crowd, people, log } = this;
    return log.ticks.slice(first).flatMap(({ dt, moves, commands }) => {
      for (const to of moves)
        this.colliders[to.collider].moveTo(vector(...to.position), toQuaternion(to.rotation));
      world.movePlatforms(dt);
      const inputs = people.map((person, index) => obey(person, commands[index]));
      for (let index = 0; index < log.loners; index++) people[index].step(inputs[index], dt);
      crowd.step((_, index) => inputs[log.loners + index], dt);
      for (const { ground, contacts } of people) {
        for (const contact of [ground, ...contacts]) this.met.add(contact?.collider.userData);
      }
      return people.map((person) => Buffer.from(person.save()).toString("hex"));
    });
  }
}

function assertSameStates(log: Log, actual: string[], expected: string[], firstTick = 0): void {
  const count = log.people.length;
  assert.equal(actual.length, (log.ticks.length - firstTick) * count);
  actual.forEach((state, index) => {
    const at = firstTick * count + index;
    assert.equal(state, expected[at], `person ${at % count} differs in tick ${Math.floor(at / count)}`);
  });
}

for (const seed of [1, 2, 3]) {
  test(`native Rust and WebAssembly give the same bits, with seed ${seed}`, async (context) => {
    const log = makeLog(seed);
    const native = playNatively(log);

    await context.test("from the start", () => {
      const client = new Client(log);
      assertSameStates(log, client.play(0), native);
      const kinds = log.colliders.filter((_, index) => client.met.has(index)).map(({ shape }) => shape.kind);
      assert.equal(new Set(kinds).size, 7, "the log must meet every kind of shape");
      assert.ok(client.met.has(0) && client.met.has(1), "the log must meet both platforms");
    });

    await context.test("from the server's states, halfway", () => {
      const [client, tick] = [new Client(log), log.ticks.length / 2];
      for (const { collider, position, rotation } of log.ticks[tick - 1].moves) {
        client.colliders[collider].teleport(vector(...position), toQuaternion(rotation));
      }
      client.people.forEach((person, index) => {
        person.restore(Buffer.from(native[(tick - 1) * log.people.length + index], "hex"));
      });
      assertSameStates(log, client.play(tick), native, tick);
    });
  });
}
