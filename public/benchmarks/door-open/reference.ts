// Tips the hand forward, takes the upright bar from the front, and pulls along the door's arc.
type Observation = Record<"tool" | "tool_quat" | "handle" | "door_yaw" | "grasped", Float64Array>;

/** Actions for each metre and each radian of error. The benchmark clips them to [-1, 1]. */
const MOVE_GAIN = 50;
const TURN_GAIN = 10;
/** Radians from straight up. The hand points a third of the way down from the horizontal. */
const PITCH = 2.15;
/** Metres in front of the handle at which the hand lines up. */
const STANDOFF = 0.08;

let isPulling = false;

export function reset(): void {
  isPulling = false;
}

export function act({ tool, tool_quat, handle, door_yaw, grasped }: Observation): number[] {
  const [inX, inY] = [Math.cos(door_yaw[0]), Math.sin(door_yaw[0])];
  // The round bar can turn between the fingers, so the hand follows only half of the door's swing.
  const turn = turnTowards(tool_quat, door_yaw[0] / 2);
  const turns = turn.map((angle) => TURN_GAIN * angle);
  const [x, y, z] = handle.map((at, axis) => at - tool[axis]);
  // On the arc the bar leans on one finger, so the grasp need not be seen at every step.
  isPulling ||= grasped[0] === 1;
  if (isPulling) return [MOVE_GAIN * x - 0.6 * inX, MOVE_GAIN * y - 0.6 * inY, MOVE_GAIN * z, ...turns, 1];

  const isAligned = Math.hypot(y * inX - x * inY, z) < 0.012 && Math.hypot(...turn) < 0.1;
  const back = isAligned ? 0 : STANDOFF;
  const grip = Math.hypot(x, y, z) < 0.006 ? 1 : -1;
  return [MOVE_GAIN * (x - back * inX), MOVE_GAIN * (y - back * inY), MOVE_GAIN * z, ...turns, grip];
}

/** Roughly the rotation vector from the hand's orientation to one pitched by PITCH and then turned by `yaw`. */
function turnTowards([w, x, y, z]: Float64Array, yaw: number): number[] {
  const [cosYaw, sinYaw] = [Math.cos(yaw / 2), Math.sin(yaw / 2)];
  const [cosPitch, sinPitch] = [Math.cos(PITCH / 2), Math.sin(PITCH / 2)];
  const [a, b, c, d] = [cosYaw * cosPitch, -sinYaw * sinPitch, cosYaw * sinPitch, sinYaw * cosPitch];
  const twice = 2 * Math.sign(a * w + b * x + c * y + d * z);
  return [b * w - a * x - c * z + d * y, c * w - a * y + b * z - d * x, d * w - a * z - b * y + c * x].map(
    (part) => twice * part,
  );
}
