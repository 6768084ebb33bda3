// Both the rasteriser and the TypeScript that drives it import this file.

/** Floats for each vertex of a mesh: position, u, normal, v. */
export const VERTEX_WIDTH = 8;
/** OpenGL has no more. */
export const MOST_LIGHTS = 8;
/** Texels along a side. A map must lie within the guard band. */
export const LARGEST_SHADOW_MAP = 8192;
/** In one frame, counted in whole clusters. Each needs an id. */
export const MOST_TRIANGLES = 100_000_000;

// A draw's flags.
/** It is blended over what is opaque, in the order of the draws and then back. */
export const TRANSPARENT = 1;
export const CASTS_SHADOW = 2;
/** Its back faces are drawn in place of its front faces. */
export const INSIDE = 4;
/** It takes no light and no shadow, and is not mirrored. */
export const BACKDROP = 8;
/** A backdrop that is blended once, with each vertex's u as its alpha. */
export const HAZE = 16;
/** The mirrored scene is added to it. */
export const MIRROR = 32;
/** Its texture is looked up by position, and not by u and v. */
export const MAPS_POSITION = 64;
/** It is likely to be the same in the next frame. */
export const STILL = 128;

// The views: the camera's, the camera's in the mirror, and one for each light.
export const CAMERA_VIEW = 0;
export const MIRROR_VIEW = 1;
export const FIRST_LIGHT_VIEW = 2;
