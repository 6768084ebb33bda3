import type { Physics } from "../../physics/physics.ts";
import type { Arm, Gripper, Robot } from "../robot.ts";
import { actuatorController } from "./actuators.ts";
import { type Controller, type ControllerConfig, sideBySide } from "./controller.ts";
import { badController, requireArm, servoJoint, unitChannel } from "./controller-parts.ts";
import { endEffectorController } from "./end-effector.ts";
import { gripperController, rampedGripperController } from "./gripper.ts";
import { jointController } from "./joint-targets.ts";
import { oscController } from "./osc.ts";
import { pdController } from "./pd.ts";

type Config<Type> = Extract<ControllerConfig, { type: Type }>;

/** What one controller drives. By default, the robot's first arm and gripper. */
interface Driven {
  robot: Robot | undefined;
  arm?: Arm;
  gripper?: Gripper;
}

/** `period` is that of control, in seconds. Throws `bad-controller` where `config` does not fit the robot. */
export function createController(
  config: ControllerConfig,
  physics: Physics,
  { robot, arm = robot?.arms[0], gripper = robot?.grippers[0] }: Driven,
  period: number,
): Controller {
  if (config.type === "actuators") return actuatorController(config, physics);
  if (!robot) throw badController(`The action type "${config.type}" needs a robot, and the scene has no single one.`);
  if (config.type === "base_velocity") return baseController(config, physics, robot);
  const withGripper = (ofArm: Controller, ofGripper = gripperController): Controller =>
    gripper ? sideBySide([ofArm, ofGripper(physics, gripper)]) : ofArm;
  if (config.type === "pd") return withGripper(pdController(config, physics, robot));
  if (config.type === "joint_targets") return withGripper(jointController(config, physics, robot, arm));
  const toolArm = requireArm(robot, arm, config.type);
  if (config.type === "end_effector") return withGripper(endEffectorController(config, physics, toolArm, period));
  return withGripper(oscController(config, physics, toolArm), rampedGripperController);
}

function baseController(config: Config<"base_velocity">, physics: Physics, robot: Robot): Controller {
  if (!robot.wheels)
    throw badController(`The action type "base_velocity" needs wheels, and the robot "${robot.name}" declares none.`);
  const { radius, track } = robot.wheels;
  const left = servoJoint(physics, robot.wheels.left, "velocity");
  const right = servoJoint(physics, robot.wheels.right, "velocity");
  return {
    channels: [unitChannel("speed"), unitChannel("turn")],
    command(action) {
      const speed = action[0] * config.max_speed;
      const spread = (action[1] * config.max_turn_rate * track) / 2;
      physics.data.ctrl[left.actuator] = (left.scale * (speed - spread)) / radius;
      physics.data.ctrl[right.actuator] = (right.scale * (speed + spread)) / radius;
    },
  };
}
