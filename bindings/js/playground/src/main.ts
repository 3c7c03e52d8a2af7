import { init } from "avoidance";
import { element, onFiles, reasonOf, showMessage } from "./page.js";
import { Playground } from "./playground.js";

async function start(): Promise<void> {
  await init();
  const playground = new Playground();
  onFiles((files) => playground.open(files));
  element("course").addEventListener("click", () => playground.showCourse());
  requestAnimationFrame(function frame(now: number): void {
    requestAnimationFrame(frame);
    playground.frame(now);
  });
}

start().catch((error) => showMessage(`The playground cannot start: ${reasonOf(error)}`, "until replaced"));
