import assert from "node:assert/strict";
import { test } from "node:test";
import { Character, Shape, World } from "avoidance";
import { addObject } from "avoidance/three";
import {
  BatchedMesh,
  Bone,
  BoxGeometry,
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Group,
  InstancedBufferGeometry,
  InstancedMesh,
  InterleavedBuffer,
  InterleavedBufferAttribute,
  Line,
  LOD,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  PerspectiveCamera,
  PlaneGeometry,
  Quaternion,
  Raycaster,
  Scene,
  Skeleton,
  SkinnedMesh,
  TorusGeometry,
  Uint16BufferAttribute,
  Vector3,
} from "three";
import { seeded } from "../bench/random.js";
import { assertAt, assertNear, DT, EAST, onFloor, play, vector } from "./support.js";

const material = new MeshBasicMaterial({ side: DoubleSide });

function cube(): Mesh {
  return new Mesh(new BoxGeometry(), material);
}

/** The height of the highest surface over (x, z). */
function heightAt(world: World, x: number, z: number): number | undefined {
  return world.sweepSphere({ position: vector(x, 99, z), displacement: vector(0, -199, 0), radius: 0.02 }).hit
    ?.point.y;
}

function worldOf(object: Object3D): World {
  const world = new World();
  addObject(world, object);
  return world;
}

test("nested, sheared, mirrored and instanced meshes are where three.js's rays find them", () => {
  const random = seeded(1);
  const randomVector = (size: number): Vector3 =>
    new Vector3(random(), random(), random()).subScalar(0.5).multiplyScalar(size);
  const scatter = <T extends Object3D>(object: T): T => {
    object.position.copy(randomVector(6));
    object.rotation.setFromVector3(randomVector(6));
    object.scale.copy(randomVector(1).addScalar(1.2)).x *= random() < 0.5 ? -1 : 1;
    object.updateMatrix();
    return object;
  };
  for (let round = 0; round < 50; round++) {
    const instances = new InstancedMesh(new BoxGeometry().toNonIndexed(), material, 1);
    instances.setMatrixAt(0, scatter(new Group()).matrix);
    const mesh = scatter(round % 2 ? cube() : instances);
    const root = scatter(new Group()).add(scatter(new Group()).add(mesh));
    const world = worldOf(root.children[0]);

    const centre = new Vector3().applyMatrix4(
      round % 2 ? new Matrix4() : instances.getMatrixAt(0, new Matrix4()),
    );
    const [expected] = new Raycaster(
      centre.applyMatrix4(mesh.matrixWorld),
      randomVector(1).normalize(),
    ).intersectObject(root);
    const outward = expected.point.clone().sub(centre).normalize();
    const reach = (radius: number, distance: number): boolean => {
      const position = expected.point.clone().addScaledVector(outward, distance);
      return !new Character(world, { radius, height: 2 * radius, maxStep: 0 }).fits(
        position.setY(position.y - radius),
      );
    };
    assert.ok(reach(0.02, 0), `round ${round}: nothing is on the surface`);
    assert.ok(!reach(0.02, 0.5), `round ${round}: something is outside it`);
  }
});

test("instances share a shape, and those scaled to nothing are left out", () => {
  const crates = new InstancedMesh(new BoxGeometry(), material, 4);
  for (let index = 0; index < 3; index++) {
    crates.setMatrixAt(index, new Matrix4().makeRotationY(index).setPosition(3 * index, index, 0));
  }
  crates.setMatrixAt(3, new Matrix4().makeScale(0, 0, 0));
  const world = new World();
  const { colliders } = addObject(world, crates);
  assert.equal(colliders.length, 3);
  assert.equal(new Set(colliders.map((it) => it.shape)).size, 1);
  assert.equal(colliders[2].userData, crates);
  assertNear(heightAt(world, 6, 0), 2.5);
});

test("a batch gives each live instance its own geometry", () => {
  const batch = new BatchedMesh(3, 100, 100, material);
  const [low, high] = [1, 4].map((height) => batch.addGeometry(new BoxGeometry(1, height, 1)));
  [low, low, high].forEach((geometry, index) => {
    batch.setMatrixAt(batch.addInstance(geometry), new Matrix4().setPosition(3 * index, 0, 0));
  });
  batch.deleteInstance(1);
  const world = worldOf(batch);
  assertNear(heightAt(world, 0, 0), 0.5);
  assert.equal(heightAt(world, 3, 0), undefined);
  assertNear(heightAt(world, 6, 0), 2);
});

test("a morph counts as it is posed, and a plane may be scaled flat", () => {
  const geometry = new PlaneGeometry(4, 4).rotateX(-Math.PI / 2);
  geometry.morphAttributes.position = [geometry.clone().translate(0, 2, 0).attributes.position];
  const [morphed, flat] = [new Mesh(geometry), new Mesh(geometry)];
  morphed.morphTargetInfluences = [0.5];
  flat.scale.y = 0;
  flat.position.set(10, 3, 0);
  const world = worldOf(new Group().add(morphed, flat));
  assertNear(heightAt(world, 0, 0), 1);
  assertNear(heightAt(world, 10, 0), 3);
});

test("lines, empty meshes, coarser levels and filtered meshes are left out", () => {
  const [fine, leaves] = [cube(), cube()];
  const scene = new Group().add(
    new Line(new BoxGeometry()),
    new Mesh(),
    leaves,
    new LOD().addLevel(fine).addLevel(cube(), 9),
  );
  const { colliders } = addObject(new World(), scene, { filter: (mesh) => mesh !== leaves });
  assert.ok(colliders.length === 1 && colliders[0].userData === fine);
});

test("a followed object carries its rider, until it is removed", () => {
  const deck = cube();
  deck.scale.set(2, 1, 2);
  deck.position.x = 3;
  const [world, arm] = [new World(), new Group().add(deck)];
  const added = addObject(world, arm, { follow: true });
  const player = new Character(world, { position: vector(3, 0.5, 0) });
  play(player, {}, 0.1);
  play(player, {}, 1, (time) => {
    arm.position.y = time;
    arm.rotation.y = (time * Math.PI) / 2;
  });
  assertAt(player.position, vector(0, 1.5, -3), 0.01);

  arm.position.y = 10;
  added.teleport();
  assertNear(heightAt(world, 0, -3), 10.5);
  added.remove();
  play(player, {}, 0.1);
  assert.equal(heightAt(world, 0, -3), undefined);
  assert.throws(() => added.remove(), /was removed/);
});

test("a broken mesh is named, and nothing is added", () => {
  const corners = new Float32BufferAttribute([0, 0, 0, 1, 0, 0, 0, Number.NaN, 1], 3);
  const broken = new Mesh(new BufferGeometry().setAttribute("position", corners));
  broken.name = "Roof";
  const world = new World();
  assert.throws(() => addObject(world, new Group().add(cube(), broken)), /^RangeError: mesh "Roof": .*NaN/);
  assert.equal(heightAt(world, 0, 0), undefined);
  assert.throws(() => addObject(world, { scene: cube() } as never), /such as gltf\.scene/);
});

test("results go straight into three.js, and have the fields that Babylon.js reads", () => {
  const world = new World();
  const table = world.add(Shape.cylinder(4, 1));
  const player = new Character(world, { position: vector(2, 0.5, 0) });
  const turn = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 0.02);
  play(player, {}, 0.1);
  play(player, {}, DT, () => table.moveTo(table.position, turn));
  assertNear(new Quaternion().premultiply(player.turn as Quaternion).angleTo(turn), 0, 1e-3);
  assertNear(player.yaw, 0.02, 1e-5);

  const camera = new PerspectiveCamera();
  camera.lookAt(player.position as Vector3);
  assertAt(camera.getWorldDirection(new Vector3()), new Vector3().copy(player.position).normalize());
  const { _x, _y, _z } = player.position as unknown as Record<string, number>;
  assert.deepEqual({ x: _x, y: _y, z: _z }, { ...player.position });
});

test("a cube as a trigger is entered once and left once", () => {
  const { world } = onFloor();
  const zone = cube();
  zone.scale.setScalar(6);
  zone.position.set(5, 1, 0);
  addObject(world, zone, { sensor: true });
  const player = new Character(world);
  const crossings: boolean[] = [];
  play(player, EAST, 2, () => crossings.push(...player.sensorEvents.map((it) => it.entered)));
  assert.deepEqual(crossings, [true, false]);
});

test("a hull is solid, a plane makes one too, and colliders take ids and a surface", () => {
  const world = new World();
  const block = new Mesh(new BoxGeometry(9, 9, 9));
  addObject(world, block, { shape: "hull", id: "block", surface: { grip: 0.5 } });
  assert.ok(!new Character(world).fits(vector(0, 0, 0)));
  assert.equal(world.get("block/0")?.surface.grip, 0.5);
  addObject(world, new Mesh(new PlaneGeometry(4, 4).rotateX(-Math.PI / 2).translate(20, 1, 0)), {
    shape: "hull",
  });
  assertNear(heightAt(world, 21, 1), 1);
});

test("a one-way box has no floor inside it, and a one-way ring keeps its hole", () => {
  const world = new World();
  const surface = { oneWay: true };
  world.add(Shape.box(vector(50, 2, 50)), { position: vector(0, -1, 0) });
  addObject(world, new Mesh(new BoxGeometry(3, 0.5, 3).translate(0, 2.75, 0)), { surface });
  addObject(world, new Mesh(new TorusGeometry(2, 0.5).rotateX(Math.PI / 2).translate(9, 3, 0)), { surface });
  const player = new Character(world, { position: vector(0.3, 3, 0) });
  for (let tick = 0; tick < 90; tick++) {
    player.step({ dropThrough: tick === 10 }, 1 / 60);
    if (tick === 9) assertNear(player.position.y, 3);
  }
  assertNear(player.position.y, 0);
  assertNear(heightAt(world, 9, 0), 0);
});

for (const release of ["three-r160", "three-r166"]) {
  test(`a batch of ${release} has colliders`, async () => {
    const old = await import(release);
    const batch = new old.BatchedMesh(3, 100, 100);
    [1, 4].forEach((height, index) => {
      const geometry = batch.addGeometry(new old.BoxGeometry(1, height, 1));
      batch.setMatrixAt(
        batch.addInstance?.(geometry) ?? geometry,
        new Matrix4().setPosition(3 * index, 0, 0),
      );
    });
    const world = worldOf(batch);
    assertNear(heightAt(world, 0, 0), 0.5);
    assertNear(heightAt(world, 3, 0), 2);
  });
}

test("what is deleted, hidden or taken out stops blocking, and the rest is still followed", () => {
  const batch = new BatchedMesh(3, 100, 100, material);
  const geometry = batch.addGeometry(new BoxGeometry());
  for (const x of [0, 2, 4])
    batch.setMatrixAt(batch.addInstance(geometry), new Matrix4().setPosition(x, 0, 0));
  const instances = new InstancedMesh(new BoxGeometry(), material, 2);
  for (const index of [0, 1]) instances.setMatrixAt(index, new Matrix4().setPosition(6 + 2 * index, 0, 0));
  const mesh = cube().translateX(10);
  const [world, group] = [new World(), new Group().add(batch, instances, mesh)];
  const scene = new Group().add(group);
  addObject(world, group, { follow: true });
  const tops = (): unknown[] => {
    world.movePlatforms(DT);
    return [0, 2, 4, 6, 8, 10].map((x) => heightAt(world, x, 0)?.toFixed(2) ?? "-");
  };

  batch.deleteInstance(0).setVisibleAt(1, false);
  instances.setMatrixAt(0, new Matrix4().makeScale(0, 0, 0));
  instances.count = 1;
  mesh.removeFromParent();
  group.position.y = 1;
  assert.deepEqual(tops(), ["-", "-", "1.50", "-", "-", "-"]);
  batch.setVisibleAt(1, true);
  group.add(mesh);
  assert.deepEqual(tops(), ["-", "1.50", "1.50", "-", "-", "1.50"]);
  scene.remove(group);
  assert.deepEqual(new Set(tops()), new Set(["-"]));
});

test("a skinned mesh whose bone is elsewhere is placed before the first render", () => {
  const geometry = new BoxGeometry();
  const { count } = geometry.attributes.position;
  geometry.setAttribute("skinIndex", new Uint16BufferAttribute(new Array(4 * count).fill(0), 4));
  geometry.setAttribute(
    "skinWeight",
    new Float32BufferAttribute(new Array(count).fill([1, 0, 0, 0]).flat(), 4),
  );
  const [skin, bone] = [new SkinnedMesh(geometry), new Bone()];
  skin.bind(new Skeleton([bone]));
  new Group().add(skin, new Group().translateY(3).add(bone.translateX(5)));
  assertNear(heightAt(worldOf(skin), 5, 0), 3.5);
});

test("matrices that are set by hand count, a parent's too", () => {
  const mesh = cube();
  const [parent, world] = [new Group().add(mesh), new World()];
  parent.matrixAutoUpdate = mesh.matrixAutoUpdate = false;
  parent.matrix.setPosition(5, 0, 0);
  addObject(world, mesh, { follow: true });
  assertNear(heightAt(world, 5, 0), 0.5);
  mesh.matrix.setPosition(0, 2, 0);
  world.movePlatforms(DT);
  assertNear(heightAt(world, 5, 0), 2.5);
});

test("instances that only a shader places are refused", () => {
  const grass = new Mesh(new InstancedBufferGeometry().copy(new BoxGeometry() as never));
  assert.throws(() => worldOf(Object.assign(grass, { name: "Grass" })), /mesh "Grass": only its shader/);
});

test("a followed platform that has crumbled is back after a rollback, and carries at once", () => {
  const [world, deck] = [new World(), cube()];
  const scene = new Group().add(deck);
  const [collider] = addObject(world, deck, { follow: true }).colliders;
  const player = new Character(world, { position: vector(0, 0.5, 0) });
  play(player, {}, 0.1);
  const saved = { world: world.save(), player: player.save() };
  scene.remove(deck);
  play(player, {}, 0.5);

  scene.add(deck);
  world.restore(saved.world);
  player.restore(saved.player);
  assert.equal(player.ground?.collider, collider);
  play(player, {}, 0.5, (time) => deck.position.setX(6 * time));
  assertAt(player.position, vector(3, 0.5, 0));
});

test("a followed mesh leaves the scene with its room, and comes back with it", () => {
  const [world, door] = [new World(), cube()];
  const room = new Group().add(door);
  addObject(world, door, { follow: true });
  const top = (): number | undefined => {
    world.movePlatforms(DT);
    return heightAt(world, 0, 0);
  };
  assertNear(top(), 0.5);
  const scene = new Scene().add(room);
  assertNear(top(), 0.5);
  scene.remove(room);
  assert.equal(top(), undefined);
  scene.add(room);
  assertNear(top(), 0.5);
});

test("each instance counts with its own morph", () => {
  const geometry = new BoxGeometry();
  geometry.morphAttributes.position = [geometry.clone().scale(1, 5, 1).attributes.position];
  const [rocks, pose] = [new InstancedMesh(geometry, material, 3), new Mesh(geometry)];
  for (const index of [0, 1, 2]) {
    pose.morphTargetInfluences = [index / 2];
    rocks.setMorphAt(index, pose);
    rocks.setMatrixAt(index, new Matrix4().setPosition(3 * index, 0, 0));
  }
  const world = worldOf(rocks);
  for (const index of [0, 1, 2]) assertNear(heightAt(world, 3 * index, 0), 0.5 + index);
});

test("quantised, interleaved positions count within the draw range", () => {
  // Two level triangles over the origin, at heights of a half and of one, with a fourth number as padding.
  const corners = [0.5, 1].flatMap((y) => [-1, y, -1, 0, 1, y, -1, 0, 0, y, 1, 0]);
  const numbers = Int16Array.from(corners, (it) => 32767 * it);
  const position = new InterleavedBufferAttribute(new InterleavedBuffer(numbers, 4), 3, 0, true);
  const mesh = new Mesh(new BufferGeometry().setAttribute("position", position));
  mesh.scale.set(-4, 4, 4);
  assertNear(heightAt(worldOf(mesh), 0, 0), 4);
  mesh.geometry.setDrawRange(0, 3);
  assertNear(heightAt(worldOf(mesh), 0, 0), 2);
});
