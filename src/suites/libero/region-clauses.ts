import type { Clause, Shape } from "../../env/clause.ts";
import type { Rig } from "../robosuite/rig.ts";
import { boxOf, boxOfRectangle } from "./predicates.ts";
import { type LiberoTask, labelOf, type Referent } from "./task.ts";

/** What the studio draws of a task's regions and start. */
export function regionClauses(rig: Rig, { arena, regions, init }: LiberoTask): Clause[] {
  function shapesOf(referent: Referent): Shape[] {
    if (referent.kind === "instance") return [{ kind: "body", body: rig.id("bodies", `${referent.name}_main`) }];
    if (referent.kind === "site") return [{ kind: "box", ...boxOf(rig, arena, referent) }];
    // The box that a goal tests is sunk into most tables, where nobody would see it.
    return referent.rectangles.map((rectangle) => {
      const { center, halfSize } = boxOfRectangle(arena, rectangle);
      return { kind: "box", center: [center[0], center[1], arena.surface], halfSize };
    });
  }
  const common = { kind: "range", role: "start" } as const;
  return [
    ...regions.map((region) => ({
      ...common,
      path: ["regions", region.name],
      label: region.name,
      shapes: () => shapesOf(region),
    })),
    ...init.map((fact, at) => ({
      ...common,
      path: ["init_state", at],
      label: labelOf(fact),
      shapes: () => shapesOf(fact.subject),
    })),
  ];
}
