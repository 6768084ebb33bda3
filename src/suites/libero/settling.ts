import { type Vec3, vec3At } from "../../math/vector.ts";
import type { ContactRule, Physics } from "../../physics/physics.ts";
import type { Controller } from "../../robots/control/controller.ts";
import { SUBSTEPS } from "../robosuite/control-loop.ts";
import { type Box, oldBoxContacts } from "./old-box-contacts.ts";

/** Control steps, which make a second. An object that a start topples is still falling after half of that. */
const SETTLING_STEPS = 20;
/** `mjGEOM_BOX` */
const BOX = 6;

/** It takes no part of the action. */
export interface Settler extends Controller {
  /** Call at a start, which the reset is about to let settle for `steps` control steps. */
  begin(steps: number): void;
}

function boxOf({ data, model }: Physics, geom: number): Box {
  const turn = data.geom_xmat;
  const column = (at: number): Vec3 => [turn[9 * geom + at], turn[9 * geom + 3 + at], turn[9 * geom + 6 + at]];
  return {
    centre: vec3At(data.geom_xpos, geom),
    axes: [column(0), column(1), column(2)],
    halfSizes: vec3At(model.geom_size, geom),
  };
}

/**
 * LIBERO's objects are made of boxes, and start up to centimetres deep in the table and in each other. Where they end
 * up depends on how the engine pushes them apart, so boxes touch as they did for published scores until all is at rest.
 * That goes by the clock, because an evaluation may do its own waiting after the reset.
 */
export function settler(physics: Physics): Settler {
  const physicsStepsLeft = physics.allocateMemory(1);
  const rule: ContactRule = (a, b, found) => {
    const types = physics.model.geom_type;
    return types[a] === BOX && types[b] === BOX ? oldBoxContacts(boxOf(physics, a), boxOf(physics, b), found) : found;
  };
  return {
    channels: [],
    begin(steps) {
      physicsStepsLeft[0] = SUBSTEPS * Math.max(steps, SETTLING_STEPS);
    },
    command() {},
    control() {
      if (physicsStepsLeft[0] === 0) return;
      physicsStepsLeft[0]--;
      physics.reviseContacts(rule);
    },
  };
}
