import { type Controller, type ControllerConfig, delayed } from "../../robots/control/controller.ts";
import { type ActionPart, createController } from "../../robots/control/controllers.ts";
import { OSC_POSE } from "../../robots/control/osc.ts";
import type { World } from "../../robots/world.ts";
import {
  type Call,
  type Declaration,
  declarer,
  type Fields,
  type NumberDomain,
  type ValueType,
} from "./declaration.ts";
import { choice, either, list, name, names, number, optional, record, withDefault } from "./value-type.ts";

const of = optional(name("member", "The robot, arm, gripper or `base` that it drives. By default, all that it suits."));

/** A controller exists before the stage that the other words are built on, so its config is its call's own data. */
function declare(name: ControllerConfig["type"], desc: string, args: Fields): Declaration<ActionPart> {
  return declarer<ActionPart>()({
    name,
    desc,
    args: { ...args, of },
    build: (args) => partOf({ name, args, path: [] }),
  });
}

function partOf({ name, args, path }: Pick<Call<unknown>, "name" | "args" | "path">): ActionPart {
  return { type: name, ...args, path } as ActionPart;
}

/** `period` is that of control, in seconds. */
export function buildController(
  { action, action_delay }: { action: Call<ActionPart> | Call<ActionPart>[]; action_delay: number },
  { physics, robots }: World,
  period: number,
): Controller {
  return delayed(createController([action].flat().map(partOf), physics, robots, period), physics, action_delay);
}

function oneOrEach(unit: string, desc: string, domain: NumberDomain): ValueType<number | number[]> {
  const one = number(unit, `${desc} A list has one for each joint or actuator.`, domain);
  return either(one, list(one, one.desc, { nonEmpty: true }));
}

const targetRule = {
  scale: withDefault(1, oneOrEach("", "Multiplies the action.", { above: 0 })),
  offset: optional(
    either(
      name("keyframe", "What an action of 0 stands for: a keyframe's pose, or a number for each. By default, 0."),
      list(number("", "An offset."), "The offsets.", { nonEmpty: true }),
    ),
  ),
  max_delta: optional(
    oneOrEach("", "Makes each action a change in [−1, 1], times this, which stops at the limits.", { above: 0 }),
  ),
};

export const CONTROLLERS: readonly Declaration<ActionPart>[] = [
  declare("actuators", "One number for each actuator of the scene: its control is offset + scale × action.", {
    ...targetRule,
    limits: optional(
      list(
        record(
          {
            actuator: name("actuator", "The actuator."),
            low: optional(number("", "Its least control.")),
            high: optional(number("", "Its greatest control.")),
          },
          "An actuator's limits.",
        ),
        "Keeps the controls of some actuators to less than their ranges.",
      ),
    ),
  }),
  declare(
    "pd",
    "A target for each joint with a motor, then the gripper. Before every physics step, torque = kp × (target − q) − kd × q̇.",
    {
      kp: oneOrEach("N·m/rad or N/m", "The stiffness.", { min: 0 }),
      kd: oneOrEach("N·m·s/rad or N·s/m", "The damping.", { min: 0 }),
      ...targetRule,
      joints: optional(names("joint", "The joints, in the action's order. By default, in that of their motors.")),
    },
  ),
  declare(
    "joint_targets",
    "A target for each joint of the arm, or for the tendon that moves it, then the gripper (+1 closes, −1 opens).",
    {
      max_delta: optional(number("m or rad", "Makes each action a change in [−1, 1], times this.", { above: 0 })),
    },
  ),
  declare("end_effector", "The tool's motion in x, y and z, then its turns, then the gripper; all in [−1, 1].", {
    max_move: withDefault(0.01, number("m", "The motion in one step for an action of 1.", { above: 0, max: 1 })),
    max_turn: withDefault(0.05, number("rad", "The turn in one step for an action of 1.", { above: 0, max: Math.PI })),
    rotation: withDefault("fixed", choice(["fixed", "yaw", "full"], "How many turns the action has: 0, 1 or 3.")),
  }),
  declare("osc_pose", "robosuite's OSC_POSE, for an arm with motors: x, y, z, three turns, the gripper; in [−1, 1].", {
    max_move: withDefault(
      OSC_POSE.max_move,
      number("m", "How far ahead of the tool an action of 1 sets its goal.", { above: 0, max: 1 }),
    ),
    max_turn: withDefault(OSC_POSE.max_turn, number("rad", "The same for a turn.", { above: 0, max: Math.PI })),
    stiffness: withDefault(
      OSC_POSE.stiffness,
      number("1/s²", "Of the critically damped spring that draws the tool to its goal.", { above: 0 }),
    ),
  }),
  declare("base_velocity", "A wheeled base's forward speed and rate of turn, in [−1, 1].", {
    max_speed: withDefault(0.5, number("m/s", "The speed for an action of 1.", { above: 0 })),
    max_turn_rate: withDefault(2, number("rad/s", "The rate of turn for an action of 1.", { above: 0 })),
  }),
];
