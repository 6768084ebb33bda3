import { BenchwrightError } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import type { LazyTerm } from "../../env/observer.ts";
import { acos, atan2, clamp, sum } from "../../math/portable.ts";
import { fromAxisAngle, multiply, type Quat, rotate } from "../../math/quaternion.ts";
import { cross, dot, norm, subtract, type Vec3 } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { findId } from "../../physics/scene-index.ts";
import { LONGEST_SIDE } from "../../render/picture.ts";
import { type Bound, declarer } from "./declaration.ts";
import { SENSING, sensedPicture } from "./sensing.ts";
import { choice, name, number, optional, record, steadyFields, text, vector, withDefault } from "./value-type.ts";

export const MOST_CAMERAS = 64;
const MOST_PICTURES = 16;
/** In all the pictures of one observation. */
const MOST_PIXELS = LONGEST_SIDE * LONGEST_SIDE;

const FARTHEST = { min: -1e6, max: 1e6 };
export const FOVY = number("°", "The vertical angle of its view.", { min: 1, max: 170 });

const CAMERA_FIELDS = {
  pos: vector("m", "Where it is.", FARTHEST),
  look_at: vector("m", "The point in the middle of its picture.", FARTHEST),
  up: withDefault(
    [0, 0, 1],
    vector("", "The direction that is up in its picture. Looking straight along z, that is y.", FARTHEST),
  ),
  fovy: withDefault(45, FOVY),
  body: optional(name("body", "The body that carries it, in whose frame the rest is given. By default, the world.")),
};

export const CAMERA = record(CAMERA_FIELDS, "A camera.");
export type BoundCamera = Bound<typeof CAMERA_FIELDS>;

/** A camera looks along its own −z, with y up. */
function orientationOf({ pos, look_at, up }: BoundCamera): Quat {
  const back = subtract(pos, look_at);
  if (norm(back) < 1e-9) throw new BenchwrightError("bad-value", "look_at must differ from pos.");
  const heading = back[0] === 0 && back[1] === 0 ? 0 : atan2(back[0], -back[1]);
  const tilt = acos(clamp(back[2] / norm(back), -1, 1));
  const level = multiply(fromAxisAngle([0, 0, 1], heading), fromAxisAngle([1, 0, 0], tilt));
  if (norm(cross(up, back)) <= 1e-9 * norm(up) * norm(back)) return level;
  const [right, top] = (
    [
      [1, 0, 0],
      [0, 1, 0],
    ] as Vec3[]
  ).map((axis) => dot(up, rotate(level, axis)));
  return multiply(level, fromAxisAngle([0, 0, 1], atan2(-right, top)));
}

/** Gives what puts the camera in its place, which each reset undoes. */
export function cameraPlacer(physics: Physics, cameraName: string, camera: BoundCamera): () => void {
  const id = findId(physics.index, "cameras", cameraName);
  if (id === undefined) throw new BenchwrightError("bad-value", "A camera needs a name.");
  const quat = orientationOf(camera);
  return () => {
    const { model } = physics;
    model.cam_bodyid[id] = camera.body ?? 0;
    model.cam_pos.set(camera.pos, 3 * id);
    model.cam_quat.set(quat, 4 * id);
    model.cam_fovy[id] = camera.fovy;
    // A sensor from the scene's defaults would go before `fovy`.
    model.cam_sensorsize.fill(0, 2 * id, 2 * id + 2);
  };
}

const SIDE = { min: 1, max: LONGEST_SIDE, integer: true };

export const CAMERA_TERM = declarer<LazyTerm>()({
  name: "camera",
  desc: "What a camera sees, with rows from the top. It is drawn only when the policy reads it.",
  args: steadyFields({
    camera: name("camera", "One of `cameras`, of the scene or of the robot."),
    width: withDefault(128, number("pixels", "The picture's width.", SIDE)),
    height: withDefault(128, number("pixels", "The picture's height.", SIDE)),
    kind: withDefault(
      "rgb",
      choice(["rgb", "depth", "segmentation"], "Colours, metres along the view axis, or the body at each pixel."),
    ),
    name: optional(text("The term's key in the observation. By default, its type.")),
    ...SENSING,
  }),
  build({ name = "camera", camera, width, height, kind, ...sensing }, stage) {
    return sensedPicture(stage.cameras.term(name, { camera, width, height, kind }), sensing, stage);
  },
});

export function requireFewPixels(pictures: readonly LazyTerm[]): void {
  const pixels = sum(
    pictures.map(({ space: { shape, dtype } }) => shape.reduce((a, b) => a * b) / (dtype === "uint8" ? 3 : 1)),
  );
  if (pictures.length <= MOST_PICTURES && pixels <= MOST_PIXELS) return;
  const limit = `at most ${MOST_PICTURES} pictures, of ${MOST_PIXELS} pixels in all`;
  throw new BenchwrightError("too-large", `An observation has ${limit}. This has ${pictures.length}, of ${pixels}.`);
}

/** Of a spec as it is written, since this decides how its scene is compiled. */
export function readsCamera({ observation }: Record<string, unknown>): boolean {
  return Array.isArray(observation) && observation.some((term) => isRecord(term) && term.type === CAMERA_TERM.name);
}
