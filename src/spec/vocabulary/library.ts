import { atRest, axisAligned, bodyUpright, orientationWithin } from "./conditions/attitude.ts";
import { baseBelowZ, baseBeyondX, baseBeyondY, baseTipped, baseYawBeyond } from "./conditions/base.ts";
import { contactAny, contactBetween, grasped, onTable, touching } from "./conditions/contact.ts";
import { bodyInside, particlesInside, particlesSpilled } from "./conditions/containment.ts";
import { contactForceAbove, sensorAbove, sensorBelow } from "./conditions/force.ts";
import { jointAbove, jointBelow } from "./conditions/joint.ts";
import { all, any, hold, not, sequence } from "./conditions/logic.ts";
import {
  bodyAboveZ,
  bodyBelowZ,
  bodyOn,
  distanceLessThan,
  insideRegion,
  planarDistanceLessThan,
} from "./conditions/position.ts";
import type { Declaration, LiveCondition, LiveTerm } from "./declaration.ts";
import { exprCondition, exprTerm } from "./expr.ts";
import { actionRate, feetAirTime, torqueCost } from "./terms/effort.ts";
import {
  baseAngVelXy,
  baseHeight,
  baseLinVelZ,
  baseOrientation,
  baseVelocity,
  baseVelocityTracking,
} from "./terms/locomotion.ts";
import {
  constant,
  controlCost,
  distanceNeg,
  indicator,
  jointProgress,
  particlesInsideFraction,
  tolerance,
} from "./terms/shaping.ts";
import { stagedReward } from "./terms/staged.ts";

/** Written with their one argument as their value; `hold` has `steps` beside its condition's own keys. */
export const CONNECTIVES: readonly Declaration<LiveCondition>[] = [all, any, not, hold, sequence];

export const CONDITIONS: readonly Declaration<LiveCondition>[] = [
  bodyAboveZ,
  bodyBelowZ,
  jointAbove,
  jointBelow,
  distanceLessThan,
  planarDistanceLessThan,
  insideRegion,
  contactBetween,
  contactAny,
  touching,
  contactForceAbove,
  onTable,
  grasped,
  bodyOn,
  bodyInside,
  particlesInside,
  particlesSpilled,
  bodyUpright,
  axisAligned,
  orientationWithin,
  atRest,
  baseTipped,
  baseBelowZ,
  baseBeyondX,
  baseBeyondY,
  baseYawBeyond,
  sensorAbove,
  sensorBelow,
  exprCondition,
];

export const TERMS: readonly Declaration<LiveTerm>[] = [
  distanceNeg,
  jointProgress,
  particlesInsideFraction,
  constant,
  controlCost,
  indicator,
  tolerance,
  stagedReward,
  baseVelocity,
  baseVelocityTracking,
  baseHeight,
  baseOrientation,
  baseLinVelZ,
  baseAngVelXy,
  actionRate,
  torqueCost,
  feetAirTime,
  exprTerm,
];
