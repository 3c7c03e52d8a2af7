// Jolt's `CharacterVirtual`, set up as its own example does, with steps and the stick to the floor at our height.

import initJolt from "jolt-physics";
import { HEIGHT, RADIUS } from "./oracle.js";
import { DT, type Mover, STEP } from "./walks.js";

const Jolt = await initJolt();
type System = InstanceType<typeof Jolt.JoltInterface>;

/** The level and the character share the one layer. */
const LAYER = 0;

export function jolt(vertices: Float32Array): Mover {
  const engine = makeEngine();
  addLevel(engine, vertices);
  const settings = new Jolt.CharacterVirtualSettings();
  settings.mShape = new Jolt.CapsuleShape(HEIGHT / 2 - RADIUS, RADIUS);
  settings.mShapeOffset = new Jolt.Vec3(0, HEIGHT / 2, 0);
  settings.mMaxSlopeAngle = Math.PI / 4;
  settings.mSupportingVolume = new Jolt.Plane(Jolt.Vec3.prototype.sAxisY(), -RADIUS);
  const [position, wish, gravity] = [new Jolt.RVec3(), new Jolt.Vec3(), new Jolt.Vec3(0, -9.81, 0)];
  const upright = Jolt.Quat.prototype.sIdentity();
  const character = new Jolt.CharacterVirtual(settings, position, upright, engine.GetPhysicsSystem());
  const update = new Jolt.ExtendedUpdateSettings();
  update.mStickToFloorStepDown = new Jolt.Vec3(0, -STEP, 0);
  update.mWalkStairsStepUp = new Jolt.Vec3(0, STEP, 0);
  const rest = [
    new Jolt.DefaultBroadPhaseLayerFilter(engine.GetObjectVsBroadPhaseLayerFilter(), LAYER),
    new Jolt.DefaultObjectLayerFilter(engine.GetObjectLayerPairFilter(), LAYER),
    new Jolt.BodyFilter(),
    new Jolt.ShapeFilter(),
    engine.GetTempAllocator(),
  ] as const;
  return {
    name: "Jolt",
    place({ x, y, z }) {
      position.Set(x, y, z);
      character.SetPosition(position);
      character.RefreshContacts(...rest);
    },
    step({ x, y, z }, feet) {
      wish.Set(x, y, z);
      character.SetLinearVelocity(wish);
      character.ExtendedUpdate(DT, gravity, update, ...rest);
      const end = character.GetPosition();
      feet.set(end.GetX(), end.GetY(), end.GetZ());
    },
    free() {
      Jolt.destroy(character);
      Jolt.destroy(engine);
    },
  };
}

function makeEngine(): System {
  const pairs = new Jolt.ObjectLayerPairFilterTable(1);
  pairs.EnableCollision(LAYER, LAYER);
  const layers = new Jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(LAYER, new Jolt.BroadPhaseLayer(0));
  const settings = new Jolt.JoltSettings();
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new Jolt.JoltInterface(settings);
}

function addLevel(engine: System, vertices: Float32Array): void {
  const triangles = new Jolt.TriangleList();
  triangles.resize(vertices.length / 9);
  for (let at = 0; at < vertices.length; at += 3) {
    const corner = triangles.at(Math.floor(at / 9)).get_mV((at / 3) % 3);
    [corner.x, corner.y, corner.z] = vertices.subarray(at, at + 3);
  }
  const mesh = new Jolt.MeshShapeSettings(triangles);
  const [origin, upright] = [new Jolt.RVec3(0, 0, 0), Jolt.Quat.prototype.sIdentity()];
  const body = new Jolt.BodyCreationSettings(
    mesh.Create().Get(),
    origin,
    upright,
    Jolt.EMotionType_Static,
    LAYER,
  );
  engine.GetPhysicsSystem().GetBodyInterface().CreateAndAddBody(body, Jolt.EActivation_DontActivate);
  engine.GetPhysicsSystem().OptimizeBroadPhase();
  for (const used of [body, mesh, triangles]) Jolt.destroy(used);
}
