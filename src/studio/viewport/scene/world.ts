import { type Camera, Color, Fog, type Raycaster, Scene, type Vector3 } from "three";
import type { Shape } from "../../../env/clause.ts";
import type { FrameVisuals, SceneVisuals } from "../../../physics/visuals/visuals.ts";
import { toneOf } from "../../preview/clause-state.ts";
import type { ClauseInfo } from "../../preview/simulation.ts";
import type { ViewState } from "../view-store.ts";
import { ClauseShapes, type Emphasis, type ShownShape } from "./clause-shapes.ts";
import { Deformables } from "./deformables.ts";
import { Lighting } from "./lighting.ts";
import { Markers, type Tether } from "./markers.ts";
import { PALETTE } from "./palette.ts";
import { Resources } from "./resources.ts";
import { createSky, horizonColor } from "./sky.ts";
import { Solids } from "./solids.ts";

/** Everything that one picture depends on, but for the camera. */
export interface Picture {
  frame: FrameVisuals;
  clauses: readonly ClauseInfo[];
  shapes: readonly Shape[][];
  holds: readonly boolean[];
  /** For each clause, whether the editor's cursor is on it. */
  lit: readonly boolean[];
  view: ViewState;
  /** Seen where the model has no skybox. */
  backdrop: string;
  tether?: Tether;
}

interface Hit {
  body: number;
  point: Vector3;
}

/** Where fog begins and where it is complete, in extents beyond what is looked at. */
const FOG_EXTENTS = [3, 22];

function overlays(picture: Picture): { shapes: ShownShape[]; tints: Map<number, Color> } {
  const { clauses, holds, lit, view } = picture;
  const shapes: ShownShape[] = [];
  const tints = new Map<number, Color>();
  const unlit: Emphasis = lit.includes(true) ? "dim" : "plain";
  for (const [place, clause] of clauses.entries()) {
    if (!clause.isLeaf || !(view.layers.spec || lit[place])) continue;
    const tone = toneOf(clause, holds[place]);
    const color = PALETTE[tone];
    // Rewards and metrics mostly repeat the goal's regions, so only their distances and commands show unasked.
    const isAside = !lit[place] && (clause.role === "reward" || clause.role === "metric");
    for (const shape of picture.shapes[place]) {
      if (isAside && !(clause.kind === "term" && (shape.kind === "segment" || shape.kind === "arrow"))) continue;
      if (shape.kind !== "body") shapes.push({ shape, color, emphasis: lit[place] ? "lit" : unlit });
      else if (lit[place] || (unlit === "plain" && ["met", "violated", "event"].includes(tone)))
        tints.set(shape.body, color);
    }
  }
  if (view.picked !== undefined && !tints.has(view.picked)) tints.set(view.picked, PALETTE.picked);
  return { shapes, tints };
}

/** One compiled scene, as three.js objects. */
export class World extends Scene {
  override readonly fog = new Fog(0);
  override readonly background = new Color();
  readonly solids: Solids;
  private readonly resources = new Resources();
  private readonly deformables: Deformables;
  private readonly lighting: Lighting;
  private readonly markers: Markers;
  private readonly shapes: ClauseShapes;
  private readonly horizon?: Color;

  constructor(readonly visuals: SceneVisuals) {
    super();
    this.solids = new Solids(visuals, this.resources);
    this.deformables = new Deformables(visuals, this.resources);
    this.lighting = new Lighting(visuals, this.resources);
    this.markers = new Markers(visuals, this.resources);
    this.shapes = new ClauseShapes(visuals.view.extent, this.resources);
    this.add(this.solids, this.deformables, this.lighting, this.markers, this.shapes);
    const skybox = visuals.textures.find((texture) => texture?.kind === "skybox");
    if (!skybox) return;
    this.add(createSky(skybox, this.resources));
    this.horizon = horizonColor(skybox);
  }

  update(picture: Picture, camera: Camera, focus: Vector3): void {
    const { frame, view } = picture;
    const { extent } = this.visuals.view;
    const distance = camera.position.distanceTo(focus);
    const { shapes, tints } = overlays(picture);
    this.solids.update(frame, view.layers, view.groups, tints);
    this.deformables.update(frame, view.groups);
    this.lighting.update(frame, camera, focus, Math.max(extent, distance), view);
    this.markers.update(frame, view.layers, picture.tether);
    this.shapes.update(shapes);
    this.fog.color.copy(this.background.set(this.horizon ?? picture.backdrop));
    [this.fog.near, this.fog.far] = FOG_EXTENTS.map((extents) => distance + extents * Math.max(extent, distance / 2));
  }

  pick(ray: Raycaster): Hit | undefined {
    const [hit] = ray.intersectObjects([...this.solids.pickable, ...this.deformables.pickable], false);
    if (!hit) return undefined;
    const { body, cornerBodies } = hit.object.userData;
    return { body: body ?? cornerBodies[hit.face?.a ?? 0], point: hit.point };
  }

  override dispose(): void {
    this.resources.dispose();
  }
}
