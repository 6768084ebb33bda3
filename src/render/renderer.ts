import { BenchwrightError } from "../core/error.ts";
import { unknownWord } from "../core/suggest.ts";
import type { Physics } from "../physics/physics.ts";
import type { Shape } from "../physics/visuals/shapes.ts";
import { Sight } from "../physics/visuals/sight.ts";
import { outlineShapes, paintShapes } from "./arrange.ts";
import { Assets } from "./assets.ts";
import { sendLamps } from "./lamps.ts";
import { LOOK_RULES, LOOKS, type Look } from "./looks.ts";
import { Painter } from "./painter.ts";
import {
  OVERVIEW,
  type Picture,
  type PictureKind,
  type PictureRequest,
  type Pictures,
  requireChoice,
  requireDrawable,
} from "./picture.ts";
import { CAMERA_VIEW, MIRROR_VIEW } from "./raster/constants.ts";
import { type Address, loadRasteriser, type Rasteriser } from "./rasteriser.ts";
import { cameraView, mirroredView, nearnessOf, sendView, type View } from "./views.ts";

/** An element of the model that is drawn. */
export type Element = Pick<Shape, "owner" | "id">;

export interface RendererOptions {
  /** By default `3.12`. */
  look?: Look;
  /** Leaves out more than MuJoCo does, which draws groups 0 to 2. It is asked at each frame. */
  hides?: (element: Element) => boolean;
  /** What segmentation gives, in place of the element's body. */
  labelOf?: (element: Element) => number;
  /** Where false, nothing is culled and nothing is kept between frames. The pixels are the same. */
  takesShortcuts?: boolean;
}

/** `physics` must have been compiled with visuals. */
export async function createRenderer(physics: Physics, options: RendererOptions = {}): Promise<Renderer> {
  return new Renderer(await loadRasteriser(), physics, options);
}

function bodyLabels(sight: Sight): (element: Element) => number {
  const bodies = sight.bodies();
  return ({ owner, id }) => (owner === "geom" || owner === "site" ? bodies[owner][id] : 0);
}

/** Draws what the cameras of one `Physics` see. */
export class Renderer {
  readonly #rasteriser: Rasteriser;
  readonly #cameras: string[];
  readonly #sight: Sight;
  readonly #assets: Assets;
  readonly #options: RendererOptions;
  readonly #labelOf: (element: Element) => number;
  #isClosed = false;

  constructor(rasteriser: Rasteriser, physics: Physics, options: RendererOptions = {}) {
    if (options.look !== undefined) requireChoice("look", options.look, LOOKS);
    this.#rasteriser = rasteriser;
    this.#cameras = physics.index.cameras.map(({ name }) => name);
    this.#sight = new Sight(physics);
    this.#assets = new Assets(rasteriser, this.#sight);
    this.#options = options;
    this.#labelOf = options.labelOf ?? bodyLabels(this.#sight);
  }

  /** The distances between which cameras see, in metres. */
  get clipping(): { near: number; far: number } {
    const { near, far } = this.#sight.settings;
    return { near, far };
  }

  /** It shows the poses as they were last computed, and changes nothing in the simulation. */
  render<Kind extends PictureKind = "rgb">(request: PictureRequest<Kind>): Pictures[Kind] {
    if (this.#isClosed) throw new BenchwrightError("engine", "The renderer is closed.");
    requireDrawable(request);
    const { width, height, kind = "rgb", look = this.#options.look ?? "3.12" } = request;
    const view = this.#draw(this.#cameraId(request.camera), width, height, kind, look);
    return this.#read(view, width, height, kind) as Pictures[Kind];
  }

  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#assets.close();
    this.#sight.close();
  }

  #cameraId(camera: string | number): number {
    if (camera === OVERVIEW) return camera;
    const id = typeof camera === "number" ? camera : this.#cameras.indexOf(camera);
    if (this.#cameras[id] !== undefined) return id;
    throw new BenchwrightError(
      "bad-options",
      unknownWord("camera", `${camera}`, this.#cameras.filter(Boolean)).message,
    );
  }

  #draw(camera: number, width: number, height: number, kind: PictureKind, look: Look): View {
    const [rasteriser, { settings }, rules] = [this.#rasteriser, this.#sight, LOOK_RULES[look]];
    const { hides, takesShortcuts = true } = this.#options;
    const { lens, lamps, shapes: all } = this.#sight.see(camera);
    const shapes = hides ? all.filter((shape) => !hides(shape)) : all;
    const view = cameraView(lens, width, height);
    const painter = new Painter(rasteriser, this.#assets, rules);
    const isOutline = kind === "depth" || kind === "segmentation";

    rasteriser.setShortcuts(takesShortcuts);
    rasteriser.setPicture(width, height, !isOutline);
    rasteriser.clearDraws();
    rasteriser.clearLights();
    sendView(rasteriser, CAMERA_VIEW, view, settings);
    if (isOutline) outlineShapes(painter, shapes, lens.position, this.#labelOf);
    const mirror = isOutline ? undefined : paintShapes(painter, shapes, lens.position, settings);
    if (kind === "rgb") {
      sendLamps(rasteriser, lamps, settings, rules.shadowsFromBackFaces);
      if (mirror) sendView(rasteriser, MIRROR_VIEW, mirroredView(view, mirror.point, mirror.normal), settings);
      rasteriser.drawColours(mirror?.reflectance ?? 0);
    } else rasteriser.drawShapes();
    return view;
  }

  #read(view: View, width: number, height: number, kind: PictureKind): Picture {
    const rasteriser = this.#rasteriser;
    const copy = (address: Address, pixelBytes: number): ArrayBuffer =>
      rasteriser.memory.buffer.slice(address >>> 0, (address >>> 0) + pixelBytes * width * height);
    if (kind === "rgb")
      return { dtype: "uint8", shape: [height, width, 3], data: new Uint8Array(copy(rasteriser.readColours(), 3)) };
    if (kind === "segmentation")
      return { dtype: "int32", shape: [height, width], data: new Int32Array(copy(rasteriser.readLabels(), 4)) };

    const data = new Float32Array(copy(rasteriser.readNearness(), 4));
    const { near, far } = this.clipping;
    const [nearest, farthest] = [nearnessOf(view, near), nearnessOf(view, far)];
    for (let at = 0; at < data.length; at++)
      data[at] = kind === "depth" ? nearnessOf(view, data[at]) : (nearest - data[at]) / (nearest - farthest);
    return { dtype: "float32", shape: [height, width], data };
  }
}
