// The panel of live settings.

import type { Settings } from "avoidance";
import { MathUtils } from "three";
import { MAX_CROWD } from "./figures.js";
import { element } from "./page.js";

type Slider = [label: string, start: number, min: number, max: number, step: number, unit: string];

const SLIDERS = {
  speed: ["Speed", 6, 1, 40, 0.5, " m/s"],
  acceleration: ["Acceleration", 50, 5, 150, 5, " m/s²"],
  gravity: ["Gravity", 25, 2, 60, 1, " m/s²"],
  jumpHeight: ["Jump height", 1.2, 0.4, 5, 0.1, " m"],
  airJumps: ["Air jumps", 1, 0, 5, 1, ""],
  maxSlope: ["Slope limit", 45, 10, 80, 1, "°"],
  maxStep: ["Step height", 0.3, 0, 1, 0.05, " m"],
  snap: ["Snap down", 0.3, 0, 1, 0.05, " m"],
  tickRate: ["Tick rate", 60, 10, 240, 5, " Hz"],
  crowdSize: ["Crowd", 12, 0, MAX_CROWD, 1, ""],
} satisfies Record<string, Slider>;

type SliderName = keyof typeof SLIDERS;

/** On a smaller screen the panel starts closed. */
const LARGE_SCREEN = "(min-width: 900px) and (min-height: 560px)";

export class SettingsPanel {
  readonly #panel = element<HTMLDetailsElement>("settings");
  readonly #sliders = Object.fromEntries(
    Object.entries(SLIDERS).map(([name, slider]) => [name, this.#addSlider(slider)]),
  ) as Record<SliderName, HTMLInputElement>;
  readonly #guardsLedges = this.#addRow("Guard ledges", { type: "checkbox" });
  readonly #drawsLines = this.#addRow("Lines", { type: "checkbox", checked: true });

  constructor(onChange: () => void) {
    this.#panel.open = window.matchMedia(LARGE_SCREEN).matches;
    this.#panel.addEventListener("input", onChange);
  }

  get(name: SliderName): number {
    return this.#sliders[name].valueAsNumber;
  }

  set(name: SliderName, value: number = SLIDERS[name][1]): void {
    this.#sliders[name].valueAsNumber = value;
    this.#sliders[name].dispatchEvent(new Event("input", { bubbles: true }));
  }

  get player(): Partial<Settings> {
    const plain = ["speed", "acceleration", "gravity", "jumpHeight", "airJumps", "maxStep", "snap"] as const;
    return {
      ...Object.fromEntries(plain.map((name) => [name, this.get(name)])),
      maxSlope: MathUtils.degToRad(this.get("maxSlope")),
      maxDrop: this.#guardsLedges.checked ? 0.5 : null,
      inheritPlatformVelocity: true,
      debugLines: this.#drawsLines.checked,
    };
  }

  #addSlider([label, start, min, max, step, unit]: Slider): HTMLInputElement {
    const input = this.#addRow(label, {
      type: "range",
      min: `${min}`,
      max: `${max}`,
      step: `${step}`,
      value: `${start}`,
    });
    const output = document.createElement("output");
    const show = (): void => {
      output.textContent = input.value + unit;
    };
    input.addEventListener("input", show);
    input.after(output);
    show();
    return input;
  }

  #addRow(label: string, properties: Record<string, string | boolean>): HTMLInputElement {
    const input = Object.assign(document.createElement("input"), properties);
    this.#panel.appendChild(document.createElement("label")).append(label, input);
    return input;
  }
}
