// The renderer, the lights, and the look of the course's surfaces.

import {
  type Camera,
  type ColorRepresentation,
  DirectionalLight,
  Fog,
  HemisphereLight,
  MeshLambertMaterial,
  NeutralToneMapping,
  Scene,
  Vector3,
  WebGLRenderer,
} from "three";

/** The colour at the bottom of the page's background, which is the sky. */
const HAZE = 0xd5e6f3;
const TO_SUN = new Vector3(-22, 40, 26);
/** Shadows are drawn this far round the player. */
const SHADOW_REACH = 28;

export class Stage {
  readonly scene = new Scene();
  readonly renderer: WebGLRenderer;
  readonly #sun = new DirectionalLight(0xfff3df, 2.1);
  /** Shines from the camera, so that rooms without sun have shape too. */
  readonly #lamp = new DirectionalLight(0xffffff, 0.9);

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    const sun = this.#sun;
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(2048);
    sun.shadow.normalBias = 0.04;
    Object.assign(sun.shadow.camera, {
      left: -SHADOW_REACH,
      right: SHADOW_REACH,
      top: SHADOW_REACH,
      bottom: -SHADOW_REACH,
    });
    this.scene.add(sun, sun.target, this.#lamp, new HemisphereLight(0xdcebff, 0xa8a196, 1.4));
    this.scene.fog = new Fog(HAZE, 40, 160);
    this.#resize();
    window.addEventListener("resize", () => this.#resize());
  }

  draw(camera: Camera, focus: Vector3): void {
    // Whole metres, so that the shadows' edges do not crawl as the player walks.
    this.#sun.position.addVectors(this.#sun.target.position.copy(focus).round(), TO_SUN);
    this.#lamp.position.set(0.5, 0.3, 1).applyQuaternion(camera.quaternion);
    this.renderer.render(this.scene, camera);
  }

  #resize(): void {
    this.renderer.setPixelRatio(Math.min(window.devicePixelRatio, 2));
    this.renderer.setSize(window.innerWidth, window.innerHeight, false);
  }
}

/** A matt colour with a chequer of one metre, which shows scale and speed. It moves with its mesh. */
export function chequered(color: ColorRepresentation): MeshLambertMaterial {
  const material = new MeshLambertMaterial({ color });
  material.onBeforeCompile = (shader) => {
    // The offset keeps a face that lies on a whole metre off the border between two cells.
    shader.vertexShader = `varying vec3 cell;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\ncell = position - 0.013 * normal;",
    );
    shader.fragmentShader = `varying vec3 cell;\n${shader.fragmentShader}`.replace(
      "#include <color_fragment>",
      `$&
      vec3 side = clamp((abs(fract(0.5 * cell + 0.25) - 0.5) - 0.25) / (0.25 * fwidth(cell) + 1e-5), -1.0, 1.0);
      float fade = clamp(1.0 - 2.0 * length(fwidth(cell)), 0.0, 1.0);
      diffuseColor.rgb *= 1.0 + 0.05 * fade * side.x * side.y * side.z;`,
    );
  };
  return material;
}
