import type { Finding } from "../../core/diagnostic.ts";
import { planarDistance, type Vec3, vec3At } from "../../math/vector.ts";
import type { Rig } from "../robosuite/rig.ts";
import { CENTRED, requirementOf } from "./predicates.ts";
import { type Fact, type LiberoTask, labelOf, type Placement } from "./task.ts";

/** Metres under its support's origin from which an object has fallen off it. */
const FALLEN = 0.05;
/** Metres or radians. A shut drawer rebounds a hair past the limit of `close`, and no author can help that. */
const JOINT_SLACK = 0.005;

function centimetres(metres: number): string {
  return `${(100 * metres).toFixed(1)} cm`;
}

/**
 * `:init` gives orders, and many of its atoms are false as predicates in a good start: LIBERO draws an object up to
 * its radius outside a small region. So a placement is judged by whether the object stays where it was put.
 */
function displacementOf(rig: Rig, { arena }: LiberoTask, { subject, place }: Placement, put: Vec3): string | undefined {
  const now = rig.position(`${subject.name}_main`);
  const supportAt = (): Vec3 => (place.kind === "site" ? rig.site(place.name) : rig.position(`${place.name}_main`));
  const depth = (place.kind === "area" ? arena.origin : supportAt())[2] - now[2];
  const drift = planarDistance(now, put);
  if (
    depth >
    FALLEN + (place.kind === "site" ? Math.max(...vec3At(rig.physics.model.site_size, rig.id("sites", place.name))) : 0)
  )
    return `${subject.name} falls ${centimetres(depth)} below ${place.name}`;
  return drift > CENTRED ? `${subject.name} ends ${centimetres(drift)} to the side of where it is put` : undefined;
}

/** Judges a scene that has settled. `put` has each body's position before it did. */
export function unheldFacts(rig: Rig, task: LiberoTask, put: Float64Array): Finding[] {
  function faultOf(fact: Fact): string | undefined {
    if ("place" in fact)
      return displacementOf(rig, task, fact, vec3At(put, rig.id("bodies", `${fact.subject.name}_main`)));
    const { margin, unit } = requirementOf(rig, task.arena, fact);
    return margin() < -JOINT_SLACK
      ? `${fact.subject.name} moves ${(-margin()).toFixed(3)} ${unit} out of that state`
      : undefined;
  }
  return task.init.flatMap((fact, at) => {
    const fault = faultOf(fact);
    const message = `${labelOf(fact)} does not last: as the scene settles, ${fault}, so the policy meets another start than the task describes.`;
    return fault ? [{ severity: "warning", code: "init-not-held", path: ["init_state", at], message }] : [];
  });
}
