import type { Shape } from "../../../env/clause.ts";
import type { SceneVisuals } from "../../../physics/visuals/visuals.ts";
import { toneOf } from "../../preview/clause-state.ts";
import type { ClauseInfo } from "../../preview/simulation.ts";
import type { ViewState } from "../view-store.ts";
import type { Emphasis, ShownShape } from "./clause-shapes.ts";
import { PALETTE } from "./palette.ts";
import type { Highlight } from "./solids.ts";

export interface ClauseStates {
  clauses: readonly ClauseInfo[];
  shapes: readonly Shape[][];
  holds: readonly boolean[];
  /** For each clause, whether the editor's cursor is on it. */
  lit: readonly boolean[];
}

/** What is drawn over the scene. `highlights` is by body. */
export function overlays(
  states: ClauseStates,
  { layers, picked }: ViewState,
  bodies: SceneVisuals["bodies"],
): { shapes: ShownShape[]; highlights: Map<number, Highlight> } {
  const { clauses, holds, lit } = states;
  const shapes: ShownShape[] = [];
  const highlights = new Map<number, Highlight>();
  const unlit: Emphasis = lit.includes(true) ? "dim" : "plain";
  for (const [place, clause] of clauses.entries()) {
    if (!clause.isLeaf || !(layers.spec || lit[place])) continue;
    const tone = toneOf(clause, holds[place]);
    const color = PALETTE[tone];
    // Rewards and metrics mostly repeat the goal's regions, so only their distances and commands show unasked.
    const isAside = !lit[place] && (clause.role === "reward" || clause.role === "metric");
    // It is no news that something has not happened, nor that a table has done its part.
    const isNews = (body: number): boolean =>
      !clause.isNegated && (tone === "met" ? bodies[body].movable : tone === "violated" || tone === "event");
    for (const shape of states.shapes[place]) {
      if (isAside && !(clause.kind === "term" && (shape.kind === "segment" || shape.kind === "arrow"))) continue;
      if (shape.kind !== "body") shapes.push({ shape, color, emphasis: lit[place] ? "lit" : unlit });
      else if (lit[place] || (unlit === "plain" && isNews(shape.body)))
        highlights.set(shape.body, { color, style: "outline" });
    }
  }
  if (picked !== undefined) highlights.set(picked, { color: PALETTE.picked, style: "glaze" });
  return { shapes, highlights };
}
