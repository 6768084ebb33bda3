// The projections of a camera, of its image in a mirror and of a light's shadow map. raster/view.ts defines them.
import { cos, sin } from "../math/portable.ts";
import { add, cross, dot, norm, scale, type Vec3 } from "../math/vector.ts";
import type { DrawingSettings, Lamp, Lens } from "../physics/visuals/sight.ts";
import type { Rasteriser } from "./rasteriser.ts";

/** Degrees. */
const WIDEST_SHADOW = 160;

export interface View extends Pick<Lens, "position" | "right" | "up" | "forward" | "orthographic"> {
  /** Its edges along `right` and along `up`: at a distance of 1, or for an orthographic view at any. */
  edges: [across: Span, upwards: Span];
  /** The pixels that those edges become. */
  pixels: [across: Span, upwards: Span];
}
type Span = [low: number, high: number];

export function cosDegrees(angle: number): number {
  return cos((angle * Math.PI) / 180);
}

function halfSpan(opening: number): number {
  return sin((opening * Math.PI) / 360) / cosDegrees(opening / 2);
}

function around(half: number): Span {
  return [-half, half];
}

function unit(vector: Vec3): Vec3 {
  return scale(vector, 1 / norm(vector));
}

function edgesOf({ orthographic, fovy, intrinsics }: Lens, aspect: number): View["edges"] {
  if (!intrinsics) {
    const half = orthographic ? fovy / 2 : halfSpan(fovy);
    return [around(aspect * half), around(half)];
  }
  const { sensor, focal, principal } = intrinsics;
  const span = (axis: number, shift: number): Span => [
    (shift - sensor[axis] / 2) / focal[axis],
    (shift + sensor[axis] / 2) / focal[axis],
  ];
  return [span(0, principal[0]), span(1, -principal[1])];
}

export function cameraView(lens: Lens, width: number, height: number): View {
  const { position, right, up, forward, orthographic } = lens;
  const pixels: View["pixels"] = [
    [0, width],
    [0, height],
  ];
  return { position, right, up, forward, orthographic, edges: edgesOf(lens, width / height), pixels };
}

/** The view from behind the plane through `point`. */
export function mirroredView(view: View, point: Vec3, normal: Vec3): View {
  const turn = (vector: Vec3): Vec3 => add(vector, scale(normal, -2 * dot(vector, normal)));
  const position = add(turn(view.position), scale(normal, 2 * dot(point, normal)));
  return { ...view, position, right: turn(view.right), up: turn(view.up), forward: turn(view.forward) };
}

export function shadowView({ position, direction, spot }: Lamp, shadows: DrawingSettings["shadows"]): View {
  const forward = unit(direction);
  const aside = cross(forward, [-1, 0, 0]);
  const up = unit(dot(aside, aside) > 0.01 ? aside : cross(forward, [0, 1, 0]));
  const edges = around(spot ? halfSpan(Math.min(2 * spot.cutoff * shadows.scale, WIDEST_SHADOW)) : shadows.reach);
  // The map's outer texels stay empty, so that all beyond them is lit.
  const texels: Span = [1, shadows.size - 1];
  const right = cross(forward, up);
  return { position, right, up, forward, orthographic: !spot, edges: [edges, edges], pixels: [texels, texels] };
}

/** Turns a distance along the view's axis into a nearness, and also a nearness into a distance. */
export function nearnessOf({ orthographic }: View, distance: number): number {
  return orthographic ? -distance : 1 / distance;
}

export function sendView(rasteriser: Rasteriser, index: number, view: View, { near, far }: DrawingSettings): void {
  const { position, forward, orthographic, edges, pixels } = view;
  /** The row for `axis` · (point − position) + `constant`. */
  const sendRow = (row: number, axis: Vec3, constant: number): void =>
    rasteriser.setViewRow(index, row, ...axis, constant - dot(axis, position));
  const [wAxis, wConstant] = orthographic ? [scale(forward, 0), 1] : [forward, 0];

  rasteriser.setView(index, ...position, nearnessOf(view, near), nearnessOf(view, far));
  if (orthographic) rasteriser.setViewParallel(index, ...scale(forward, -1));
  for (const [row, axis] of [view.right, view.up].entries()) {
    const gain = (pixels[row][1] - pixels[row][0]) / (edges[row][1] - edges[row][0]);
    const centre = pixels[row][0] - gain * edges[row][0];
    sendRow(row, add(scale(axis, gain), scale(wAxis, centre)), centre * wConstant);
  }
  sendRow(2, scale(forward, -wConstant), 1 - wConstant);
  sendRow(3, wAxis, wConstant);
}
