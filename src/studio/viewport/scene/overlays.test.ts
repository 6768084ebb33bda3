import { expect, test } from "vitest";
import { useView } from "../view-store.ts";
import { overlays } from "./overlays.ts";
import { PALETTE } from "./palette.ts";

function highlightOf({ role = "success", isNegated = false, holds, lit = false, movable = true }) {
  const clauses = [{ role, isNegated, kind: "condition", isLeaf: true }];
  const states = { clauses, shapes: [[{ kind: "body", body: 1 }]], holds: [holds], lit: [lit] };
  return overlays(states, useView.getState(), [{}, { movable }]).highlights.get(1);
}

test("a `not` leaves its bodies alone, unless the cursor is on it", () => {
  expect(highlightOf({ isNegated: true, holds: false })).toBeUndefined();
  expect(highlightOf({ role: "failure", isNegated: true, holds: false })).toBeUndefined();
  expect(highlightOf({ isNegated: true, holds: false, lit: true })).toEqual({ color: PALETTE.met, style: "outline" });
});

test("a clause that is met or triggered outlines its bodies, which keep their colours", () => {
  expect(highlightOf({ holds: true })).toEqual({ color: PALETTE.met, style: "outline" });
  expect(highlightOf({ holds: true, movable: false })).toBeUndefined();
  expect(highlightOf({ role: "failure", holds: true })).toEqual({ color: PALETTE.violated, style: "outline" });
});
