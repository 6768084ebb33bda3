import { BackSide, BoxGeometry, Color, Mesh, ShaderMaterial } from "three";
import type { TextureVisual } from "../../../physics/visuals/visuals.ts";
import { cubeTexture } from "./materials.ts";
import type { Resources } from "./resources.ts";

// The box stays about the eye, at the far plane, and in perspective for any camera. The texture has y upwards and the world z.
const VERTEX_SHADER = `
  varying vec3 direction;
  void main() {
    direction = vec3(position.x, position.z, -position.y);
    vec2 focal = vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
    vec3 seen = mat3(viewMatrix) * position;
    gl_Position = vec4(seen.xy * (isOrthographic ? 2.0 * focal / focal.y : focal), -seen.z, -seen.z);
  }`;
const FRAGMENT_SHADER = `
  uniform samplerCube cube;
  varying vec3 direction;
  void main() {
    gl_FragColor = vec4(textureCube(cube, direction).rgb, 1.0);
  }`;

export function createSky(skybox: TextureVisual, resources: Resources): Mesh {
  const material = new ShaderMaterial({
    uniforms: { cube: { value: resources.own(cubeTexture(skybox)) } },
    vertexShader: VERTEX_SHADER,
    fragmentShader: FRAGMENT_SHADER,
    side: BackSide,
    depthWrite: false,
  });
  const sky = new Mesh(resources.own(new BoxGeometry()), resources.own(material));
  sky.frustumCulled = false;
  // After the other opaque things, so that only the pixels that they leave are shaded.
  sky.renderOrder = 1;
  return sky;
}

/** The colour that distant ground fades into. */
export function horizonColor({ width, rgba }: TextureVisual): Color {
  const middle = Math.floor(width / 2);
  return new Color().fromArray(rgba, 4 * (middle * width + middle)).multiplyScalar(1 / 255);
}
