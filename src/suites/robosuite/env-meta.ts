// robomimic's `env_meta`: the arguments of robosuite's env, which a dataset carries as its `env_args`.
import { BenchwrightError } from "../../core/error.ts";
import { listQuoted } from "../../core/suggest.ts";
import { isRecord, quote } from "../../core/values.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { OSC_POSE } from "../../robots/control/osc.ts";
import { ARM_NAMES } from "../../robots/description/robosuite/arms.ts";
import { summaryOf, TASK_NAMES } from "./names.ts";

const ROBOSUITE_TYPE = 1;

const { max_move, max_turn, stiffness } = OSC_POSE;
const OUTPUT_MAX = [max_move, max_move, max_move, max_turn, max_turn, max_turn];

/** The one controller that we have, as robosuite 1.4 describes it. */
const CONTROLLER = {
  type: "OSC_POSE",
  input_max: 1,
  input_min: -1,
  output_max: OUTPUT_MAX,
  output_min: OUTPUT_MAX.map((limit) => -limit),
  kp: stiffness,
  damping_ratio: 1,
  impedance_mode: "fixed",
  position_limits: null,
  orientation_limits: null,
  uncouple_pos_ori: true,
  control_delta: true,
  interpolation: null,
};
/** The same under the names of other releases. The robot's base is not turned, so its frame has the world's axes. */
const CONTROLLER_ALIASES = {
  damping: [1],
  input_type: ["delta"],
  input_ref_frame: ["world", "base"],
  gripper: [{ type: "GRIP" }],
};
/** These apply only to other impedance modes, or with interpolation. */
const IDLE_CONTROLLER_KEYS = /^(kp_limits|damping(_ratio)?_limits|ramp_ratio)$/;

const ENV = {
  control_freq: 20,
  gripper_types: "default",
  env_configuration: "default",
  initialization_noise: "default",
  placement_initializer: null,
};
/** These change no motion and no success. */
const IDLE_ENV_KEYS =
  /^(has_|camera_|render|reward_|(use_(object|camera)_obs|ignore_done|horizon|hard_reset|lite_physics|seed|robots|controller_configs)$)/;

/** Nothing for a benchmark that is not one of robosuite's. */
export function envMetaOf(
  benchmark: string,
  { robot }: EnvConfig,
  cameras: readonly { name: string; height: number; width: number }[],
): object | undefined {
  const task = TASK_NAMES.find((name) => summaryOf(name).name === benchmark);
  if (!task) return undefined;
  const hasCameras = cameras.length > 0;
  const env_kwargs = {
    robots: [robot],
    controller_configs: { ...CONTROLLER, kp_limits: [0, 300], damping_ratio_limits: [0, 10], ramp_ratio: 0.2 },
    control_freq: ENV.control_freq,
    reward_shaping: true,
    ignore_done: true,
    has_renderer: false,
    has_offscreen_renderer: hasCameras,
    use_object_obs: true,
    use_camera_obs: hasCameras,
    ...(hasCameras && {
      camera_names: cameras.map(({ name }) => name),
      camera_heights: cameras.map(({ height }) => height),
      camera_widths: cameras.map(({ width }) => width),
    }),
  };
  return { env_name: task, env_version: "1.4.0", type: ROBOSUITE_TYPE, env_kwargs };
}

/** robosuite takes a value for all robots, or a list with one for each. */
function ofSoleRobot(value: unknown): unknown {
  return Array.isArray(value) && value.length === 1 ? value[0] : value;
}

/** A number stands for the same on every axis. */
function isSame(given: unknown, ours: unknown): boolean {
  if (typeof ours === "number" && Array.isArray(given)) return given.length > 0 && given.every((each) => each === ours);
  return JSON.stringify(given) === JSON.stringify(ours);
}

function differenceOf(
  given: Record<string, unknown>,
  ours: object,
  others: Record<string, unknown[]>,
  idle: RegExp,
): string | undefined {
  const legal = new Map([
    ...Object.entries(ours).map(([key, value]): [string, unknown[]] => [key, [value]]),
    ...Object.entries(others),
  ]);
  for (const [key, value] of Object.entries(given)) {
    const values = legal.get(key);
    if (idle.test(key) || values?.some((each) => isSame(ofSoleRobot(value), each))) continue;
    return `${key}: ${JSON.stringify(value)}, ${values ? `and Benchwright has only ${JSON.stringify(values[0])}` : "which Benchwright cannot set"}`;
  }
  return undefined;
}

/** From robosuite 1.5 on, an arm's controller is a part of the body's. */
function armController(given: unknown): unknown {
  if (!isRecord(given) || given.type !== "BASIC" || !isRecord(given.body_parts)) return given;
  const { arms = given.body_parts } = given.body_parts;
  return isRecord(arms) ? arms.right : undefined;
}

/** The task and the robot. It refuses a dataset whose actions would mean something else here. */
export function configOfEnvMeta(meta: unknown, file: string): EnvConfig {
  const refusal = (cause: string): BenchwrightError => new BenchwrightError("bad-env-config", `${file} ${cause}.`);
  if (!isRecord(meta) || meta.type !== ROBOSUITE_TYPE || !isRecord(meta.env_kwargs))
    throw refusal("is not a dataset of robosuite: its env_args lack type 1 or env_kwargs");
  const { env_name: task, env_kwargs: kwargs } = meta;
  if (!TASK_NAMES.some((name) => name === task))
    throw refusal(`is of the task ${quote(task)}, and Benchwright has ${listQuoted(TASK_NAMES)}`);
  const robot = ofSoleRobot(kwargs.robots);
  if (!ARM_NAMES.some((name) => name === robot))
    throw refusal(
      `has the robots ${JSON.stringify(kwargs.robots)}, and Benchwright takes one of ${listQuoted(ARM_NAMES)}`,
    );

  // Given none, robosuite 1.4 controls the joints' velocities.
  const controller = armController(ofSoleRobot(kwargs.controller_configs)) ?? { type: "JOINT_VELOCITY" };
  const { type, ...settings } = isRecord(controller) ? controller : { type: controller };
  const difference =
    type === CONTROLLER.type
      ? differenceOf(settings, CONTROLLER, CONTROLLER_ALIASES, IDLE_CONTROLLER_KEYS)
      : `type: ${JSON.stringify(type)}, and Benchwright has only "${CONTROLLER.type}"`;
  if (difference) throw new BenchwrightError("bad-controller", `${file} has a controller with ${difference}.`);
  const other = differenceOf(kwargs, ENV, {}, IDLE_ENV_KEYS);
  if (other) throw refusal(`has ${other}`);
  return { task, robot };
}
