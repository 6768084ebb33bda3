import { episodeValue } from "../../env/episode-value.ts";
import type { Stage } from "../../env/stage.ts";
import type { Span } from "./span.ts";

/** Seconds by which sums of periods may miss a time through rounding. */
const ROUNDING = 1e-9;

export interface Timer {
  /** Whether a time has come. It is true once for each. */
  takeTurn(): boolean;
  /** Begins a new wait now. */
  restart(): void;
}

/** When something first happens, and the time from one to the next. */
export type Times = Partial<Record<"at" | "every", Span>>;

/** Times that are drawn follow from the seed and `name` alone. `times` may give others as variables change. */
export function createTimer(stage: Stage, name: string, times: () => Times): Timer {
  const [since, turns] = [0, 1].map(() => stage.physics.allocateMemory(1));
  const share = episodeValue(stage, `wait of ${name}`, (rng) => rng.random());
  function wait(): number {
    const { at, every = Infinity } = times();
    const span = turns[0] === 0 ? (at ?? every) : every;
    return typeof span === "number" ? span : span[0] + (span[1] - span[0]) * share.get();
  }
  const now = (): number => stage.steps[0] * stage.controlPeriod;
  function waitFrom(time: number): void {
    since[0] = time;
    turns[0]++;
    share.redraw();
  }
  return {
    takeTurn() {
      const due = since[0] + wait();
      if (now() < due - ROUNDING) return false;
      // From when it was due, or each wait would be rounded up to whole steps.
      waitFrom(due);
      return true;
    },
    restart: () => waitFrom(now()),
  };
}
