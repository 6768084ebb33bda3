import type { Path } from "../../core/diagnostic.ts";
import { withDetails } from "../../core/error.ts";
import type { Physics } from "../../physics/physics.ts";
import { actuatorsOn } from "../description/own-robot.ts";
import { actuatorsOf, type Member, subtreesOf, wholeRobot } from "../members.ts";
import { type Arm, type Gripper, ONLY_ARM, type Robot } from "../robot.ts";
import { actuatorController } from "./actuators.ts";
import { baseController } from "./base-velocity.ts";
import { type Controller, type ControllerConfig, sideBySide } from "./controller.ts";
import { badController, requireArm } from "./controller-parts.ts";
import { endEffectorController } from "./end-effector.ts";
import { gripperController, rampedGripperController } from "./gripper.ts";
import { armTargets, jointController, servoTargets } from "./joint-targets.ts";
import { oscController } from "./osc.ts";
import { pdController } from "./pd.ts";

/** One entry of an action. Without `of` it is for every robot that it suits. `path` is where it is written. */
export type ActionPart = ControllerConfig & { of?: Member; path?: Path };

/** What the controllers of one action share. */
interface Setting {
  physics: Physics;
  robots: readonly Robot[];
  /** Of control, in seconds. */
  period: number;
  /** Grippers that have entries of their own, and so no number in their arm's. */
  apart: readonly Member[];
}

function prefixed(prefix: string, controller: Controller): Controller {
  return { ...controller, channels: controller.channels.map((each) => ({ ...each, label: prefix + each.label })) };
}

/** The member's actuators, but for those of grippers with entries of their own. */
function ownActuators({ physics: { index }, apart }: Setting, member: Member): number[] {
  const others = apart.flatMap((other) => (other === member ? [] : actuatorsOf(index, other)));
  return actuatorsOf(index, member).filter((id) => !others.includes(id));
}

/** A controller for each of the member's arms, each followed by its gripper's, and then for the other grippers. */
function memberControllers(config: ControllerConfig, member: Member, setting: Setting): Controller[] {
  const { physics, robots, period, apart } = setting;
  const { robot, arms } = member;
  const role = robots.length > 1 ? `${robot.role}/` : "";
  if (config.type === "actuators") return [actuatorController(config, physics, ownActuators(setting, member))];
  if (config.type === "base_velocity") return [prefixed(role, baseController(config, physics, robot))];

  const grippers = member.grippers.filter(
    (gripper) => !apart.some((other) => other !== member && other.grippers[0] === gripper),
  );
  const deltas = config.type === "joint_targets" ? config.max_delta : undefined;
  function ofGripper(gripper: Gripper): Controller {
    if (gripper.drives.length > 0) {
      const create = config.type === "osc_pose" ? rampedGripperController : gripperController;
      return prefixed(role, create(physics, gripper));
    }
    const fingers = subtreesOf(physics.index, gripper.fingers);
    return jointController(physics, servoTargets(physics, actuatorsOn(physics.index, fingers)), deltas);
  }
  function ofArm(arm: Arm): Controller {
    if (config.type === "joint_targets") return jointController(physics, armTargets(physics, arm), deltas);
    const toolArm = requireArm(robot, arm, config.type);
    const controller =
      config.type === "osc_pose"
        ? oscController(config, physics, toolArm)
        : endEffectorController(
            config as Extract<ControllerConfig, { type: "end_effector" }>,
            physics,
            toolArm,
            period,
          );
    return prefixed(role + (arm.name === ONLY_ARM ? "" : `${arm.name}/`), controller);
  }

  const hasArm = arms.some(({ joints }) => joints.length > 0);
  if (config.type === "pd" || (config.type === "joint_targets" && !hasArm)) {
    const pinching = grippers.filter(({ drives }) => drives.length > 0);
    const gripping = pinching.flatMap(({ drives }) => drives.map(({ actuator }) => actuator));
    const rest = ownActuators(setting, member).filter((id) => !gripping.includes(id));
    if (member.kind === "gripper" && rest.length === 0 && pinching.length > 0) return pinching.map(ofGripper);
    const ofRest =
      config.type === "pd"
        ? pdController(config, physics, rest)
        : jointController(physics, servoTargets(physics, rest), deltas);
    return [ofRest, ...pinching.map(ofGripper)];
  }
  if (!hasArm) requireArm(robot, undefined, config.type);
  return [
    ...arms.flatMap((arm) => [ofArm(arm), ...grippers.filter((each) => each === arm.gripper).map(ofGripper)]),
    ...grippers.filter((gripper) => !arms.some((arm) => arm.gripper === gripper)).map(ofGripper),
  ];
}

function suits({ type }: ControllerConfig, { wheels, arms }: Robot): boolean {
  if (type === "base_velocity") return wheels !== undefined;
  return (type !== "end_effector" && type !== "osc_pose") || arms.length > 0;
}

function partController(part: ActionPart, setting: Setting): Controller {
  const { physics, robots } = setting;
  if (part.of) return sideBySide(memberControllers(part, part.of, setting));
  if (part.type === "actuators") return actuatorController(part, physics);
  if (robots.length === 0)
    throw badController(`The action type "${part.type}" needs a robot, and the scene has no single one.`);
  const suited = robots.filter((robot) => suits(part, robot));
  // Where it suits none, the first says why.
  const driven = suited.length > 0 ? suited : [robots[0]];
  return sideBySide(driven.flatMap((robot) => memberControllers(part, wholeRobot(robot), setting)));
}

/**
 * The controller whose action is those of `parts`, in order. `period` is that of control, in seconds. Throws
 * `bad-controller`, with the `path` of the one that does not fit.
 */
export function createController(
  parts: readonly ActionPart[],
  physics: Physics,
  robots: readonly Robot[],
  period: number,
): Controller {
  const apart = parts.flatMap(({ of }) => (of?.kind === "gripper" ? of : []));
  const driven = new Set<number>();
  return sideBySide(
    parts.map((part) =>
      withDetails({ path: part.path }, () => {
        const controller = partController(part, { physics, robots, period, apart });
        for (const id of controller.actuators ?? []) {
          const name = physics.index.actuators[id].name || id;
          if (driven.has(id))
            throw badController(`The actuator "${name}" would have two controllers. Say with "of" what each drives.`);
          driven.add(id);
        }
        return controller;
      }),
    ),
  );
}
