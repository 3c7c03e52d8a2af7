// The benchmark's depths are only as good as its oracle.

import { test } from "node:test";
import { Triangle, Vector3 } from "three";
import { Oracle } from "../bench/oracle.js";
import { assertNear } from "./support.js";

test("the oracle measures a capsule against a face, an edge and a triangle without an area", () => {
  const at = (x: number, y: number, z: number): Vector3 => new Vector3(x, y, z);
  const oracle = new Oracle([
    new Triangle(at(0, 0, -9), at(-9, 0, 0), at(0, 0, 9)),
    new Triangle(at(20, 1, -1), at(20, 1, 0), at(20, 1, 1)),
  ]);
  assertNear(oracle.gap(at(-3, 0.1, 0)), 0.1, 1e-9);
  assertNear(oracle.gap(at(-3, -1, 0)), -0.4, 1e-9);
  assertNear(oracle.gap(at(-3, -1.75, 0)), -0.05, 1e-9);
  assertNear(oracle.gap(at(0.3, -1, 0)), -0.1, 1e-9);
  assertNear(oracle.gap(at(19.8, 0, 0)), -0.2, 1e-9);
});
