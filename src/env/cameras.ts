import { BenchwrightError, messageOf } from "../core/error.ts";
import { requireOptions } from "../core/options.ts";
import type { Space } from "../core/space.ts";
import { unknownWord } from "../core/suggest.ts";
import type { Physics } from "../physics/physics.ts";
import { findId, namesOf } from "../physics/scene-index.ts";
import type { Picture, PictureKind, PictureRequest, Pictures } from "../render/picture.ts";
import type { Rasteriser } from "../render/rasteriser.ts";
import { Renderer, type RendererOptions } from "../render/renderer.ts";
import type { CameraView } from "./env.ts";
import type { LazyTerm } from "./observer.ts";

const REQUEST_KEYS = ["camera", "width", "height", "kind", "look"];

/** The cameras of one env. Until a picture is asked for, it costs nothing. */
export class Cameras {
  readonly #physics: Physics;
  readonly #rasteriser: Rasteriser | undefined;
  readonly #options: RendererOptions;
  #renderer: Renderer | undefined;

  constructor(physics: Physics, rasteriser: Rasteriser | undefined, options: RendererOptions = {}) {
    this.#physics = physics;
    this.#rasteriser = rasteriser;
    this.#options = options;
  }

  /** It shows the poses as they were last computed. */
  render<Kind extends PictureKind = "rgb">(request: PictureRequest<Kind>): Pictures[Kind] {
    requireOptions("option", request, REQUEST_KEYS);
    if (!this.#rasteriser) throw new BenchwrightError("usage", "This env was made without visuals, so it cannot draw.");
    try {
      this.#renderer ??= new Renderer(this.#rasteriser, this.#physics, this.#options);
      return this.#renderer.render({ ...request, camera: this.#idOf(request.camera) });
    } catch (error) {
      // A picture is drawn as a policy reads it, and any other error would count as that policy's fault.
      if (error instanceof BenchwrightError) throw error;
      throw new BenchwrightError("engine", `${this.#physics.file}: A picture could not be drawn: ${messageOf(error)}.`);
    }
  }

  /** A term that is drawn when it is read. */
  term(name: string, request: PictureRequest): LazyTerm & { view: CameraView } {
    const { camera, width, height, kind = "rgb" } = request;
    return {
      space: { name, ...this.#spaceOf(request) },
      view: { term: name, camera, width, height, kind },
      compute: (): Picture["data"] => this.render(request).data,
    };
  }

  close(): void {
    this.#renderer?.close();
  }

  #idOf(camera: string | number): number {
    const { index, file } = this.#physics;
    const id = typeof camera === "number" ? camera : findId(index, "cameras", String(camera));
    if (id !== undefined) return id;
    const known = namesOf(index, "cameras");
    const message =
      known.length > 0
        ? unknownWord("camera", String(camera), known).message
        : `${file} has no camera. Add one to it, or under "cameras" in a spec.`;
    throw new BenchwrightError("bad-options", message);
  }

  #spaceOf({ width, height, kind = "rgb" }: PictureRequest): Omit<Space, "name"> {
    const shape = [height, width];
    if (kind === "rgb") return { dtype: "uint8", shape: [...shape, 3], low: [0], high: [255] };
    if (kind !== "segmentation") return { dtype: "float32", shape, low: [0], high: [Infinity] };
    const labels = this.#physics.index.bodies.map(({ name }) => name);
    return { dtype: "int32", shape, low: [-1], high: [labels.length - 1], labels };
  }
}
