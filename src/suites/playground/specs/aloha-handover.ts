// The left arm lifts the box by its top and holds it out. The right takes its bottom and carries it to the target.
type Point = ArrayLike<number>;
type Observation = Record<
  "qpos" | "box" | "box_top" | "box_bottom" | "left_tool" | "right_tool" | "target",
  Float64Array
>;

/** The change of a control for an action of 1. */
const MAX_DELTA = 0.015;
/** A ViperX, in metres: the shoulder's place, the upper arm at rest, the forearm, and from the wrist to the tool. */
const SHOULDER = { x: 0.469, y: -0.019, z: 0.14705 };
const UPPER_ARM = { length: Math.hypot(0.05955, 0.3), elevation: Math.atan2(0.3, 0.05955) };
const FOREARM = 0.3;
const HAND = 0.19974;
/** Of the shoulder, the elbow and the wrist's angle, a little inside their limits. */
const RANGES = [
  [-1.8, 1.2],
  [-1.7, 1.58],
  [-1.8, 2.2],
];
/** Seconds by which each servo trails its target, over the control period. */
const LAGS = [6.7, 3.8, 4.1, 4.3, 8.5, 5.8];
const [OPEN, CLOSED] = [1, -1];
/** How far each hand points below the horizon, in radians. */
const PITCH = { left: 0.7, right: 0.2 };
const OFFER = [0, 0, 0.24];
const WAIT = [0.05, 0, 0.2];

class Arm {
  /** The pose a step ago. */
  private last: number[] = [];
  private readonly facing: number;
  private readonly address: number;

  /** `facing` is 1 along x and −1 against it. `address` is that of its waist in `qpos`. */
  constructor(facing: number, address: number) {
    this.facing = facing;
    this.address = address;
  }

  /** The six angles that put the tool at `point`. Some are NaN where it is out of reach. */
  solve(point: Point, pitch: number): number[] {
    const [ahead, aside] = [this.facing * point[0] + SHOULDER.x, this.facing * (point[1] - SHOULDER.y)];
    const out = Math.hypot(ahead, aside) - HAND * Math.cos(pitch);
    const up = point[2] - SHOULDER.z + HAND * Math.sin(pitch);
    const span = Math.hypot(out, up);
    const shoulder = UPPER_ARM.elevation - Math.atan2(up, out) - angleBetween(UPPER_ARM.length, span, FOREARM);
    const elbow = Math.PI - angleBetween(UPPER_ARM.length, FOREARM, span) - UPPER_ARM.elevation;
    return [Math.atan2(aside, ahead), shoulder, elbow, 0, pitch - shoulder - elbow, 0];
  }

  pose({ qpos }: Observation): number[] {
    return [...qpos.subarray(this.address, this.address + 6)];
  }

  /** Steers by where the joints will settle, which also makes up for their sag. */
  moveTo(seen: Observation, point: Point, pitch: number, grip: number): number[] {
    const pose = this.pose(seen);
    const last = this.last.length > 0 ? this.last : pose;
    this.last = pose;
    const errors = this.solve(point, pitch).map(
      (angle, joint) => (angle || 0) - pose[joint] - LAGS[joint] * (pose[joint] - last[joint]),
    );
    return [...errors.map((error) => (0.7 * error) / MAX_DELTA), grip];
  }

  /** The pitch at which `point` is soonest reached. */
  easiestPitch(seen: Observation, point: Point): number {
    const pose = this.pose(seen);
    let best = { pitch: PITCH.right, travel: Infinity };
    for (let pitch = -1; pitch < 1.8; pitch += 0.05) {
      const angles = this.solve(point, pitch);
      const fits = [1, 2, 4].every((joint, at) => angles[joint] > RANGES[at][0] && angles[joint] < RANGES[at][1]);
      const travel = Math.max(...[1, 2, 4].map((joint) => Math.abs(angles[joint] - pose[joint])));
      if (fits && travel < best.travel) best = { pitch, travel };
    }
    return best.pitch;
  }
}

/** In a triangle, by the law of cosines. */
function angleBetween(a: number, b: number, opposite: number): number {
  return Math.acos((a * a + b * b - opposite * opposite) / (2 * a * b));
}

function distance(a: Point, b: Point): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/** Gives one action for each observation that it is sent. */
function* handOver(first: Observation): Generator<number[], never, Observation> {
  const [left, right] = [new Arm(1, 0), new Arm(-1, 8)];
  let seen = first;
  const waiting = (): number[] => right.moveTo(seen, WAIT, PITCH.right, OPEN);
  const offering = (grip: number): number[] => left.moveTo(seen, OFFER, PITCH.left, grip);

  const top = [seen.box_top[0], seen.box_top[1], seen.box_top[2] - 0.003];
  const above = [top[0], top[1], top[2] + 0.05];
  while (distance(seen.left_tool, above) > 0.03)
    seen = yield [...left.moveTo(seen, above, PITCH.left, OPEN), ...waiting()];
  while (distance(seen.left_tool, top) > 0.008)
    seen = yield [...left.moveTo(seen, top, PITCH.left, OPEN), ...waiting()];
  for (let step = 0; step < 14; step++) seen = yield [...left.moveTo(seen, top, PITCH.left, CLOSED), ...waiting()];
  while (distance(seen.left_tool, OFFER) > 0.025) seen = yield [...offering(CLOSED), ...waiting()];

  const taking = (grip: number): number[] => right.moveTo(seen, seen.box_bottom, PITCH.right, grip);
  while (distance(seen.right_tool, seen.box_bottom) > 0.01) seen = yield [...offering(CLOSED), ...taking(OPEN)];
  const held = [...seen.box_bottom];
  const holding = (): number[] => right.moveTo(seen, held, PITCH.right, CLOSED);
  for (let step = 0; step < 12; step++) seen = yield [...offering(CLOSED), ...holding()];
  for (let step = 0; step < 5; step++) seen = yield [...offering(OPEN), ...holding()];

  const pitch = right.easiestPitch(seen, seen.target);
  for (;;) {
    const { target, right_tool, box } = seen;
    const point = target.map((at, axis) => at + right_tool[axis] - box[axis]);
    seen = yield [...left.moveTo(seen, [-0.1, 0, 0.3], PITCH.left, OPEN), ...right.moveTo(seen, point, pitch, CLOSED)];
  }
}

let script: ReturnType<typeof handOver> | undefined;

export function reset(): void {
  script = undefined;
}

export function act(seen: Observation): number[] {
  script ??= handOver(seen);
  return script.next(seen).value;
}
