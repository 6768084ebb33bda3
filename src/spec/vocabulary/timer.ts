import { episodeValue } from "../../env/episode-value.ts";
import type { Stage } from "../../env/stage.ts";
import { drawSpan, type Span } from "./span.ts";

/** Seconds by which sums of periods may miss a time through rounding. */
const ROUNDING = 1e-9;

export interface Timer {
  /** Whether a time has come. It is true once for each. */
  takeTurn(): boolean;
  /** Begins a new wait now. */
  restart(): void;
}

/** Comes due after `first`, and then after each `every`. Times that are drawn follow from the seed and `name` alone. */
export function createTimer(stage: Stage, name: string, first: Span, every: Span | undefined): Timer {
  const [since, turns] = [0, 1].map(() => stage.physics.allocateMemory(1));
  const waits = [first, every ?? Infinity].map((span, later) =>
    episodeValue(stage, `${later ? "interval" : "first time"} of ${name}`, (rng) => drawSpan(span, rng)),
  );
  const now = (): number => stage.steps[0] * stage.controlPeriod;
  function waitFrom(time: number): void {
    since[0] = time;
    turns[0]++;
    waits[1].redraw();
  }
  return {
    takeTurn() {
      const due = since[0] + waits[Math.min(turns[0], 1)].get();
      if (now() < due - ROUNDING) return false;
      // From when it was due, or each wait would be rounded up to whole steps.
      waitFrom(due);
      return true;
    },
    restart: () => waitFrom(now()),
  };
}
