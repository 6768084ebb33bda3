import { warnAt } from "../notes.ts";
import { childrenNamed, element, type XmlNode } from "../xml.ts";
import { attributesOf } from "./tree.ts";
import { urdfOf } from "./wrap.ts";

/** A servo gives its joint's whole effort at this error, in radians or metres. */
const SATURATING_ERROR = { revolute: 0.02, continuous: 0.02, prismatic: 0.01 };
/** For a joint that states none, in N·m or N. */
const DEFAULT_EFFORT = 50;
/** A rotor inertia of kp over this keeps a light link's servo below 200 rad/s, and so stable. */
const FASTEST_SERVO_SQUARED = 40_000;
/** A rotor takes at least this many seconds to reach its top speed, so that no physics step jumps past that. */
const SPIN_UP_SECONDS = 0.006;

/**
 * URDF has no actuators. Each joint that does not mimic another gets a position servo of its own name.
 * `home` is where its robot file has the joints start, which is then the robot's rest.
 */
export function addUrdfServos(model: XmlNode, home: ReadonlyMap<string, number> = new Map()): void {
  const urdf = urdfOf(model);
  if (!urdf) return;
  const joints = childrenNamed(urdf, "joint").filter(({ attributes }) =>
    Object.hasOwn(SATURATING_ERROR, attributes.type),
  );
  for (const { attributes } of joints) attributes.home = `${home.get(attributes.name) ?? 0}`;
  const speeds = topSpeeds(joints);
  const servos = joints
    .filter((joint) => childrenNamed(joint, "mimic").length === 0)
    .map((joint) => servoOf(joint, speeds.get(joint.attributes.name)));
  model.children.push(element("actuator", model.place, {}, servos));
}

/** By the name of the driven joint, which keeps those that mimic it within their limits too. A limit of 0 is none. */
function topSpeeds(joints: XmlNode[]): Map<string, number> {
  const speeds = new Map<string, number>();
  for (const joint of joints) {
    const { joint: driven = joint.attributes.name, multiplier = 1 } = attributesOf(joint, "mimic");
    const speed = Number(attributesOf(joint, "limit").velocity) / Math.abs(Number(multiplier));
    if (speed > 0 && speed < (speeds.get(driven) ?? Infinity)) speeds.set(driven, speed);
  }
  return speeds;
}

function servoOf(joint: XmlNode, topSpeed: number | undefined): XmlNode {
  const { name, type } = joint.attributes;
  const limit = attributesOf(joint, "limit");
  const hasEffort = Number(limit.effort) > 0;
  const effort = hasEffort ? Number(limit.effort) : DEFAULT_EFFORT;
  const kp = effort / SATURATING_ERROR[type as keyof typeof SATURATING_ERROR];
  const servo = element("position", joint.place, {
    name,
    joint: name,
    kp: `${kp}`,
    dampratio: "1",
    armature: `${Math.max(kp / FASTEST_SERVO_SQUARED, topSpeed ? (SPIN_UP_SECONDS * effort) / topSpeed : 0)}`,
    ...(type !== "continuous" &&
      Number(limit.lower) < Number(limit.upper) && { ctrlrange: `${limit.lower} ${limit.upper}` }),
  });
  if (!topSpeed) return servo;

  // The engine has no limit on speed. A drag of effort × (speed / limit)³ takes up the whole effort at the limit.
  servo.attributes.damping = `0 0 ${effort / (topSpeed * topSpeed * topSpeed)}`;
  servo.isRevised = true;
  if (!hasEffort) {
    servo.attributes.forcerange = `${-effort} ${effort}`;
    warnAt(joint, "joint-limits", `The joint "${name}" has a velocity limit but no effort, so it gets ${effort}.`);
  }
  return servo;
}
