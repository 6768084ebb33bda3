import type { Physics } from "./physics.ts";
import { addedRobotBodies, jointWidths, ROBOT_PREFIX } from "./scene-index.ts";

/**
 * The engine pads a keyframe to the whole state. That of an added robot must move only the robot, and the scene's
 * only the scene. Returns what puts the rest back once the engine has applied `keyframe`.
 */
export function keyframeKeeper({ index, data }: Physics, keyframe: number): () => void {
  const isRobot = addedRobotBodies(index);
  if (!isRobot.includes(true)) return () => {};
  const movesRobot = index.keyframes[keyframe].name.startsWith(ROBOT_PREFIX);
  const kept: (() => void)[] = [];

  function keep(array: "qpos" | "qvel" | "ctrl" | "mocap_pos" | "mocap_quat", start: number, length: number): void {
    const values = data[array].slice(start, start + length);
    kept.push(() => data[array].set(values, start));
  }

  for (const joint of index.joints.filter(({ body }) => isRobot[body] !== movesRobot)) {
    keep("qpos", joint.qposAddress, jointWidths(joint).qpos);
    keep("qvel", joint.dofAddress, jointWidths(joint).dof);
  }
  for (const [id, actuator] of index.actuators.entries())
    if (isRobot[actuator.body] !== movesRobot) keep("ctrl", id, 1);
  const mocaps = index.bodies.flatMap((body, id) => (body.mocap ? [id] : []));
  for (const [slot, body] of mocaps.entries()) {
    if (isRobot[body] === movesRobot) continue;
    keep("mocap_pos", 3 * slot, 3);
    keep("mocap_quat", 4 * slot, 4);
  }
  return () => {
    for (const restore of kept) restore();
  };
}
