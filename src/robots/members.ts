import { type SceneIndex, subtreeOf } from "../physics/scene-index.ts";
import { type Arm, FIRST_ROLE, type Gripper, type Robot } from "./robot.ts";

/** A robot, or a part of one that has a name: an arm with its gripper, a gripper, or the base, which is all the rest. */
export interface Member {
  kind: "robot" | "arm" | "gripper" | "base";
  robot: Robot;
  arms: readonly Arm[];
  grippers: readonly Gripper[];
  /** Whether each body is part of it, by body id. */
  bodies: readonly boolean[];
}

export function wholeRobot(robot: Robot): Member {
  return { kind: "robot", robot, arms: robot.arms, grippers: robot.grippers, bodies: robot.bodies };
}

export function subtreesOf(index: SceneIndex, roots: readonly number[]): boolean[] {
  const subtrees = roots.map((root) => subtreeOf(index, root));
  return index.bodies.map((_, body) => subtrees.some((inside) => inside[body]));
}

function partsOf(index: SceneIndex, robot: Robot): [name: string, member: Member][] {
  const part = (kind: Member["kind"], arms: Arm[], grippers: Gripper[]): Member => {
    const links = arms.flatMap(({ joints }) => joints.map((joint) => index.joints[joint].body));
    const bodies = subtreesOf(index, [...links, ...grippers.flatMap(({ fingers }) => fingers)]);
    return { kind, robot, arms, grippers, bodies };
  };
  const limbs = part("base", [...robot.arms], [...robot.grippers]).bodies;
  const rest = robot.bodies.map((isOwn, body) => isOwn && !limbs[body]);
  return [
    ["base", { kind: "base", robot, arms: [], grippers: [], bodies: rest }],
    ...robot.grippers.map((gripper): [string, Member] => [gripper.name, part("gripper", [], [gripper])]),
    ...robot.arms.map((arm): [string, Member] => [arm.name, part("arm", [arm], arm.gripper ? [arm.gripper] : [])]),
  ];
}

/** What the words for a robot's parts start with. The first robot's need no start. */
export function prefixesOf(robots: readonly Robot[], robot: Robot): string[] {
  const hasRole = robots.length > 1 || robot.role !== FIRST_ROLE;
  return [...(robot === robots[0] ? [""] : []), ...(hasRole ? [`${robot.role}/`] : [])];
}

/** By the words that a spec has for them: `ROLE`, and `NAME` or `ROLE/NAME` for a part. */
export function membersOf(index: SceneIndex, robots: readonly Robot[]): Map<string, Member> {
  const parts = robots.flatMap((robot) =>
    partsOf(index, robot).flatMap(([name, member]) =>
      prefixesOf(robots, robot).map((prefix): [string, Member] => [prefix + name, member]),
    ),
  );
  return new Map([...parts, ...robots.map((robot): [string, Member] => [robot.role, wholeRobot(robot)])]);
}

/** In the scene's order. One that moves a gripper from elsewhere, by a tendon, is the gripper's. */
export function actuatorsOf(index: SceneIndex, { robot, grippers, bodies }: Member): number[] {
  return robot.actuators.filter((id) => {
    const owner = robot.grippers.find(({ drives }) => drives.some(({ actuator }) => actuator === id));
    return owner ? grippers.includes(owner) : bodies[index.actuators[id].body];
  });
}
