import type { Condition } from "../../env/clause.ts";
import type { Stage } from "../../env/stage.ts";
import { allOf } from "../../spec/vocabulary/conditions/logic.ts";

/** One thing that success needs. `unit` is that of its margin. */
export interface Requirement extends Condition {
  label: string;
  unit: string;
}

/** Lists the requirements on the stage, for the studio and the doctor, and gives the condition that all hold. */
export function stageGoal(stage: Stage, requirements: readonly Requirement[]): Condition {
  const common = { kind: "condition", role: "success" } as const;
  const goal = allOf(requirements);
  stage.clauses.push(
    { ...common, ...goal, path: ["success"], label: "all", unit: "", isLeaf: false },
    ...requirements.map((each, place) => ({ ...common, ...each, path: ["success", "all", place], isLeaf: true })),
  );
  return goal;
}
