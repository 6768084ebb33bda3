import {
  Color,
  CubeTexture,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  MeshPhongMaterial,
  RepeatWrapping,
  type Texture,
  Vector3,
} from "three";
import type { Vec3 } from "../../../math/vector.ts";
import type { Appearance, SceneVisuals, SolidVisual, TextureVisual } from "../../../physics/visuals/visuals.ts";
import type { Resources } from "./resources.ts";

/** The engine's highlights are dim: its lights have their own specular colour, 0.3 by default, which three.js lacks. */
const SPECULAR_SHARE = 0.035;
const LARGEST_SHININESS = 128;

/** How a texture lies on one element. */
interface Mapping {
  repeat: [number, number];
  offset: number;
  /** Takes a point of the element to a direction in a cube texture. */
  cubeScale: Vec3;
}

export const OWN_UVS: Mapping = { repeat: [1, 1], offset: 0, cubeScale: [1, 1, 1] };

function halfExtents({ type, size: [x, y, z] }: SolidVisual): Vec3 {
  if (type === "sphere") return [x, x, x];
  return type === "capsule" || type === "cylinder" ? [x, x, y] : [x, y, z];
}

/** `texrepeat` counts across the element or, with `texuniform`, across two metres. */
export function solidMapping(solid: SolidVisual, scene: SceneVisuals): Mapping {
  if (!solid.appearance.texture) return OWN_UVS;
  const { repeat, uniform } = solid.appearance.texture;
  const half = halfExtents(solid).map((length) => length || 1) as Vec3;
  const isProjected = solid.type === "hfield" || (solid.type === "mesh" && !scene.meshes[solid.asset].uvs);
  const isEndless = solid.type === "plane" && (solid.size[0] === 0 || solid.size[1] === 0);
  const isPrimitive = solid.type !== "mesh" && solid.type !== "hfield";
  const along = (axis: number): number =>
    ((repeat[axis] || 1) * (uniform ? half[axis] : 1)) / (isProjected ? half[axis] : 1);
  return {
    repeat: [along(0), along(1)],
    offset: isProjected || isEndless ? -0.5 : 0,
    cubeScale: half.map((length) => (uniform ? length : 1) / (isPrimitive ? length : 1)) as Vec3,
  };
}

function smoothed<Kind extends Texture>(texture: Kind): Kind {
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.needsUpdate = true;
  return texture;
}

export function cubeTexture({ width, height, rgba }: TextureVisual): CubeTexture {
  const faceLength = 4 * width * width;
  const faces = Array.from({ length: 6 }, (_, face) => {
    const start = width === height ? 0 : face * faceLength;
    return new DataTexture(rgba.subarray(start, start + faceLength), width, width);
  });
  return smoothed(new CubeTexture(faces));
}

function flatTexture({ width, height, rgba }: TextureVisual): DataTexture {
  const texture = smoothed(new DataTexture(rgba, width, height));
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.anisotropy = 4;
  return texture;
}

/** The engine clamps the lit colour before the texture goes on, so that many lights never wash a texture out. */
function clampLight(shader: { fragmentShader: string }): void {
  shader.fragmentShader = shader.fragmentShader.replace(
    "#include <aomap_fragment>",
    `vec3 texel = diffuseColor.rgb / max(diffuse, 1e-4);
    reflectedLight.directDiffuse = min(reflectedLight.directDiffuse + reflectedLight.indirectDiffuse, texel);
    reflectedLight.indirectDiffuse = vec3(0.0);`,
  );
}

/** three.js samples cube textures only for reflections, so the look-up by direction is added to its shader. */
function wrapInCube(material: MeshPhongMaterial, cube: CubeTexture, cubeScale: Vec3): void {
  material.onBeforeCompile = (shader): void => {
    clampLight(shader);
    shader.uniforms.cube = { value: cube };
    shader.uniforms.cubeScale = { value: new Vector3(...cubeScale) };
    shader.vertexShader = `uniform vec3 cubeScale; varying vec3 cubeDirection;\n${shader.vertexShader}`.replace(
      "#include <begin_vertex>",
      "$&\ncubeDirection = position * cubeScale;",
    );
    shader.fragmentShader = `uniform samplerCube cube; varying vec3 cubeDirection;\n${shader.fragmentShader}`.replace(
      "#include <map_fragment>",
      "diffuseColor.rgb *= textureCube(cube, cubeDirection).rgb;",
    );
  };
}

export function createMaterial(
  { rgba: [red, green, blue, alpha], emission, specular, shininess, texture }: Appearance,
  mapping: Mapping,
  scene: SceneVisuals,
  resources: Resources,
): MeshPhongMaterial {
  const color = new Color(red, green, blue);
  const material = new MeshPhongMaterial({
    color,
    emissive: color.clone().multiplyScalar(emission),
    specular: new Color().setScalar(specular * SPECULAR_SHARE),
    shininess: Math.max(1, shininess * LARGEST_SHININESS),
    opacity: alpha,
    transparent: alpha < 1,
    depthWrite: alpha >= 1,
  });
  const image = texture && scene.textures[texture.id];
  if (!image) return material;
  if (image.kind === "2d") {
    // A clone has its own repeat, and shares the pixels on the graphics card.
    const map = resources.own(resources.shared(["texture", texture.id], () => flatTexture(image)).clone());
    map.repeat.set(...mapping.repeat);
    map.offset.setScalar(mapping.offset);
    material.map = map;
    material.onBeforeCompile = clampLight;
    if (emission > 0) material.emissiveMap = map;
  } else {
    const cube = resources.shared(["texture", texture.id], () => cubeTexture(image));
    wrapInCube(material, cube, mapping.cubeScale);
  }
  return material;
}
