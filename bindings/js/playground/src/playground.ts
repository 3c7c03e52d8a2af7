// Ties the game to the page: input, fixed ticks, and drawing between them.

import { Vector3 } from "three";
import { FollowCamera } from "./camera.js";
import { Controls } from "./controls.js";
import { buildCourse } from "./course.js";
import { Figures } from "./figures.js";
import { Game, type Wishes } from "./game.js";
import { disposeScenery, type Level } from "./level.js";
import { element, reasonOf, showMessage } from "./page.js";
import { Readout } from "./readout.js";
import { SettingsPanel } from "./settings.js";
import { Stage } from "./stage.js";
import { Trail } from "./trail.js";

export class Playground {
  readonly #stage = new Stage(element("view"));
  readonly #camera = new FollowCamera();
  readonly #controls = new Controls(element("view"), (right, down) => this.#camera.turn(right, down));
  readonly #settings = new SettingsPanel(() => this.#applySettings());
  readonly #figures = new Figures();
  readonly #trail = new Trail();
  readonly #readout = new Readout();
  readonly #wishes: Wishes = { stick: new Vector3(), jump: false, slide: false, crouch: false };
  #game = new Game(buildCourse(), this.#settings.player);
  /** The time that has passed since the last tick. */
  #backlog = 0;
  /** Counts the levels asked for, so that a slow file does not replace a later one. */
  #requests = 0;

  constructor() {
    this.#stage.scene.add(this.#figures, this.#trail, this.#game.level.scenery);
    this.#applySettings();
  }

  showCourse(): void {
    this.#requests++;
    this.#enter(buildCourse(), false);
  }

  async open(file: File): Promise<void> {
    const request = ++this.#requests;
    showMessage(`Opening ${file.name}…`);
    try {
      const { importLevel } = await import("./import.js");
      const level = await importLevel(file, this.#stage.renderer);
      if (request === this.#requests) this.#enter(level, true);
    } catch (error) {
      if (request === this.#requests) showMessage(`Cannot open ${file.name}: ${reasonOf(error)}`);
    }
  }

  frame(seconds: number): void {
    const dt = 1 / this.#settings.get("tickRate");
    for (this.#backlog += seconds; this.#backlog >= dt; this.#backlog -= dt) this.#tick(dt);
    const { level, player, time } = this.#game;
    level.animate?.(time - dt + this.#backlog);
    this.#figures.update(this.#game, this.#backlog / dt, seconds);
    this.#camera.follow(player, this.#figures.feet, seconds);
    this.#readout.show(player);
    this.#stage.draw(this.#camera, this.#figures.feet);
  }

  #tick(dt: number): void {
    const [controls, wishes, game] = [this.#controls, this.#wishes, this.#game];
    if (controls.isDown("restart")) this.#restart();
    this.#camera.toWorld(controls.stick, wishes.stick);
    for (const action of ["jump", "slide", "crouch"] as const) wishes[action] = controls.isDown(action);
    controls.endTick();
    game.tick(wishes, dt);
    this.#camera.afterStep(game.player);
    this.#trail.extend(game.player.debugLines);
    this.#readout.afterTick(game, dt);
  }

  #enter(level: Level, isOwn: boolean): void {
    disposeScenery(this.#game.level);
    this.#game = new Game(level, this.#settings.player);
    this.#stage.scene.add(level.scenery);
    this.#settings.set("crowdSize", isOwn ? 0 : undefined);
    this.#restart();
    element("level").textContent = level.name;
    element("course").hidden = !isOwn;
    showMessage("");
  }

  #restart(): void {
    this.#game.player.teleport(this.#game.level.start);
    this.#camera.reset();
    this.#trail.erase();
  }

  #applySettings(): void {
    this.#game.player.configure(this.#settings.player);
    this.#game.setCrowdSize(this.#settings.get("crowdSize"));
    if (!this.#game.player.settings.debugLines) this.#trail.erase();
  }
}
