// Draws the player and the crowd.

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

export class Figures extends Group {
  /** Where the player is drawn. */
  readonly feet = new Vector3();
  readonly #player: Mesh;
  readonly #others: InstancedMesh;
  readonly #matrix = new Matrix4();
  readonly #from = new Vector3();
  readonly #to = new Vector3();

  constructor() {
    super();
    const body = new CapsuleGeometry(RADIUS, STANDING - 2 * RADIUS, 8, 20).translate(0, STANDING / 2, 0);
    const plastic = new MeshStandardMaterial({ roughness: 0.45 });
    this.#player = new Mesh(body, plastic);
    const visor = new CapsuleGeometry(0.13, 0.2).rotateZ(Math.PI / 2).translate(0, 1.42, 0.32);
    this.#player.add(new Mesh(visor, new MeshStandardMaterial({ color: 0x16202e, roughness: 0.2 })));
    this.#player.rotation.y = Math.PI;
    this.#others = new InstancedMesh(body, plastic.clone(), MAX_CROWD);
    for (let index = 0; index < MAX_CROWD; index++) {
      this.#others.setColorAt(index, new Color().setHSL(0.55 + ((0.037 * index) % 0.22), 0.75, 0.58));
    }
    this.#others.frustumCulled = false;
    this.#player.castShadow = this.#others.castShadow = true;
    this.add(this.#player, this.#others);
  }

  /** `share` is how much of the last tick to show. */
  update(game: Game, share: number, seconds: number): void {
    const { velocity, height } = game.player;
    const figure = this.#player;
    figure.position.copy(this.feet.copy(this.#placeOf(game, 0, share)));
    figure.scale.y = MathUtils.damp(figure.scale.y, height / STANDING, 25, seconds);
    if (Math.hypot(velocity.x, velocity.z) > 0.1) {
      const turn = Math.atan2(velocity.x, velocity.z) - figure.rotation.y;
      figure.rotation.y += MathUtils.damp(0, Math.atan2(Math.sin(turn), Math.cos(turn)), 15, seconds);
    }
    this.#others.count = game.crowd.members.length - 1;
    for (let index = 0; index < this.#others.count; index++) {
      this.#others.setMatrixAt(index, this.#matrix.setPosition(this.#placeOf(game, index + 1, share)));
    }
    this.#others.instanceMatrix.needsUpdate = true;
  }

  #placeOf({ crowd, previous }: Game, member: number, share: number): Vector3 {
    const to = this.#to.fromArray(crowd.positions, 3 * member);
    return 3 * member < previous.length ? to.lerp(this.#from.fromArray(previous, 3 * member), 1 - share) : to;
  }
}
