// The keys of spec and suite files. Conditions and terms are in vocabulary/library.ts.

import { CONTROLLERS } from "./vocabulary/action.ts";
import { CAMERA } from "./vocabulary/cameras.ts";
import type { Bound, ValueType } from "./vocabulary/declaration.ts";
import { EVENT } from "./vocabulary/events.ts";
import { OWN_METRIC } from "./vocabulary/metrics.ts";
import { NAVIGATION } from "./vocabulary/navigation.ts";
import { OBSERVATION_TERMS } from "./vocabulary/observation.ts";
import { START_STEP } from "./vocabulary/start.ts";
import {
  choice,
  condition,
  either,
  fixed,
  flag,
  list,
  live,
  map,
  number,
  optional,
  record,
  term,
  text,
  variant,
  vector,
  withDefault,
} from "./vocabulary/value-type.ts";
import { VARIABLE } from "./vocabulary/variables.ts";

function ofManifest(desc: string): ValueType {
  return { kind: "manifest", desc, optional: true };
}

export const DEFAULT_CONTROL_HZ = 50;

const format = fixed(withDefault(1, choice([1], "The version of this file's format.")));
const robotName = text("A bundled robot, a key of `robots`, or a name for the scene's own robot.");

const mountPose = {
  pos: withDefault([0, 0, 0], vector("m", "The position of the robot's base.")),
  yaw: withDefault(0, number("rad", "Its heading.", { min: -6.3, max: 6.3 })),
};
const controller = variant(CONTROLLERS, "The controller, or a list of them, whose numbers follow each other.");

/** The keys that say which scene and robot are compiled. They hold no name from a scene. */
export const HEADER_FIELDS = {
  format,
  name: fixed(optional(text("The benchmark's name. By default, the file's."))),
  instruction: withDefault(
    "",
    text("What the policy is told. A `$parameter` or a `$variable` in it is replaced by its value.", {}),
  ),
  scene: optional(
    text("An MJCF or URDF file, relative to this one. Without it, the robot stands on a bare floor.", {}),
  ),
  default_robot: fixed(
    optional({ ...robotName, desc: "Added where the scene has no robot; otherwise it names the scene's own." }),
  ),
  supported_robots: fixed(
    withDefault([], list(robotName, "The robots that a task may choose; empty for any.", { distinct: true })),
  ),
  robots: fixed(withDefault({}, map(text("A robot file, relative to this one."), "Robots of your own, by name."))),
  mount: optional(
    record(
      mountPose,
      "Where the robot is added. By default, at the scene's site `robot_mount`, or else at the origin.",
    ),
  ),
  mounts: withDefault(
    {},
    map(
      record(
        {
          robot: fixed(optional(text("A bundled robot or a key of `robots`. By default, the one that is evaluated."))),
          ...mountPose,
        },
        "A robot and its place.",
      ),
      "Several robots, by the roles that clauses call them. A robot's names start with `ROLE/`.",
    ),
  ),
  max_steps: withDefault(
    300,
    number("steps", "Control steps after which an episode is cut off.", { min: 1, max: 1_000_000, integer: true }),
  ),
  control_hz: withDefault(
    DEFAULT_CONTROL_HZ,
    number("Hz", "Control steps in a second, rounded to whole physics steps.", { min: 0.1, max: 100_000 }),
  ),
  reference_policy: fixed(optional(text("A script that solves the benchmark, relative to this file."))),
};

export const SPEC_FIELDS = {
  ...HEADER_FIELDS,
  env_config_schema: ofManifest("The parameters that a task may set. Write `$name` to use one."),
  variables: withDefault({}, map(VARIABLE, "Values that each episode draws, by name. Write `$name` to use one.")),
  cameras: withDefault({}, map(CAMERA, "Cameras by name, beside those of the scene and the robot.")),
  init_state: withDefault([], list(live(START_STEP), "How each episode's start is made, in order.")),
  events: withDefault([], list(live(EVENT), "What happens within an episode: pushes, kicks and other changes.")),
  action: withDefault({ type: "actuators" }, either(controller, list(controller, controller.desc, { nonEmpty: true }))),
  action_delay: withDefault(
    0,
    number("steps", "Control steps that pass before an action takes effect.", { min: 0, max: 1000, integer: true }),
  ),
  observation: optional(
    list(
      live(variant(OBSERVATION_TERMS, "A term of the observation.")),
      "By default: qpos, qvel, the sensors, and the position of each body that the spec names.",
      { nonEmpty: true },
    ),
  ),
  success: optional(condition("The goal. It ends the episode, unless `terminate_on_success` is false.")),
  failure: optional(condition("Ends the episode, and wins a tie with success.")),
  terminate_on_success: flag(true, "Where false, the episode runs on, and success counts if it held at any step."),
  dense_reward: withDefault(
    [],
    list(term("A reward term; a condition pays 0 or 1."), "Terms that are summed at each step."),
  ),
  collision: optional(condition("Adds the metric `collision_rate`: the share of episodes in which this ever holds.")),
  navigation: optional(live(NAVIGATION)),
  metrics: withDefault({}, map(OWN_METRIC, "Metrics of your own, by name.")),
  metric_name: ofManifest("The metric that a task is scored on unless it picks another. By default, success_rate."),
  metric_direction: ofManifest("The direction of `metric_name`, where you wish to state it."),
  metric_menu: ofManifest("Replaces the direction, description or worst value of a metric that this spec computes."),
  safety_metrics: ofManifest("Metrics that scale the score down, each with its limit."),
  version: ofManifest("The benchmark's own version."),
  license: ofManifest("The benchmark's licence."),
  citation: ofManifest("How to cite the benchmark."),
};

export const SPEC = record(SPEC_FIELDS, "A benchmark: one scene with one goal.");
export type BoundHeader = Bound<typeof HEADER_FIELDS>;
export type BoundSpec = Bound<typeof SPEC_FIELDS>;

const { name: _name, format: _format, ...shareable } = SPEC_FIELDS;

const member = text("A spec file, relative to this one, or the name of a built-in benchmark.");

export const SUITE_FIELDS = {
  format,
  name: optional(text("The suite's name. By default, the file's.")),
  instruction: withDefault("", text("What the suite is about.", {})),
  benchmarks: map(
    either(
      member,
      record(
        { benchmark: member, env_config: ofManifest("Values for its fields, which no task can change.") },
        member.desc,
      ),
    ),
    "The members, by name.",
  ),
  defaults: optional(
    record(shareable, "Keys that each member gets unless it has them. Paths are relative to this file."),
  ),
};

export const SUITE = record(SUITE_FIELDS, "A named set of benchmarks.");
