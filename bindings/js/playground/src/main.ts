import { init } from "avoidance";
import { element, onFile, reasonOf, showMessage } from "./page.js";
import { Playground } from "./playground.js";

/** After a longer pause, as in a hidden tab, the game does not catch up. */
const MAX_FRAME_SECONDS = 0.25;

async function start(): Promise<void> {
  await init();
  const playground = new Playground();
  onFile((file) => playground.open(file));
  element("course").addEventListener("click", () => playground.showCourse());

  let last: number | undefined;
  requestAnimationFrame(function frame(now: number): void {
    requestAnimationFrame(frame);
    playground.frame(Math.min((now - (last ?? now)) / 1000, MAX_FRAME_SECONDS));
    last = now;
  });
}

start().catch((error) => showMessage(`The playground cannot start: ${reasonOf(error)}`));
