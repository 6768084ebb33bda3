// What PickPlaceCan and NutAssemblySquare share: each is a task of several objects with all but one put out of reach.

import { tanh } from "../../../math/portable.ts";
import { add, distance, planarDistance, scale, subtract, type Vec3 } from "../../../math/vector.ts";
import { strictly } from "../../../spec/vocabulary/declaration.ts";
import type { Requirement } from "../goal.ts";
import type { Rig } from "../rig.ts";
import { thingSensors } from "../sensors.ts";
import type { Spot } from "../spots.ts";
import { closeness, graspOf, type Rules } from "../task.ts";

/** Where the others start. They fall from there. */
const PARKING: Vec3 = [10, 10, 10];
/** A delivered object must have been let go: the gripper's closeness to it is below this. */
const RELEASED = 0.6;
const GRASP_REWARD = 0.35;

/** An object, and the box that it belongs in. */
export interface Delivery {
  thing: string;
  low: Vec3;
  high: Vec3;
  /** The point that the reward draws the gripper to. */
  handle(): Vec3;
}

export interface DeliveryRules {
  deliveries: Delivery[];
  /** The one thing that is in reach. */
  wanted: string;
  /** Metres. */
  liftHeight: number;
  /** Whether an object that is over its box earns the whole reward for lifting. */
  paysOverTarget: boolean;
}

export function parkOthers(spots: Spot[], wanted: string): Spot[] {
  return spots.map((spot) => (spot.thing.name === wanted ? spot : { ...spot, position: PARKING, quat: [1, 0, 0, 0] }));
}

/** How far the thing is within its box, along each axis. */
function depths(rig: Rig, { thing, low, high }: Delivery): number[] {
  return rig.position(thing).map((at, axis) => Math.min(at - low[axis], high[axis] - at));
}

function centreOf({ low, high }: Delivery): Vec3 {
  return scale(add(low, high), 0.5);
}

function requirementsOf(rig: Rig, delivery: Delivery): Requirement[] {
  const { thing, low, high } = delivery;
  const inside = strictly(
    () => Math.min(...depths(rig, delivery)),
    () => [{ kind: "box", center: centreOf(delivery), halfSize: scale(subtract(high, low), 0.5) }],
  );
  const released = strictly(
    () => RELEASED - closeness(distance(rig.grip(), rig.position(thing))),
    () => [{ kind: "segment", from: rig.grip(), to: rig.position(thing) }],
  );
  return [
    { ...inside, label: `in_place(${thing})`, unit: "m" },
    { ...released, label: `released(${thing})`, unit: "" },
  ];
}

/** The others can never be delivered, but they count in the shaping, as in the original. */
export function deliveryRules(
  rig: Rig,
  { deliveries, wanted, liftHeight, paysOverTarget }: DeliveryRules,
): Omit<Rules, "arrange"> {
  const others = deliveries.filter(({ thing }) => thing !== wanted);
  const [graspsAny, graspsOther] = [deliveries, others].map((some) => graspOf(rig, ...some.map(({ thing }) => thing)));

  function shaping(pending: Delivery[], isGrasped: boolean): number {
    const reach = 0.1 * closeness(Math.min(...pending.map(({ handle }) => distance(rig.grip(), handle()))));
    const shortfall = Math.min(...pending.map(({ thing }) => Math.max(liftHeight - rig.position(thing)[2], 0)));
    const lift = isGrasped ? GRASP_REWARD + 0.15 * (1 - tanh(15 * shortfall)) : 0;
    const hovers = pending.map((delivery) => {
      const [x, y] = depths(rig, delivery);
      const nearness = closeness(planarDistance(rig.position(delivery.thing), centreOf(delivery)));
      return (paysOverTarget && x > 0 && y > 0 ? 0.5 : lift) + 0.2 * nearness;
    });
    return Math.max(reach, lift, ...hovers);
  }

  return {
    sensors: thingSensors(rig, wanted),
    success: requirementsOf(rig, deliveries.find(({ thing }) => thing === wanted) as Delivery),
    reward: (isSuccess) => (isSuccess ? 1 + shaping(others, graspsOther()) : shaping(deliveries, graspsAny())),
  };
}
