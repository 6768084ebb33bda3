import type { MjModel } from "@mujoco/mujoco";
import { bodiesOwnedBy, ROBOT_PREFIX, type SceneIndex } from "../scene-index.ts";

/** Each robot takes one bit of the contact masks from here down. Models use the lowest few. */
const HIGHEST_BIT = 30;

/**
 * A model's contact masks say which of its own parts touch, so two copies of an arm would pass through each other.
 * This makes whatever of a robot touches a plain geom touch the same of every other robot.
 */
export function letRobotsCollide(model: MjModel, index: SceneIndex): void {
  if (index.robotPrefixes.every((prefix) => prefix === ROBOT_PREFIX)) return;
  const { body_rootid, body_contype, body_conaffinity, geom_contype, geom_conaffinity } = model;
  const actuated = new Set(index.actuators.flatMap(({ body }) => body_rootid[body] || []));
  const ownRobot = bodiesOwnedBy(index, undefined).map((isOwn, body) => isOwn && actuated.has(body_rootid[body]));
  const robots = [ownRobot, ...index.robotPrefixes.map((prefix) => bodiesOwnedBy(index, prefix))];
  const allBits = robots.reduce((bits, _, place) => bits | (1 << (HIGHEST_BIT - place)), 0);
  for (const [geom, { body }] of index.geoms.entries()) {
    const place = robots.findIndex((bodies) => bodies[body]);
    if (place < 0 || ((geom_contype[geom] | geom_conaffinity[geom]) & 1) === 0) continue;
    const bit = 1 << (HIGHEST_BIT - place);
    geom_contype[geom] |= bit;
    geom_conaffinity[geom] |= allBits & ~bit;
    body_contype[body] |= geom_contype[geom];
    body_conaffinity[body] |= geom_conaffinity[geom];
  }
}
