// The unit shapes. Light is found at vertices, so they have the very vertices of MuJoCo's.
import { cos, sin } from "../math/portable.ts";
import type { Vec3 } from "../math/vector.ts";
import type { DrawingSettings } from "../physics/visuals/sight.ts";
import type { MeshVisual } from "../physics/visuals/visuals.ts";
import { MeshBuilder, type Vertex } from "./mesh-builder.ts";

/** A circle about the z axis, on a round surface. One of radius 0 is a pole. */
interface Ring {
  radius: number;
  z: number;
  /** The normal, away from the axis and along it. */
  normal: [outwards: number, up: number];
  /** Absent on a disk, which is mapped from above. */
  v?: number;
}

function ringVertex({ radius, z, normal: [outwards, up], v }: Ring, turns: number): Vertex {
  // The seam's two sides must meet exactly.
  const angle = 2 * Math.PI * (turns % 1);
  const [x, y] = [cos(angle), sin(angle)];
  return {
    position: [radius * x, radius * y, z],
    normal: [outwards * x, outwards * y, up],
    uv: v === undefined ? [(1 + radius * x) / 2, (1 + radius * y) / 2] : [turns, v],
  };
}

/** Adds the surface through `count + 1` rings, which run upwards on its outside. */
function lathe(builder: MeshBuilder, slices: number, count: number, ringAt: (share: number) => Ring): MeshBuilder {
  const rings = Array.from({ length: count + 1 }, (_, step) => ringAt(step / count));
  const south = rings[0].radius === 0 ? rings.shift() : undefined;
  const north = rings[rings.length - 1].radius === 0 ? rings.pop() : undefined;
  for (let slice = 0; slice < slices; slice++) {
    const at = (ring: Ring, part: number): Vertex => ringVertex(ring, (slice + part) / slices);
    if (south) builder.triangle(at(south, 0.5), at(rings[0], 1), at(rings[0], 0));
    if (north) builder.triangle(at(rings[rings.length - 1], 0), at(rings[rings.length - 1], 1), at(north, 0.5));
  }
  return builder.grid(slices, rings.length - 1, (slice, ring) => ringVertex(rings[ring], slice / slices));
}

/** `latitude` is from −1 to 1. */
function sphereRing(latitude: number, centre: number, v: number): Ring {
  const radius = Math.abs(latitude) === 1 ? 0 : cos((latitude * Math.PI) / 2);
  const up = sin((latitude * Math.PI) / 2);
  return { radius, z: centre + up, normal: [radius, up], v };
}

function halfStacks({ stacks }: DrawingSettings): number {
  return stacks >> 1;
}

function tube(builder: MeshBuilder, { slices, stacks }: DrawingSettings): MeshBuilder {
  return lathe(builder, slices, stacks, (share) => ({ radius: 1, z: 2 * share - 1, normal: [1, 0], v: 1 - share }));
}

function cylinder(settings: DrawingSettings): MeshVisual {
  const [builder, { slices }, rings] = [new MeshBuilder(), settings, halfStacks(settings)];
  lathe(builder, slices, rings, (share) => ({ radius: share, z: -1, normal: [0, -1] }));
  lathe(builder, slices, rings, (share) => ({ radius: 1 - share, z: 1, normal: [0, 1] }));
  return tube(builder, settings).finish();
}

/** The axes of u, of v and of the normal; the normal's sign; and whether rows run backwards. */
const BOX_FACES = [
  [0, 1, 2, 1, false],
  [0, 1, 2, -1, true],
  [1, 2, 0, 1, false],
  [1, 2, 0, -1, true],
  [0, 2, 1, -1, false],
  [0, 2, 1, 1, true],
] as const;

function boxFaces({ quads }: DrawingSettings, faces: readonly (typeof BOX_FACES)[number][]): MeshVisual {
  const builder = new MeshBuilder();
  for (const [across, along, out, sign, isReversed] of faces) {
    builder.grid(quads, quads, (column, row) => {
      const [u, v] = [column / quads, (isReversed ? quads - row : row) / quads];
      const [position, normal]: Vec3[] = [
        [0, 0, 0],
        [0, 0, 0],
      ];
      position[across] = 2 * u - 1;
      position[along] = 2 * v - 1;
      position[out] = normal[out] = sign;
      return { position, normal, uv: [u, 1 - v] };
    });
  }
  return builder.finish();
}

/** A cylinder that stands along y, since a sky's texture has y up. */
function sky(settings: DrawingSettings): MeshVisual {
  const mesh = cylinder(settings);
  const { positions } = mesh;
  for (let at = 0; at < positions.length; at += 3)
    [positions[at + 1], positions[at + 2]] = [positions[at + 2], -positions[at + 1]];
  return mesh;
}

/** A band that leans from the ground to the sky's wall. u is its alpha, which is 1 where it hides the ground's edge. */
function haze({ slices, haze: { share } }: DrawingSettings): MeshVisual {
  const heights = [0, share / (1 + share), 1];
  return new MeshBuilder()
    .grid(slices, 2, (slice, row) => {
      const z = heights[row];
      return { ...ringVertex({ radius: 1 - share * (1 - z), z, normal: [0, 1] }, slice / slices), uv: [row % 2, 0] };
    })
    .finish();
}

function round(settings: DrawingSettings, halves: number, ringAt: (share: number) => Ring): MeshVisual {
  return lathe(new MeshBuilder(), settings.slices, halves * halfStacks(settings), ringAt).finish();
}

export const PRIMITIVES = {
  sphere: (settings) => round(settings, 2, (share) => sphereRing(2 * share - 1, 0, 1 - share)),
  /** Its centre is at z = 1. */
  upperCap: (settings) => round(settings, 1, (share) => sphereRing(share, 1, 1 - share)),
  lowerCap: (settings) => round(settings, 1, (share) => sphereRing(share - 1, -1, 1 - share)),
  tube: (settings) => tube(new MeshBuilder(), settings).finish(),
  cylinder,
  box: (settings) => boxFaces(settings, BOX_FACES),
  boxLid: (settings) => boxFaces(settings, BOX_FACES.slice(0, 1)),
  openBox: (settings) => boxFaces(settings, BOX_FACES.slice(1)),
  sky,
  haze,
} satisfies Record<string, (settings: DrawingSettings) => MeshVisual>;

export type Primitive = keyof typeof PRIMITIVES;
