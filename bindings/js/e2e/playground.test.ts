// Builds the playground to static files, and plays them in headless Chromium.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { launch, serve } from "./browser.js";
import { Driver } from "./driver.js";
import { room, toGlb } from "./glb.js";

const root = fileURLToPath(new URL("../playground", import.meta.url));
await build({ root, logLevel: "error" });
// It is served from a folder under the site's root, as on most hosts of static pages.
const site = await serve(root);
const url = `${site.url}dist/`;
const browser = await launch();
after(async () => {
  await browser.close();
  site.close();
});

/** The read-out has two decimals. */
function assertNear(actual: number, expected: number, tolerance = 0.011): void {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

describe("with a keyboard and a mouse", () => {
  let game: Driver;
  before(async () => {
    game = await Driver.open(browser, url, { viewport: { width: 1024, height: 600 } });
  });
  afterEach(() => assert.deepEqual(game.problems, []));
  after(() => game.page.close());

  test("it starts on the floor, and times the crowd's steps", async () => {
    assert.equal((await game.wait(0.5)).ground, "floor, 0°");
    assert.match(await game.text("time"), /^\d+ µs for each of 13$/);
    await game.screenshot("start");
  });

  test("it slides along a wall", async () => {
    await game.hold(["KeyA"], ({ x }) => x < -1.5);
    const { z } = await game.hold(["KeyA", "KeyW"], 0.5);
    // The wall is 0.3 thick about z = 5.5, and the radius is 0.4.
    assertNear(z, 6.05);
    await game.screenshot("wall");
    // Nobody must be in the way from here on.
    await game.set("Crowd", 0);
  });

  test("it walks, and climbs the stairs to the deck", async () => {
    await game.restart();
    assert.equal((await game.hold(["KeyW"], 0.5)).speed, 6);
    assert.match((await game.hold(["KeyW"], ({ y }) => y > 0.3)).ground, /^stairs/);
    await game.screenshot("stairs");
    assertNear((await game.hold(["KeyW"], ({ ground }) => ground.startsWith("deck"))).y, 2);
  });

  test("it jumps as high as the live setting says", async () => {
    await game.restart();
    await game.set("Jump height", 2);
    // The peak of 2 m under 25 m/s² comes after 0.4 s.
    const peak = await game.hold(["Space"], 0.4);
    assert.equal(peak.ground, "in the air");
    assertNear(peak.y, 2, 0.03);
    await game.screenshot("jump");
    assertNear((await game.wait(0.5)).y, 0);
  });

  test("the mouse turns the view, and with it the walk", async () => {
    const start = await game.restart();
    await game.page.mouse.move(300, 300);
    await game.page.mouse.down();
    await game.page.mouse.move(693, 300);
    const end = await game.hold(["KeyW"], 0.25);
    assert.ok(end.x > start.x + 1 && Math.abs(end.z - start.z) < 0.05, JSON.stringify(end));
    await game.page.mouse.up();
  });

  test("a dropped level is walked at once, and its names stay text", async () => {
    const name = "<b id=markup>floor</b>";
    assert.equal(await game.drop("<i id=markup>.glb", toGlb(room(name))), "");
    const start = await game.wait(0.25);
    assert.equal(start.ground, `${name}, 0°`);
    assert.equal(await game.text("level"), "<i id=markup>.glb");
    assert.equal(await game.page.locator("#markup").count(), 0);
    const end = await game.hold(["KeyW"], 1.5);
    assertNear(end.y, 1.2);
    assertNear(end.z, -5.6);
    await game.screenshot("dropped");
  });

  test("a broken file gets a message, and the level stays", async () => {
    const whole = toGlb(room());
    const files: [Buffer, RegExp][] = [
      [Buffer.from("<b id=markup>not a level</b>"), /not a binary glTF/],
      [whole.subarray(0, 200), /cut short/],
      [Buffer.from(whole).fill("?", 40, 50), /JSON/],
      [toGlb([]), /no triangles/],
      [toGlb(room(), "vertices.bin"), /needs another file, vertices\.bin/],
      [toGlb([{ name: "far", translation: [9000, 0, 0], scale: [1, 1, 1] }]), /in metres/],
    ];
    for (const [bytes, reason] of files) {
      assert.match(
        await game.drop("<b id=markup>.glb", bytes),
        new RegExp(`^Cannot open <b.*${reason.source}`),
      );
      assert.equal(await game.page.locator("#markup").count(), 0);
    }
    assert.equal((await game.wait(0.25)).ground, "step, 0°");
    await game.screenshot("broken");
  });

  test("back on the course, it rides the lift", async () => {
    await game.page.dispatchEvent("#course", "click");
    await game.set("Crowd", 0);
    // From the deck it gets on at any height of the lift.
    await game.hold(["KeyW"], ({ z }) => z < -7.3);
    await game.hold(["KeyD"], ({ x }) => x > 4.3);
    await game.hold(["KeyS"], ({ z }) => z > -6.5);
    await game.waitUntil(({ ground, y }) => ground.startsWith("lift") && y < 0.16);
    await game.waitUntil(({ y }) => y > 0.9);
    await game.screenshot("lift");
    assert.equal((await game.waitUntil(({ y }) => y === 2)).ground, "lift, 0°");
  });
});

test("on a phone, one thumb walks and another jumps", async () => {
  const game = await Driver.open(browser, url, {
    viewport: { width: 390, height: 700 },
    hasTouch: true,
    isMobile: true,
  });
  const device = await game.page.context().newCDPSession(game.page);
  const thumb = { id: 0, x: 100, y: 420 };
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ ...thumb, y: 480 }] });
  await device.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [thumb] });
  await game.waitUntil(({ z }) => z < 5);
  const button = await game.page.locator("#jump").boundingBox();
  assert.ok(button);
  const other = { id: 1, x: button.x + button.width / 2, y: button.y + button.height / 2 };
  await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [thumb, other] });
  await game.waitUntil(({ ground }) => ground === "in the air", 1);
  await game.screenshot("phone");
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await game.waitUntil(({ speed }) => speed === 0, 2);
  assert.deepEqual(game.problems, []);
});
