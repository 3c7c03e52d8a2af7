// A third-person walk on level.glb. The page needs a <div id="root"> with a height.

import { Canvas, useFrame, useLoader, useThree } from "@react-three/fiber";
import { Character, init, World } from "avoidance";
import { addObject, FixedLoop, FollowCamera, KeysAndMouse } from "avoidance/three";
import { StrictMode, useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import type { Group, PerspectiveCamera } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

function Level({ world }: { world: World }) {
  const { scene } = useLoader(GLTFLoader, "level.glb");
  useEffect(() => {
    const added = addObject(world, scene);
    return () => added.remove();
  }, [world, scene]);
  return <primitive object={scene} />;
}

function Player({ world }: { world: World }) {
  const camera = useThree((state) => state.camera as PerspectiveCamera);
  const canvas = useThree((state) => state.gl.domElement);
  const model = useRef<Group>(null);
  const draw = useRef<(seconds: number) => void>(null);
  useEffect(() => {
    const player = new Character(world, { position: { x: 0, y: 2, z: 0 } });
    const view = new FollowCamera(camera, player);
    const keys = new KeysAndMouse(canvas, view);
    const loop = new FixedLoop((dt) => {
      world.movePlatforms(dt);
      player.step(keys.read(), dt);
    });
    draw.current = (seconds) => {
      loop.advance(seconds);
      view.update(loop);
      if (model.current) player.smoothedPosition(loop.alpha, model.current.position);
    };
    return () => keys.dispose();
  }, [world, camera, canvas]);
  useFrame((_, seconds) => draw.current?.(seconds));
  return (
    <group ref={model} name="player">
      <mesh position-y={0.9}>
        <capsuleGeometry args={[0.4, 1]} />
        <meshStandardMaterial />
      </mesh>
    </group>
  );
}

// The canvas shows none of its children until the level has loaded, so the player does not fall meanwhile.
function Game() {
  const [world] = useState(() => new World());
  return (
    <Canvas>
      <hemisphereLight args={["white", "gray", 3]} />
      <Level world={world} />
      <Player world={world} />
    </Canvas>
  );
}

await init();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <Game />
  </StrictMode>,
);
