import { type Camera, LinearSRGBColorSpace, Raycaster, Vector2, WebGLRenderer } from "three";
import { BenchwrightError } from "../../../core/error.ts";
import type { SceneVisuals } from "../../../physics/visuals/visuals.ts";
import { CameraRig } from "./camera-rig.ts";
import { AdaptiveQuality } from "./quality.ts";
import { type Picture, World } from "./world.ts";

/** How long a picture must stand still before it is drawn again at full resolution. */
const SHARPEN_AFTER_MS = 400;
const LARGEST_PIXEL_RATIO = 2;
const POLL_MS = 3;

const NO_WEBGL =
  "This browser gives no WebGL 2, so the scene cannot be drawn. Turn on graphics acceleration in its settings and " +
  "reload, or use another browser. Editing, plots, practice runs and submitting still work.";

/**
 * A canvas that draws on demand, one frame at a time. Each is drawn off screen and shown once it is finished, because
 * without a graphics card the page's thread would otherwise wait for it, and typing with it.
 */
export class SceneView {
  readonly rig: CameraRig;
  world?: World;
  private readonly offscreen = new OffscreenCanvas(1, 1);
  private readonly gl: WebGL2RenderingContext;
  private readonly renderer: WebGLRenderer;
  private readonly quality = new AdaptiveQuality();
  private readonly observer = new ResizeObserver(() => this.draw(true));
  private camera?: Camera;
  private scenesBuilt = 0;
  private queued?: Promise<void>;
  private isMoving = false;
  private hasUnshownFrame = false;
  private cardIsFree: Promise<void> = Promise.resolve();
  private sharpening?: ReturnType<typeof setTimeout>;

  /** `picture` is asked at each draw, and gives nothing until there is something to show. */
  constructor(
    readonly canvas: HTMLCanvasElement,
    private readonly picture: () => Picture | undefined,
  ) {
    const context = this.offscreen.getContext("webgl2", { antialias: true, alpha: false });
    if (!context) throw new BenchwrightError("no-webgl", NO_WEBGL);
    this.gl = context;
    this.renderer = new WebGLRenderer({ canvas: this.offscreen, context });
    this.renderer.outputColorSpace = LinearSRGBColorSpace;
    this.renderer.shadowMap.enabled = true;
    this.renderer.debug.checkShaderErrors = import.meta.env.DEV;
    this.rig = new CameraRig(canvas);
    this.rig.controls.addEventListener("change", () => this.draw(true));
    this.offscreen.addEventListener("webglcontextrestored", () => this.draw());
    this.observer.observe(canvas);
  }

  setScene(visuals: SceneVisuals): void {
    const old = this.world;
    this.world = new World(visuals);
    this.scenesBuilt++;
    // The new scene first takes hold of the shaders that both use, so that they are not compiled again.
    this.draw().then(() => old?.dispose());
  }

  /** Resolves once the picture is shown. Calls that come before it is begun share that one draw. */
  draw(isMoving = false): Promise<void> {
    clearTimeout(this.sharpening);
    this.isMoving = isMoving;
    this.queued ??= this.drawWhenFree();
    return this.queued;
  }

  /** Draws at once and at full resolution. */
  drawNow(): HTMLCanvasElement {
    this.render(1);
    this.show();
    return this.canvas;
  }

  rayAt({ clientX, clientY }: { clientX: number; clientY: number }): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const ray = new Raycaster();
    const point = new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height);
    if (this.camera) ray.setFromCamera(point, this.camera);
    return ray;
  }

  dispose(): void {
    clearTimeout(this.sharpening);
    this.observer.disconnect();
    this.rig.controls.dispose();
    this.world?.dispose();
    this.world = undefined;
    this.renderer.dispose();
  }

  private async drawWhenFree(): Promise<void> {
    await this.cardIsFree;
    await new Promise(requestAnimationFrame);
    this.queued = undefined;
    const { isMoving } = this;
    const scale = isMoving ? this.quality.scale : 1;
    const start = performance.now();
    this.render(scale);
    this.cardIsFree = this.finished().then(() => {
      this.show();
      if (isMoving) this.quality.record(performance.now() - start);
      if (this.queued) return;
      if (scale < 1) this.sharpening = setTimeout(() => this.draw(), SHARPEN_AFTER_MS);
    });
    await this.cardIsFree;
  }

  private async finished(): Promise<void> {
    const { gl } = this;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (fence && gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED)
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    gl.deleteSync(fence);
  }

  private render(scale: number): void {
    const { canvas, offscreen, renderer, world, rig } = this;
    const picture = this.picture();
    const { clientWidth, clientHeight } = canvas;
    if (!world || !picture || clientWidth === 0 || clientHeight === 0) return;
    const ratio = scale * Math.min(devicePixelRatio, LARGEST_PIXEL_RATIO);
    const [width, height] = [clientWidth, clientHeight].map((length) => Math.ceil(length * ratio));
    if (offscreen.width !== width || offscreen.height !== height) renderer.setSize(width, height, false);
    this.camera = rig.aim(picture.view.viewpoint, world.visuals, picture.frame, clientWidth / clientHeight);
    world.update(picture, this.camera, rig.focus);
    renderer.render(world, this.camera);
    this.hasUnshownFrame = true;
  }

  private show(): void {
    const { canvas, offscreen, camera } = this;
    if (!this.hasUnshownFrame || !camera || this.gl.isContextLost()) return;
    this.hasUnshownFrame = false;
    const { width, height } = offscreen;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(offscreen.transferToImageBitmap());
    const { memory, programs, render } = this.renderer.info;
    Object.assign(canvas.dataset, {
      draws: render.frame,
      scenesBuilt: this.scenesBuilt,
      resources: memory.geometries + memory.textures + (programs?.length ?? 0),
      eye: camera.position.toArray().map((coordinate) => coordinate.toFixed(3)),
    });
  }
}
