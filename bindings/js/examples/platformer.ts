// Three coins lie straight ahead. Push the crate to the ledge and climb it, ride the ferry over the gap,
// and jump up through the shelf. The score is the page's title.

import RAPIER from "@dimforge/rapier3d-compat";
import { Character, init, World } from "avoidance";
import { addRapier } from "avoidance/rapier";
import { addObject, FixedLoop, FollowCamera, KeysAndMouse } from "avoidance/three";
import * as THREE from "three";

type Triple = [number, number, number];

await Promise.all([init(), RAPIER.init()]);
const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const world = new World();
addRapier(world, physics);

const sun = new THREE.DirectionalLight("white", 2);
sun.position.set(1, 3, 2);
const scene = new THREE.Scene().add(sun, new THREE.AmbientLight("white", 1));
scene.background = new THREE.Color("skyblue");

function show(geometry: THREE.BufferGeometry, color: string, position: Triple): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  mesh.position.set(...position);
  scene.add(mesh);
  return mesh;
}

/** Crates rest on these, so they are rapier's. */
function addGround([x, y, z]: Triple, position: Triple): void {
  physics.createCollider(RAPIER.ColliderDesc.cuboid(x / 2, y / 2, z / 2).setTranslation(...position));
  show(new THREE.BoxGeometry(x, y, z), "seagreen", position);
}

addGround([10, 1, 12], [0, -0.5, -2]);
addGround([10, 3, 4], [0, 0.5, -10]);
addGround([10, 3, 4], [0, 0.5, -22]);

const crates = (
  [
    [0, 0.5, -3],
    [3, 0.5, -4],
    [-3, 0.5, -2],
  ] as Triple[]
).map((position) => {
  const body = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(...position));
  physics.createCollider(RAPIER.ColliderDesc.cuboid(0.8, 0.5, 0.8).setMass(25), body);
  return { body, mesh: show(new THREE.BoxGeometry(1.6, 1, 1.6), "peru", position) };
});

const ferry = show(new THREE.BoxGeometry(3, 0.4, 3), "steelblue", [0, 1.8, -13.5]);
addObject(world, ferry, { follow: true, shape: "hull" });
addObject(world, show(new THREE.BoxGeometry(4, 0.1, 3), "wheat", [0, 3, -22]), { surface: { oneWay: true } });
const coins = (
  [
    [0, 2.8, -10],
    [0, 2.8, -16],
    [0, 5.6, -22],
  ] as Triple[]
).map((position) => show(new THREE.SphereGeometry(0.3), "gold", position));
for (const coin of coins) addObject(world, coin, { sensor: true });

const start = { x: 0, y: 0, z: 0 };
const player = new Character(world, { position: start, speed: 4 });
const model = show(new THREE.CapsuleGeometry(0.4, 1).translate(0, 0.9, 0), "white", [0, 0, 0]);
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(innerWidth, innerHeight);
const view = new FollowCamera(new THREE.PerspectiveCamera(60, innerWidth / innerHeight), player);
const keys = new KeysAndMouse(document.body.appendChild(renderer.domElement), view);

let [time, score] = [0, 0];
const loop = new FixedLoop((dt) => {
  time += dt;
  ferry.position.z = -13.5 - 5 * THREE.MathUtils.smoothstep(-Math.cos(time), -0.7, 0.7);
  physics.step();
  for (const { body, mesh } of crates) {
    mesh.position.copy(body.translation());
    mesh.quaternion.copy(body.rotation());
  }
  world.movePlatforms(dt);
  player.step({ ...keys.read(), dropThrough: keys.isDown("KeyC") }, dt);
  for (const { sensor, entered } of player.sensorEvents) {
    if (!entered || !world.remove(sensor)) continue;
    scene.remove(sensor.userData);
    document.title = `${++score} of ${coins.length} coins`;
  }
  if (player.position.y < -10) player.teleport(start);
});
for (const mesh of [ferry, ...crates.map((it) => it.mesh)]) loop.smooth(mesh);

renderer.setAnimationLoop((now) => {
  loop.advanceTo(now);
  player.smoothedPosition(loop.alpha, model.position);
  view.update(loop);
  renderer.render(scene, view.camera);
});
