// Builds the playground to static files, and plays them in headless Chromium.

import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { launch, poll, serve } from "./browser.js";
import { Driver } from "./driver.js";
import { room, toGlb, toGltf } from "./glb.js";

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

const YELLOW = "r > 240 && g > 200 && b < 60";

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

  test("a run at a wall leaves a yellow line that can be seen", async () => {
    await game.restart();
    assert.equal(await game.shareOfPixels(YELLOW), 0);
    await game.hold(["KeyS"], ({ z }) => z > 9);
    await game.hold(["KeyA", "KeyW"], 1.25);
    // A line of 2 m at this distance is over 80 pixels long, and 4 wide.
    assert.ok((await game.shareOfPixels(YELLOW)) * 1024 * 600 > 200);
    await game.screenshot("lines");
  });

  test("in the tunnel, the capsule does not hide the view", async () => {
    await game.restart();
    await game.hold(["KeyW"], ({ z }) => z < 0.5);
    await game.hold(["KeyA"], ({ x }) => x < -12.4);
    await game.wait(0.25);
    await game.hold(["KeyW", "KeyX"], ({ z }) => z < -5.5);
    await game.wait(0.25);
    await game.screenshot("tunnel");
    // The floor is the only blue thing there.
    assert.ok((await game.shareOfPixels("b > r + 15")) > 0.2);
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
    assert.equal(await game.drop({ "<i id=markup>.glb": toGlb(room(name)) }), "");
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
      [toGlb(room(), { bufferUri: "vertices.bin" }), /needs another file, vertices\.bin/],
      [toGlb([{ name: "far", translation: [9000, 0, 0], scale: [1, 1, 1] }]), /in metres/],
    ];
    for (const [bytes, reason] of files) {
      assert.match(
        await game.drop({ "<b id=markup>.glb": bytes }),
        new RegExp(`^Cannot open <b.*${reason.source}`),
      );
      assert.equal(await game.page.locator("#markup").count(), 0);
    }
    assert.equal((await game.wait(0.25)).ground, "step, 0°");
    await game.screenshot("broken");
  });

  test("a .gltf is read with the files dropped beside it", async () => {
    assert.equal(await game.drop(toGltf(room("boards"))), "");
    assert.equal((await game.wait(0.25)).ground, "boards, 0°");
  });

  test("a KTX2 texture is drawn, and the page says that it is opening for as long as that takes", async () => {
    // The transcoder comes only after an ordinary message would have gone.
    await game.page.route(/basis_transcoder.*wasm/, async (route) => {
      await sleep(10_500);
      await route.continue();
    });
    assert.equal(await game.drop({ "green.glb": toGlb(room(), { ktx2: true }) }), "");
    assert.equal(await game.text("level"), "green.glb");
    assert.ok((await game.shareOfPixels("g > 2 * r && g > 2 * b")) > 0.1);
  });

  test("a lamp from Blender does not turn the level white", async () => {
    assert.equal(await game.drop({ "lamp.glb": toGlb(room(), { lamp: true }) }), "");
    assert.ok((await game.shareOfPixels("r > b + 40")) > 0.1);
  });

  test("a level in centimetres is scaled, says so, and can be taken as it is", async () => {
    const large = room().map(({ name, translation, scale }) => ({
      name,
      translation: translation.map((it) => 100 * it) as typeof scale,
      scale: scale.map((it) => 100 * it) as typeof scale,
    }));
    assert.match(await game.drop({ "large.glb": toGlb(large) }), /centimetres/);
    assertNear((await game.wait(0.25)).y, 1);
    await game.screenshot("centimetres");
    await game.page.dispatchEvent("#centimetres", "click");
    await poll(game.page, "!document.getElementById('message').textContent");
    assertNear((await game.wait(0.25)).y, 100);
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

for (const [width, height] of [
  [390, 700],
  [915, 412],
  [667, 375],
]) {
  test(`on a phone of ${width} × ${height}, no panel covers another, and touch can crouch, slide and restart`, async () => {
    const game = await Driver.open(browser, url, {
      viewport: { width, height },
      hasTouch: true,
      isMobile: true,
    });
    const boxOf = async (selector: string) =>
      (await game.page.locator(selector).boundingBox()) ?? assert.fail(selector);
    for (const state of ["closed", "open"]) {
      const boxes = await Promise.all(["header", "#settings", "dl", "#jump", "#crouch", "#slide"].map(boxOf));
      boxes.forEach((a, index) => {
        assert.ok(
          a.x >= 0 && a.y >= 0 && a.x + a.width <= width && a.y + a.height <= height,
          JSON.stringify(a),
        );
        for (const b of boxes.slice(0, index)) {
          const isApart =
            a.x >= b.x + b.width || b.x >= a.x + a.width || a.y >= b.y + b.height || b.y >= a.y + a.height;
          assert.ok(isApart, JSON.stringify([state, a, b]));
        }
      });
      await game.screenshot(`phone-${width}-${state}`);
      await game.page.dispatchEvent("summary", "click");
    }

    const device = await game.page.context().newCDPSession(game.page);
    const touch = async (selector: string, seconds: number) => {
      const { x, y, width, height } = await boxOf(selector);
      const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
      await device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
      const reading = await game.wait(seconds);
      await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      return reading;
    };
    await game.hold(["KeyW"], 0.25);
    assertNear((await touch("#slide", 0.25)).speed, 6);
    assert.match((await touch("#crouch", 0.25)).ground, /crouched$/);
    assertNear((await touch("#restart", 0.25)).z, 7);
    assert.deepEqual(game.problems, []);
    await game.page.close();
  });
}
