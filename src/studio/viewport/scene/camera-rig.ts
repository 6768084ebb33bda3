import { type Camera, MathUtils, Matrix4, OrthographicCamera, PerspectiveCamera, Sphere, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { FrameVisuals, SceneVisuals } from "../../../physics/visuals/visuals.ts";
import type { Viewpoint } from "../view-store.ts";
import { positionAt, readPose, UP } from "./poses.ts";

/** The engine's own viewer starts this many extents away. */
const HOME_DISTANCE = 1.5;
const FARTHEST_HOME = 3;
const FILLED_SHARE = 0.95;

function movingParts({ solids, bodies }: SceneVisuals, frame: FrameVisuals): Sphere[] {
  const moving = [...solids.entries()].filter(([, { body, isSite }]) => bodies[body].movable && !isSite);
  return [
    ...moving.map(([place, { size }]) => new Sphere(positionAt(frame.solids, place), Math.max(...size))),
    ...frame.surfaces.flatMap((vertices) =>
      Array.from({ length: vertices.length / 3 }, (_, n) => new Sphere(new Vector3().fromArray(vertices, 3 * n), 0)),
    ),
  ];
}

/** The user's orbiting camera and those of the model. It outlives scenes, so an edit does not move the view. */
export class CameraRig {
  readonly controls: OrbitControls;
  private readonly free = new PerspectiveCamera();
  private readonly mounted = { perspective: new PerspectiveCamera(), orthographic: new OrthographicCamera() };
  private followed?: { body: number; position: Vector3 };

  constructor(canvas: HTMLCanvasElement) {
    this.free.up.copy(UP);
    this.controls = new OrbitControls(this.free, canvas);
    this.controls.zoomToCursor = true;
    this.controls.listenToKeyEvents(canvas);
  }

  get focus(): Vector3 {
    return this.controls.target;
  }

  get distance(): number {
    return this.free.position.distanceTo(this.focus);
  }

  /** Of the orbiting camera. `up` is the direction that is up in its picture. */
  orbitView(): { position: Vector3; up: Vector3; fovy: number } {
    const { position, quaternion, fov } = this.free;
    return { position, up: new Vector3(0, 1, 0).applyQuaternion(quaternion), fovy: fov };
  }

  /** The view that the model asks for, from further back where that would cut off something that moves. */
  goHome(scene: SceneVisuals, frame: FrameVisuals, aspect: number): void {
    const { center, extent, azimuth, elevation, fovy } = scene.view;
    const [around, above] = [azimuth, elevation].map(MathUtils.degToRad);
    const gaze = new Vector3(Math.cos(above) * Math.cos(around), Math.cos(above) * Math.sin(around), Math.sin(above));
    const right = new Vector3(Math.sin(around), -Math.cos(around), 0);
    const upward = right.clone().cross(gaze);
    const slope = FILLED_SHARE * Math.tan(MathUtils.degToRad(fovy / 2));
    this.focus.fromArray(center);
    let distance = HOME_DISTANCE * extent;
    for (const { center: point, radius } of movingParts(scene, frame)) {
      point.sub(this.focus);
      const reach = Math.max((Math.abs(point.dot(right)) + radius) / aspect, Math.abs(point.dot(upward)) + radius);
      distance = Math.max(distance, reach / slope - point.dot(gaze));
    }
    this.free.position.copy(this.focus).addScaledVector(gaze, -Math.min(distance, FARTHEST_HOME * extent));
    this.free.fov = fovy;
    this.followed = undefined;
    this.controls.update();
  }

  /** The camera to draw `frame` with. */
  aim(viewpoint: Viewpoint, scene: SceneVisuals, frame: FrameVisuals, aspect: number): Camera {
    if (viewpoint.kind === "follow" && viewpoint.body < scene.bodies.length) this.follow(viewpoint.body, frame);
    else this.followed = undefined;
    const isMounted = viewpoint.kind === "model" && viewpoint.camera < scene.cameras.length;
    this.controls.enableRotate = this.controls.enablePan = this.controls.enableZoom = !isMounted;
    const camera = isMounted ? this.mount(viewpoint.camera, scene, frame, aspect) : this.free;
    const { extent } = scene.view;
    if (camera instanceof PerspectiveCamera) camera.aspect = aspect;
    camera.near = 0.01 * (isMounted ? extent : Math.min(this.distance, 5 * extent));
    camera.far = this.distance + 200 * Math.max(extent, 1);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return camera;
  }

  /** Keeps its height, so that a gait does not shake the picture, unless the body leaves the view's middle. */
  private follow(body: number, frame: FrameVisuals): void {
    const position = positionAt(frame.bodies, body);
    const shift = position.clone().sub(this.followed?.body === body ? this.followed.position : this.focus);
    const slack = this.distance / 3;
    const above = position.z - this.focus.z;
    shift.z = above - MathUtils.clamp(above, -slack, slack);
    this.focus.add(shift);
    this.free.position.add(shift);
    this.followed = { body, position };
  }

  private mount(
    id: number,
    scene: SceneVisuals,
    frame: FrameVisuals,
    aspect: number,
  ): PerspectiveCamera | OrthographicCamera {
    const { orthographic, fovy } = scene.cameras[id];
    const half = fovy / 2;
    const camera = orthographic
      ? Object.assign(this.mounted.orthographic, {
          top: half,
          bottom: -half,
          left: -half * aspect,
          right: half * aspect,
        })
      : Object.assign(this.mounted.perspective, { fov: fovy });
    const pose = readPose(frame.cameras, id, new Matrix4());
    camera.position.setFromMatrixPosition(pose);
    camera.quaternion.setFromRotationMatrix(pose);
    return camera;
  }
}
