import {
  conjugate,
  fromRotationVector,
  multiply,
  type Quat,
  quatAt,
  rotate,
  toRotationVector,
} from "../math/quaternion.ts";
import { add, copyInto, norm, scale, subtract, type Vec3, vec3At } from "../math/vector.ts";
import type { Physics } from "../physics/physics.ts";
import { armSteering } from "./arm-steering.ts";
import type { Controller, ControllerConfig } from "./controller.ts";
import { actionSpace, badController, driveGripper, gripperChannels, unitChannel } from "./controller-parts.ts";
import { dragTool, holdHand } from "./mocap.ts";
import type { Robot } from "./robot.ts";

const TURNS = { fixed: [], yaw: ["turn z"], full: ["turn x", "turn y", "turn z"] };
/** How far the target may lead the tool, in metres and radians, so that a blocked arm does not wind up. */
const LEAD = { move: 0.02, turn: 0.2 };

/** Keeps a target pose that actions move, and steers the arm's position servos to it by damped least squares, or its mocap body. */
export function endEffectorController(
  { max_move, max_turn, rotation }: Extract<ControllerConfig, { type: "end_effector" }>,
  physics: Physics,
  robot: Robot,
  substeps: number,
): Controller {
  const { tool, mocap } = robot;
  if (!tool || robot.armJoints.length === 0)
    throw badController(
      `The action type "end_effector" needs a robot file with arm_joints and tool, which "${robot.name}" lacks.`,
    );
  const steer = mocap ? undefined : armSteering(physics, robot, tool.body, substeps * physics.index.timestep);
  const targetPosition = physics.allocateMemory(3);
  const targetQuat = physics.allocateMemory(4);

  const toolPose = (): { position: Vec3; quat: Quat } => {
    const turn = quatAt(physics.data.xquat, tool.body);
    const position = add(vec3At(physics.data.xpos, tool.body), rotate(turn, tool.position));
    return { position, quat: multiply(turn, tool.quat) };
  };

  return {
    space: actionSpace([...["x", "y", "z", ...TURNS[rotation]].map(unitChannel), ...gripperChannels(robot)]),
    start() {
      const { position, quat } = toolPose();
      targetPosition.set(position);
      targetQuat.set(quat);
      if (mocap) holdHand(physics, mocap);
    },
    step(action, afterEach) {
      const { position, quat } = toolPose();
      const move = scale(vec3At(action, 0), max_move);
      const turn = scale(
        rotation === "full" ? vec3At(action, 1) : [0, 0, rotation === "yaw" ? action[3] : 0],
        max_turn,
      );

      const lead = add(limit(subtract(vec3At(targetPosition, 0), position), LEAD.move), move);
      copyInto(targetPosition, add(position, lead));
      copyInto(targetQuat, multiply(fromRotationVector(turn), leashed(quatAt(targetQuat, 0), quat, rotation)));
      const twist = toRotationVector(multiply(quatAt(targetQuat, 0), conjugate(quat)));

      if (mocap) dragTool(physics, mocap, tool, { position: vec3At(targetPosition, 0), quat: quatAt(targetQuat, 0) });
      steer?.(position, { move: lead, turn: twist }, { move, turn });
      driveGripper(physics, robot, action);
      physics.step(substeps, afterEach);
    },
  };
}

/** Draws a target that leads too far back to the tool, but only about the axes that actions can turn it about. */
function leashed(target: Quat, tool: Quat, rotation: keyof typeof TURNS): Quat {
  if (rotation === "fixed") return target;
  const lead = toRotationVector(multiply(target, conjugate(tool)));
  const free: Vec3 = rotation === "full" ? lead : [0, 0, lead[2]];
  return multiply(fromRotationVector(subtract(limit(free, LEAD.turn), free)), target);
}

function limit(vector: Vec3, longest: number): Vec3 {
  const length = norm(vector);
  return length > longest ? scale(vector, longest / length) : vector;
}
