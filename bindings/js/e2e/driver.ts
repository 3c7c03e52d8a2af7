// Plays the playground as a user does, by its keys and its read-out. Only the frames' clock is the test's.

import assert from "node:assert/strict";
import { join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { poll, watch } from "./browser.js";

/** Frames come only when the test asks, so a slow machine plays the same game. */
export const MANUAL_FRAMES = `{
  let waiting = [], now = 0;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  window.frameTime = () => now;
  window.isWaiting = () => waiting.length > 0;
  window.nextFrame = (milliseconds) => {
    now += milliseconds;
    for (const callback of waiting.splice(0)) callback(now);
  };
}`;

/** The longest frame that the playground catches up with. */
const FRAME_SECONDS = 0.25;

export interface Reading {
  readonly ground: string;
  readonly speed: number;
  readonly x: number;
  readonly y: number;
  readonly z: number;
}

export class Driver {
  private constructor(
    readonly page: Page,
    readonly problems: string[],
  ) {}

  static async open(browser: Browser, url: string, options: BrowserContextOptions): Promise<Driver> {
    const page = await browser.newPage(options);
    const driver = new Driver(page, watch(page, url));
    await page.addInitScript(MANUAL_FRAMES);
    await page.goto(url);
    await poll(page, "isWaiting() || document.getElementById('message').textContent");
    assert.equal(await driver.text("message"), "");
    await page.evaluate("nextFrame(0)");
    await driver.wait(FRAME_SECONDS);
    return driver;
  }

  async text(id: string): Promise<string> {
    return (await this.page.textContent(`#${id}`)) ?? "";
  }

  async wait(seconds: number): Promise<Reading> {
    for (let left = seconds; left > 0; left -= FRAME_SECONDS) {
      await this.page.evaluate(`nextFrame(${1000 * Math.min(left, FRAME_SECONDS)})`);
    }
    const [x, y, z] = (await this.text("position")).split(",").map(Number);
    return { ground: await this.text("ground"), speed: Number.parseFloat(await this.text("speed")), x, y, z };
  }

  async waitUntil(isDone: (reading: Reading) => boolean, limitSeconds = 12): Promise<Reading> {
    for (let waited = 0; ; waited += FRAME_SECONDS) {
      const reading = await this.wait(FRAME_SECONDS);
      if (isDone(reading)) return reading;
      assert.ok(waited < limitSeconds, `gave up on ${isDone} at ${JSON.stringify(reading)}`);
    }
  }

  /** Holds the keys for that many seconds, or until the condition holds. */
  async hold(keys: string[], until: number | ((reading: Reading) => boolean)): Promise<Reading> {
    for (const key of keys) await this.page.keyboard.down(key);
    const reading = await (typeof until === "number" ? this.wait(until) : this.waitUntil(until));
    for (const key of keys) await this.page.keyboard.up(key);
    return reading;
  }

  restart(): Promise<Reading> {
    return this.hold(["KeyR"], FRAME_SECONDS);
  }

  async set(label: string, value: number): Promise<void> {
    await this.page.locator("label", { hasText: label }).locator("input").fill(String(value));
    await this.page.evaluate("document.activeElement.blur()");
  }

  /** Drops files on the page, and gives the message that it ends with. */
  async drop(files: Record<string, Buffer>): Promise<string> {
    const dataTransfer = await this.page.evaluateHandle(
      (entries) => {
        const transfer = new DataTransfer();
        for (const [name, text] of entries) {
          transfer.items.add(new File([Uint8Array.from(atob(text), (it) => it.charCodeAt(0))], name));
        }
        return transfer;
      },
      Object.entries(files).map(([name, bytes]) => [name, bytes.toString("base64")]),
    );
    await this.page.dispatchEvent("#view", "drop", { dataTransfer });
    await poll(this.page, "!document.getElementById('message').textContent.startsWith('Opening')");
    return this.text("message");
  }

  /** The share of the next frame's pixels for which `test`, in `r`, `g` and `b` from 0 to 255, holds. */
  shareOfPixels(test: string): Promise<number> {
    return this.page.evaluate(`{
      nextFrame(0);
      const view = document.getElementById("view"), { width, height } = view;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context.drawImage(view, 0, 0);
      const { data } = context.getImageData(0, 0, width, height);
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        const r = data[at], g = data[at + 1], b = data[at + 2];
        if (data[at + 3] === 255 && (${test})) count++;
      }
      count / (width * height);
    }`);
  }

  /** Saves a picture in the folder `SCREENSHOTS`, if that is set. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name}.png`) });
  }
}
