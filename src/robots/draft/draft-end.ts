// What is at the end of an arm: its fingers, how they open, and the point between them.
import { conjugate, fromAxisAngle, multiply, type Quat, quatAt, rotate } from "../../math/quaternion.ts";
import { add, cross, norm, scale, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { subtreeOf } from "../../physics/scene-index.ts";
import type { WrittenArm, WrittenGripper } from "../description/robot-file.ts";
import { subtreesOf } from "../members.ts";
import { actuatorsMoving, jointsFrom } from "./tree.ts";

const TOOL_SITE = /tool|tcp|grip|grasp|pinch|attachment|effector|(^|[^a-z])eef?($|[^a-z])/i;
/** A URDF marks the point with a link. */
const TOOL_LINK = /tcp|grasp/i;
const SETTLING_SECONDS = 1;

/** The bodies that grasp. A lone finger closes on its palm. */
export interface Jaws {
  palm: number;
  fingers: number[];
}

/** To a tenth of a millimetre. */
export function rounded(value: number): number {
  return Number(value.toFixed(4)) + 0;
}

type Tip = () => Vec3;

/** For each jaw, the centre of its geom that is farthest from the palm's origin, or else its own origin. */
function tipsOf({ index, data }: Physics, { palm, fingers }: Jaws): Tip[] {
  const inFinger = subtreesOf(index, fingers);
  const jaws = fingers.map((finger) => subtreeOf(index, finger));
  if (jaws.length === 1) jaws.push(subtreeOf(index, palm).map((inside, body) => inside && !inFinger[body]));
  const reach = (geom: number): number => norm(subtract(vec3At(data.geom_xpos, geom), vec3At(data.xpos, palm)));
  return jaws.map((jaw) => {
    const geoms = index.geoms.flatMap(({ body, collides }, id) => (collides && jaw[body] ? id : []));
    const [farthest] = geoms.sort((a, b) => reach(b) - reach(a));
    return () => (geoms.length > 0 ? vec3At(data.geom_xpos, farthest) : vec3At(data.xpos, jaw.indexOf(true)));
  });
}

/** Tries both ends of an actuator's range, and gives the one that parts the jaws more, then the other. */
function openAndClosed(physics: Physics, actuator: number, tips: Tip[], goHome: () => void): number[] | undefined {
  const { index } = physics;
  const { range, joint, servo } = index.actuators[actuator];
  const ends =
    range ??
    (servo?.kind === "position" ? index.joints[joint ?? -1]?.range?.map((end) => end * servo.scale) : undefined);
  if (!ends) return undefined;
  const [atLow, atHigh] = ends.map((control) => {
    goHome();
    physics.data.ctrl[actuator] = control;
    physics.step(Math.ceil(SETTLING_SECONDS / index.timestep));
    physics.forward();
    return norm(subtract(tips[0](), tips[1]()));
  });
  return atHigh > atLow ? ends.toReversed() : ends;
}

/** One with at most three actuators, and no more than it has fingers, is a gripper. Any other is a hand. */
export function draftGripper(physics: Physics, jaws: Jaws, goHome: () => void): WrittenGripper {
  const { index } = physics;
  const fingers = jaws.fingers.map((body) => index.bodies[body].name);
  const palm = index.bodies[jaws.palm].name || undefined;
  const actuators = actuatorsMoving(
    index,
    jaws.fingers.flatMap((finger) => jointsFrom(index, finger)),
  );
  goHome();
  const tips = tipsOf(physics, jaws);
  const isGripper = actuators.length > 0 && actuators.length <= Math.min(fingers.length, 3);
  const ends = isGripper ? actuators.map((id) => openAndClosed(physics, id, tips, goHome)) : [];
  if (!isGripper || !ends.every((each) => each !== undefined)) return { fingers, palm };

  const oneOrEach = <T>(values: T[]): T | T[] => (values.length === 1 ? values[0] : values);
  const names = actuators.map((id) => index.actuators[id].name || index.joints[index.actuators[id].joint ?? -1]?.name);
  return {
    actuator: oneOrEach(names),
    open: oneOrEach(ends.map(([open]) => open)),
    closed: oneOrEach(ends.map(([, closed]) => closed)),
    fingers,
    palm: fingers.length === 1 ? palm : undefined,
  };
}

/** The quarter or half turn that brings z to the axis nearest to `direction`; nothing where that is z. */
function turnTowards(direction: Vec3): Quat | undefined {
  const sizes = direction.map(Math.abs);
  const nearest = sizes.indexOf(Math.max(...sizes));
  if (nearest === 2) return direction[2] < 0 ? [0, 1, 0, 0] : undefined;
  const axis = [0, 1, 2].map((each) => (each === nearest ? Math.sign(direction[nearest]) : 0)) as Vec3;
  return fromAxisAngle(cross([0, 0, 1], axis), Math.PI / 2).map(rounded) as Quat;
}

/** A site or a link beyond the last joint whose name says that it is the tool, or else the point between the fingertips. */
export function draftTool(physics: Physics, link: number, jaws: Jaws | undefined): WrittenArm["tool"] {
  const { index, data, model } = physics;
  const [beyond, inFinger] = [subtreeOf(index, link), subtreesOf(index, jaws?.fingers ?? [])];
  const sites = index.sites.flatMap(({ name, body }, id) => (name && beyond[body] && !inFinger[body] ? id : []));
  const named = sites.findLast((id) => TOOL_SITE.test(index.sites[id].name));
  const site = named ?? (jaws ? undefined : sites.at(-1));
  const marker = index.bodies.findLastIndex(({ name }, id) => beyond[id] && !inFinger[id] && TOOL_LINK.test(name));
  const body = index.sites[site ?? -1]?.body ?? (marker >= 0 ? marker : (jaws?.palm ?? link));
  const tips = jaws && marker < 0 ? tipsOf(physics, jaws).map((tip) => tip()) : [];
  const between = tips.length > 0 ? scale(tips.reduce(add), 1 / tips.length) : vec3At(data.xpos, body);

  const bodyTurn = quatAt(data.xquat, body);
  const turn = site === undefined ? bodyTurn : multiply(bodyTurn, quatAt(model.site_quat, site));
  const point = site === undefined ? between : vec3At(data.site_xpos, site);
  const outwards = rotate(conjugate(turn), subtract(point, vec3At(data.xpos, link)));
  const quat = norm(outwards) > 0.001 ? turnTowards(outwards) : undefined;
  if (site !== undefined) return { site: index.sites[site].name, quat };
  const offset = rotate(conjugate(turn), subtract(point, vec3At(data.xpos, body))).map(rounded);
  return index.bodies[body].name ? { body: index.bodies[body].name, offset, quat } : undefined;
}
