import { quatAt } from "../../math/quaternion.ts";
import { blankVec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Arm, Tool } from "../robot.ts";
import { armSteering } from "./arm-steering.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import { servoJoint, unitChannel } from "./controller-parts.ts";
import { dragTool, holdHand } from "./mocap.ts";
import { ToolTarget } from "./tool-target.ts";

const TURNS = { fixed: [], yaw: ["turn z"], full: ["turn x", "turn y", "turn z"] };

/** Keeps a target pose that actions move, and steers the arm's position servos to it by damped least squares, or its mocap body. */
export function endEffectorController(
  { max_move, max_turn, rotation }: Extract<ControllerConfig, { type: "end_effector" }>,
  physics: Physics,
  arm: Arm & { tool: Tool },
  period: number,
): Controller {
  const { tool, mocap } = arm;
  const steer = mocap ? undefined : armSteering(physics, arm, tool.body, period);
  const freeAxes = TURNS[rotation].length;
  const target = new ToolTarget(physics, tool, freeAxes);
  const motion = { move: blankVec3(), turn: blankVec3() };

  return {
    channels: ["x", "y", "z", ...TURNS[rotation]].map(unitChannel),
    actuators: mocap ? [] : arm.joints.map((joint) => servoJoint(physics, joint, "position").actuator),
    start() {
      target.putOnTool();
      if (mocap) holdHand(physics, mocap);
    },
    command(action) {
      for (let axis = 0; axis < 3; axis++) {
        motion.move[axis] = action[axis] * max_move;
        motion.turn[axis] = axis + freeAxes >= 3 ? action[axis + freeAxes] * max_turn : 0;
      }
      target.advance(motion);
      if (mocap) dragTool(physics, mocap, tool, { position: vec3At(target.position, 0), quat: quatAt(target.quat, 0) });
      steer?.(target.toolPosition, target.error, motion);
    },
  };
}
