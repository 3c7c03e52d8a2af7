// Draws the player and the crowd.

import type { Frame } from "avoidance/three";
import {
  CapsuleGeometry,
  Color,
  Group,
  InstancedMesh,
  MathUtils,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  Vector3,
} from "three";
import { type Game, STANDING } from "./game.js";

export const MAX_CROWD = 300;
const RADIUS = 0.4;
/** The player fades out as the camera comes from the second of these distances to the first. */
const FADE = [1, 3.5] as const;

export class Figures extends Group {
  readonly player: Mesh;
  readonly #skins: MeshStandardMaterial[];
  readonly #others: InstancedMesh;
  readonly #matrix = new Matrix4();
  readonly #feet = new Vector3();

  constructor() {
    super();
    const body = new CapsuleGeometry(RADIUS, STANDING - 2 * RADIUS, 8, 20).translate(0, STANDING / 2, 0);
    const plastic = new MeshStandardMaterial({ roughness: 0.45 });
    const glass = new MeshStandardMaterial({ color: 0x16202e, roughness: 0.2 });
    this.#skins = [plastic.clone(), glass].map((it) => Object.assign(it, { transparent: true }));
    this.player = new Mesh(body, this.#skins[0]);
    const visor = new CapsuleGeometry(0.13, 0.2).rotateZ(Math.PI / 2).translate(0, 1.42, 0.32);
    this.player.add(new Mesh(visor, glass));
    this.player.rotation.y = Math.PI;
    this.#others = new InstancedMesh(body, plastic, MAX_CROWD);
    for (let index = 0; index < MAX_CROWD; index++) {
      this.#others.setColorAt(index, new Color().setHSL(0.55 + ((0.037 * index) % 0.22), 0.75, 0.58));
    }
    this.#others.frustumCulled = false;
    this.player.castShadow = this.#others.castShadow = true;
    this.add(this.player, this.#others);
  }

  update(game: Game, { alpha, delta: seconds }: Frame, cameraDistance: number): void {
    const { velocity, height } = game.player;
    const figure = this.player;
    game.player.smoothedPosition(alpha, figure.position);
    for (const skin of this.#skins) skin.opacity = MathUtils.smoothstep(cameraDistance, ...FADE);
    figure.scale.y = MathUtils.damp(figure.scale.y, height / STANDING, 25, seconds);
    if (Math.hypot(velocity.x, velocity.z) > 0.1) {
      const turn = Math.atan2(velocity.x, velocity.z) - figure.rotation.y;
      figure.rotation.y += MathUtils.damp(0, Math.atan2(Math.sin(turn), Math.cos(turn)), 15, seconds);
    }
    this.#others.count = game.crowd.members.length - 1;
    for (let index = 0; index < this.#others.count; index++) {
      game.crowd.members[index + 1].smoothedPosition(alpha, this.#feet);
      this.#others.setMatrixAt(index, this.#matrix.setPosition(this.#feet));
    }
    this.#others.instanceMatrix.needsUpdate = true;
  }
}
