import type { Vec3 } from "../../math/vector.ts";

export type Rgba = [red: number, green: number, blue: number, alpha: number];

export interface TextureVisual {
  kind: "2d" | "cube" | "skybox";
  width: number;
  /** A cube has its six faces one above the other, or a single square that serves for all. */
  height: number;
  rgba: Uint8Array;
  /** Whether it was turned from sRGB into linear values. */
  isDecoded: boolean;
}

/** A material together with the colour of the element that wears it. */
export interface Appearance {
  rgba: Rgba;
  emission: number;
  specular: number;
  shininess: number;
  texture?: { id: number; repeat: [number, number]; uniform: boolean };
}

export interface MeshVisual {
  positions: Float32Array;
  normals: Float32Array;
  uvs?: Float32Array;
  triangles: Uint32Array;
}

export interface HeightFieldVisual {
  rows: number;
  columns: number;
  /** Half the width, half the depth, the greatest height and the thickness of the base, in metres. */
  size: [number, number, number, number];
  /** From 0 to 1, a row for each y. */
  heights: Float32Array;
}

/** In the order of the engine's `mjtGeom`. A signed distance field is drawn as its mesh. */
export const SOLID_TYPES = [
  "plane",
  "hfield",
  "sphere",
  "capsule",
  "ellipsoid",
  "cylinder",
  "box",
  "mesh",
  "mesh",
] as const;

/** A geom or a site. */
export interface SolidVisual {
  isSite: boolean;
  type: (typeof SOLID_TYPES)[number];
  size: Vec3;
  /** Its mesh or height field. */
  asset: number;
  body: number;
  group: number;
  collides: boolean;
  castsShadow: boolean;
  appearance: Appearance;
}

/** A flex or a skin: triangles, or lines for a rope, over vertices that each frame gives. */
export interface SurfaceVisual {
  /** The frame's vertex at each corner. */
  corners: Uint32Array;
  cornersPerElement: 2 | 3;
  /** For each corner. */
  uvs?: Float32Array;
  /** The body that carries each vertex of this surface, or −1. */
  bodies: Int32Array;
  radius: number;
  group: number;
  appearance: Appearance;
}

export interface LightVisual {
  type: "spot" | "directional" | "point" | "image";
  active: boolean;
  castsShadow: boolean;
  ambient: Vec3;
  diffuse: Vec3;
  /** Half a spot's opening, in degrees. */
  cutoff: number;
  exponent: number;
}

interface CameraVisual {
  name: string;
  orthographic: boolean;
  /** Degrees; for an orthographic camera, the height of its view in metres. */
  fovy: number;
}

/** All that is seen of a compiled scene and does not change with its state. */
export interface SceneVisuals {
  /** The geoms, then the sites. */
  solids: SolidVisual[];
  surfaces: SurfaceVisual[];
  meshes: MeshVisual[];
  heightFields: HeightFieldVisual[];
  /** Absent where nothing that we draw uses it. */
  textures: (TextureVisual | undefined)[];
  lights: LightVisual[];
  headlight: { ambient: Vec3; diffuse: Vec3 };
  cameras: CameraVisual[];
  /** `root` is a body's ancestor just below the world. */
  bodies: { name: string; movable: boolean; root: number }[];
  /** Where the model asks to be seen from. Angles are in degrees. */
  view: { center: Vec3; extent: number; azimuth: number; elevation: number; fovy: number };
  /** The size of a typical body, in metres. */
  meanSize: number;
}

/** A custom number that stands for the extent in the viewport. The extent itself also sets what cameras see. */
export const VIEWER_EXTENT = "viewer extent";

/** A position, then a rotation matrix by rows. */
export const POSE_WIDTH = 12;
/** Both ends, the radius, red, green and blue, and the group. */
export const LINK_WIDTH = 11;
/** A position, then a direction. */
export const RAY_WIDTH = 6;

/** One moment of a scene, in the world frame, so that edits of the model at a reset are already in it. */
export interface FrameVisuals {
  solids: Float32Array;
  bodies: Float32Array;
  cameras: Float32Array;
  lights: Float32Array;
  contacts: Float32Array;
  /** Pieces of tendons and of slider-cranks. */
  links: Float32Array;
  /** The vertices of each surface. */
  surfaces: Float32Array[];
}
