import { Vector3 } from "three";
import { wrongType } from "../check.js";
import { FirstPersonCamera } from "./cameras.js";

const RADIANS_A_PIXEL = 0.003;
/** These would scroll the page. */
const SCROLLING_KEY = /^(Arrow|Space)/;

/** W, A, S, D or the arrows to move, the space bar to jump, and the mouse to look after a click or in a drag. */
export class KeysAndMouse {
  readonly #view: FirstPersonCamera;
  readonly #held = new Set<string>();
  /** What was pressed since the last tick, so that a tap between two ticks counts. */
  #tapped = new Set<string>();
  /** The taps of the tick that was read last, so that `isDown` also sees them after `read`. */
  #lastTapped = new Set<string>();
  readonly #input = { stick: new Vector3(), jump: false };
  readonly #listening = new AbortController();

  /** `element` is the canvas, and `view` is either kind of camera. */
  constructor(element: HTMLElement, view: FirstPersonCamera) {
    if (!element?.ownerDocument)
      throw wrongType("element", element, "an element, such as renderer.domElement");
    if (!(view instanceof FirstPersonCamera))
      throw wrongType("view", view, "a FollowCamera or a FirstPersonCamera");
    this.#view = view;
    view.ridesTurns = true;
    const [page, options] = [element.ownerDocument, { signal: this.#listening.signal }];
    page.addEventListener("keydown", (event) => this.#press(event), options);
    page.addEventListener("keyup", ({ code }) => this.#held.delete(code), options);
    page.defaultView?.addEventListener("blur", () => this.#held.clear(), options);
    // A browser may refuse the lock. Dragging still turns the view then.
    element.addEventListener("click", () => element.requestPointerLock?.()?.catch(() => {}), options);
    const look = ({ buttons, movementX, movementY }: PointerEvent): void => {
      if (buttons || page.pointerLockElement === element)
        view.turn(RADIANS_A_PIXEL * movementX, RADIANS_A_PIXEL * movementY);
    };
    element.addEventListener("pointermove", look, options);
  }

  /** Whether the key with this `code`, such as `"KeyC"`, is down. Presses with Ctrl, Alt or Meta are the browser's. */
  isDown(code: string): boolean {
    return this.#held.has(code) || this.#tapped.has(code) || this.#lastTapped.has(code);
  }

  /** The input for one tick, in an object that is used again. It also turns the view with the character's platform. */
  read(): { stick: Vector3; jump: boolean } {
    this.#lastTapped.clear();
    const either = (a: string, b: string): number => Number(this.isDown(a) || this.isDown(b));
    const right = either("KeyD", "ArrowRight") - either("KeyA", "ArrowLeft");
    const forward = either("KeyW", "ArrowUp") - either("KeyS", "ArrowDown");
    this.#view.yaw += this.#view.character.yaw;
    this.#view.stick(right, forward, this.#input.stick);
    this.#input.jump = this.isDown("Space");
    [this.#lastTapped, this.#tapped] = [this.#tapped, this.#lastTapped];
    return this.#input;
  }

  /** Stops listening. */
  dispose(): void {
    this.#listening.abort();
    this.#view.ridesTurns = false;
    this.#held.clear();
  }

  #press(event: KeyboardEvent): void {
    const isTyping = (event.target as Element).closest?.("input, textarea, select, [contenteditable]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    if (SCROLLING_KEY.test(event.code)) event.preventDefault();
    this.#held.add(event.code);
    this.#tapped.add(event.code);
  }
}
