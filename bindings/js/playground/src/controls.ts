// The keyboard, the mouse and touch, as one set of controls.

import { Vector2 } from "three";
import { element } from "./page.js";

export type Action = "forward" | "back" | "left" | "right" | "jump" | "crouch" | "slide" | "restart";

const KEYS: Record<string, Action | undefined> = {
  KeyW: "forward",
  ArrowUp: "forward",
  KeyS: "back",
  ArrowDown: "back",
  KeyA: "left",
  ArrowLeft: "left",
  KeyD: "right",
  ArrowRight: "right",
  Space: "jump",
  KeyX: "crouch",
  KeyZ: "slide",
  KeyR: "restart",
};

/** How far a thumb moves for full speed, in pixels. */
const STICK_REACH = 50;
const RADIANS_A_PIXEL = 0.004;

export class Controls {
  readonly #held = new Set<Action>();
  /** What was pressed since the last tick, so that a tap between two ticks counts. */
  readonly #tapped = new Set<Action>();
  readonly #thumb = new Vector2();
  readonly #stick = new Vector2();

  /** `look` gets each turn of the view, to the right and down, in radians. */
  constructor(canvas: HTMLCanvasElement, look: (right: number, down: number) => void) {
    this.#listenToKeys();
    for (const action of ["jump", "crouch", "slide", "restart"] as const) this.#listenToButton(action);
    const turn = (x: number, y: number): void => look(RADIANS_A_PIXEL * x, RADIANS_A_PIXEL * y);
    canvas.addEventListener("pointerdown", (down) => {
      if (document.pointerLockElement) return;
      if (down.pointerType === "touch" && down.clientX < window.innerWidth / 2) this.#holdStick(down);
      else dragToLook(down, turn);
    });
    canvas.addEventListener("pointerup", (event) => {
      // A browser may refuse the lock. Dragging still turns the view then.
      if (event.pointerType === "mouse") canvas.requestPointerLock()?.catch(() => {});
    });
    canvas.addEventListener("pointermove", (event) => {
      if (document.pointerLockElement) turn(event.movementX, event.movementY);
    });
  }

  /** X is to the right, and Y is toward the viewer. */
  get stick(): Vector2 {
    const axis = (plus: Action, minus: Action): number =>
      Number(this.isDown(plus)) - Number(this.isDown(minus));
    return this.#stick.set(axis("right", "left"), axis("back", "forward")).add(this.#thumb);
  }

  isDown(action: Action): boolean {
    return this.#held.has(action) || this.#tapped.has(action);
  }

  endTick(): void {
    this.#tapped.clear();
  }

  #press(action: Action): void {
    this.#held.add(action);
    this.#tapped.add(action);
  }

  #listenToKeys(): void {
    window.addEventListener("keydown", (event) => {
      const action = KEYS[event.code];
      // Whoever has reached a setting by the Tab key needs the arrows and the space bar there.
      const isForPanel = !event.code.startsWith("Key") && document.querySelector(".panel :focus-visible");
      if (!action || isForPanel || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.#press(action);
    });
    window.addEventListener("keyup", (event) => this.#held.delete(KEYS[event.code] as Action));
    window.addEventListener("blur", () => this.#held.clear());
    // After a click on a setting, the keys go back to the game.
    window.addEventListener("click", ({ detail }) => {
      if (detail > 0) window.setTimeout(() => (document.activeElement as HTMLElement | null)?.blur());
    });
  }

  #listenToButton(action: Action): void {
    element(action).addEventListener("pointerdown", (down) => {
      this.#press(action);
      follow(
        down,
        () => {},
        () => this.#held.delete(action),
      );
    });
  }

  /** The stick appears where the thumb comes down. */
  #holdStick(down: PointerEvent): void {
    const ring = element("stick");
    const move = ({ clientX, clientY }: PointerEvent): void => {
      const { x, y } = this.#thumb
        .set(clientX - down.clientX, clientY - down.clientY)
        .clampLength(0, STICK_REACH);
      (ring.firstElementChild as HTMLElement).style.translate = `${x}px ${y}px`;
      this.#thumb.divideScalar(STICK_REACH);
    };
    Object.assign(ring.style, { left: `${down.clientX}px`, top: `${down.clientY}px` });
    ring.hidden = false;
    move(down);
    follow(down, move, () => {
      move(down);
      ring.hidden = true;
    });
  }
}

function dragToLook(down: PointerEvent, turn: (x: number, y: number) => void): void {
  let last = down;
  follow(down, (event) => {
    turn(event.clientX - last.clientX, event.clientY - last.clientY);
    last = event;
  });
}

/** Follows one pointer until it is lifted. */
function follow(down: PointerEvent, move: (event: PointerEvent) => void, end?: () => void): void {
  const listening = new AbortController();
  const handle = (event: PointerEvent): void => {
    if (event.pointerId !== down.pointerId) return;
    if (event.type === "pointermove") {
      move(event);
    } else {
      listening.abort();
      end?.();
    }
  };
  for (const type of ["pointermove", "pointerup", "pointercancel"] as const) {
    window.addEventListener(type, handle, { signal: listening.signal });
  }
}
