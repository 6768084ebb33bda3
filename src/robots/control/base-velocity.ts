import type { Physics } from "../../physics/physics.ts";
import type { Robot } from "../robot.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import { badController, servoJoint, unitChannel } from "./controller-parts.ts";

export function baseController(
  config: Extract<ControllerConfig, { type: "base_velocity" }>,
  physics: Physics,
  robot: Robot,
): Controller {
  if (!robot.wheels)
    throw badController(`The action type "base_velocity" needs wheels, and the robot "${robot.name}" declares none.`);
  const { radius, track } = robot.wheels;
  const left = servoJoint(physics, robot.wheels.left, "velocity");
  const right = servoJoint(physics, robot.wheels.right, "velocity");
  return {
    channels: [unitChannel("speed"), unitChannel("turn")],
    actuators: [left.actuator, right.actuator],
    command(action) {
      const speed = action[0] * config.max_speed;
      const spread = (action[1] * config.max_turn_rate * track) / 2;
      physics.data.ctrl[left.actuator] = (left.scale * (speed - spread)) / radius;
      physics.data.ctrl[right.actuator] = (right.scale * (speed + spread)) / radius;
    },
  };
}
