import { type Camera, Color, Fog, type Raycaster, Scene, type Vector3 } from "three";
import type { FrameVisuals, SceneVisuals } from "../../../physics/visuals/visuals.ts";
import type { ViewState } from "../view-store.ts";
import { ClauseShapes } from "./clause-shapes.ts";
import { Deformables } from "./deformables.ts";
import { Lighting } from "./lighting.ts";
import { Markers, type Tether } from "./markers.ts";
import { type ClauseStates, overlays } from "./overlays.ts";
import { Resources } from "./resources.ts";
import { createSky, horizonColor } from "./sky.ts";
import { Solids } from "./solids.ts";

/** Everything that one picture depends on, but for the camera. */
export interface Picture extends ClauseStates {
  frame: FrameVisuals;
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
    const { shapes, highlights } = overlays(picture, view, this.visuals.bodies);
    this.solids.update(frame, view.layers, view.groups, highlights);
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
