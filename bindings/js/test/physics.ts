import RAPIER from "@dimforge/rapier3d-compat";
import { type Vector, World } from "avoidance";
import { addRapier } from "avoidance/rapier";
import { DT, vector } from "./support.js";

await RAPIER.init();

export const { ColliderDesc, RigidBodyDesc } = RAPIER;

/** A rapier world with a floor at a height of 0, joined to a world of the package. */
export class Physics {
  readonly engine = new RAPIER.World(vector(0, -9.81, 0));
  readonly floor = this.engine.createCollider(ColliderDesc.cuboid(100, 0.5, 100).setTranslation(0, -0.5, 0));
  readonly world = new World();
  readonly link = addRapier(this.world, this.engine);

  add(body: RAPIER.RigidBodyDesc, { x, y, z }: Vector, shape: RAPIER.ColliderDesc): RAPIER.RigidBody {
    const added = this.engine.createRigidBody(body.setTranslation(x, y, z));
    this.engine.createCollider(shape, added);
    return added;
  }

  /** `step` moves the characters, after rapier and the platforms. */
  run(seconds: number, step: (time: number) => void): void {
    for (let tick = 1; tick <= Math.round(seconds / DT); tick++) {
      this.engine.step();
      this.world.movePlatforms(DT);
      step(tick * DT);
    }
  }
}
