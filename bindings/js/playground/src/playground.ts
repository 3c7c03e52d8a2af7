// Ties the game to the page: input, fixed ticks, and drawing between them.

import { FixedLoop, FollowCamera } from "avoidance/three";
import { PerspectiveCamera, Vector3 } from "three";
import { Controls } from "./controls.js";
import { buildCourse, paintSigns } from "./course.js";
import { Figures } from "./figures.js";
import { CROUCHING, Game } from "./game.js";
import { disposeLevel, type Level } from "./level.js";
import { levelOf, seemsInCentimetres } from "./own.js";
import { element, reasonOf, showMessage } from "./page.js";
import { Readout } from "./readout.js";
import { SettingsPanel } from "./settings.js";
import { Stage } from "./stage.js";
import { Trail } from "./trail.js";

const CAMERA_DISTANCE = 8.5;

export class Playground {
  readonly #stage = new Stage(element("view"));
  readonly #camera = new PerspectiveCamera(55, 1, 0.1, 400);
  readonly #controls = new Controls(element("view"), (right, down) => this.#view.turn(right, down));
  readonly #settings = new SettingsPanel(() => this.#applySettings());
  readonly #centimetres = element<HTMLInputElement>("centimetres");
  readonly #figures = new Figures();
  readonly #trail = new Trail();
  readonly #readout = new Readout();
  readonly #loop = new FixedLoop((dt) => this.#tick(dt));
  readonly #stick = new Vector3();
  #game = new Game(paintSigns(buildCourse()), this.#settings.player);
  #view = this.#newView();
  #files: readonly File[] = [];
  /** Counts the levels asked for, so that a slow file does not replace a later one. */
  #requests = 0;

  constructor() {
    this.#stage.scene.add(this.#figures, this.#trail, this.#game.level.scenery);
    this.#applySettings();
    this.#centimetres.addEventListener("change", () => this.open(this.#files, this.#centimetres.checked));
  }

  showCourse(): void {
    this.#requests++;
    this.#enter(paintSigns(buildCourse()), false);
    showMessage("");
  }

  /** Opens a model with the files that it needs. Without `isInCentimetres`, its unit is guessed. */
  async open(files: readonly File[], isInCentimetres?: boolean): Promise<void> {
    const request = ++this.#requests;
    const file = files.find(({ name }) => /\.gl(b|tf)$/i.test(name)) ?? files[0];
    showMessage(`Opening ${file.name}…`, "until replaced");
    try {
      const { loadModel } = await import("./import.js");
      const model = await loadModel(file, files, this.#stage.renderer);
      if (request !== this.#requests) return;
      const isScaled = isInCentimetres ?? seemsInCentimetres(model);
      this.#enter(levelOf(file.name, model, isScaled), true);
      [this.#files, this.#centimetres.checked] = [files, isScaled];
      showMessage(
        isScaled && !isInCentimetres ? "It seems to be in centimetres, so it was scaled down." : "",
      );
    } catch (error) {
      if (request !== this.#requests) return;
      if (isInCentimetres !== undefined) this.#centimetres.checked = !isInCentimetres;
      showMessage(`Cannot open ${file.name}: ${reasonOf(error)}`);
    }
  }

  /** `now` is in milliseconds. */
  frame(now: number): void {
    const loop = this.#loop;
    loop.advanceTo(now);
    const { level, player, time } = this.#game;
    level.animate?.(time - (1 - loop.alpha) / loop.rate);
    this.#camera.aspect = window.innerWidth / window.innerHeight;
    this.#camera.updateProjectionMatrix();
    this.#view.update(loop);
    this.#figures.update(this.#game, loop, this.#view.reach);
    this.#readout.show(player);
    this.#stage.draw(this.#camera, this.#figures.player.position);
  }

  #tick(dt: number): void {
    const [controls, game] = [this.#controls, this.#game];
    if (controls.isDown("restart")) this.#restart();
    const { x, y } = controls.stick;
    const stick = this.#view.stick(x, -y, this.#stick);
    const height = controls.isDown("crouch") ? CROUCHING : undefined;
    game.tick({ stick, height, jump: controls.isDown("jump"), slide: controls.isDown("slide") }, dt);
    controls.endTick();
    this.#view.yaw += game.player.yaw;
    if (game.player.settings.debugLines) this.#trail.extend(game.player);
    this.#readout.afterTick(game, dt);
  }

  #enter(level: Level, isOwn: boolean): void {
    disposeLevel(this.#game.level);
    this.#game = new Game(level, this.#settings.player);
    this.#stage.scene.add(level.scenery);
    this.#settings.set("crowdSize", isOwn ? 0 : undefined);
    this.#restart();
    element("level").textContent = level.name;
    element("course").hidden = element("unit").hidden = !isOwn;
  }

  #restart(): void {
    this.#game.player.teleport(this.#game.level.start);
    this.#view = this.#newView();
    this.#trail.erase();
  }

  #newView(): FollowCamera {
    return new FollowCamera(this.#camera, this.#game.player, { distance: CAMERA_DISTANCE });
  }

  #applySettings(): void {
    this.#loop.rate = this.#settings.get("tickRate");
    this.#game.player.configure(this.#settings.player);
    this.#game.setCrowdSize(this.#settings.get("crowdSize"));
    if (!this.#game.player.settings.debugLines) this.#trail.erase();
  }
}
