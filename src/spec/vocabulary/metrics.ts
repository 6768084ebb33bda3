import { together } from "../../env/hooks.ts";
import type { EpisodeMetric } from "../../env/protocol-env.ts";
import type { Stage } from "../../env/stage.ts";
import type { MenuMetric } from "../../manifest/manifest.ts";
import { type Bound, type Call, EITHER_SIGN, type LiveCondition } from "./declaration.ts";
import { choice, condition, fixed, number, optional, record, term, text } from "./value-type.ts";

const AGGREGATES = ["ever", "always", "count", "final", "mean", "sum", "per_minute", "min", "max"] as const;
type Aggregate = (typeof AGGREGATES)[number];

const FIELDS = {
  desc: fixed(text("What it measures, with its unit.")),
  direction: fixed(choice(["higher", "lower"], "Which way is better.")),
  condition: optional(condition("Measures 1 at each step where it holds, otherwise 0.")),
  term: optional(term("Measures the term's value at each step.")),
  aggregate: fixed(
    optional(
      choice(
        AGGREGATES,
        "How an episode's steps make one number: by default `ever` for a condition and `sum` for a term. `ever` and `always` are 0 or 1, and `count` is how often it turns from 0 to something else. `per_minute` is the sum for each minute that the episode lasted.",
      ),
    ),
  ),
  worst: fixed(
    optional(
      number("", "What a faulted or abandoned episode counts as. No episode counts as worse. A share needs none."),
    ),
  ),
};
export type OwnMetric = Bound<typeof FIELDS>;

export const OWN_METRIC = record(FIELDS, "A metric of your own. A run reports its mean over the episodes.", [
  "condition",
  "term",
]);

function aggregateOf({ aggregate, condition }: { aggregate?: unknown; condition?: unknown }): Aggregate {
  return (aggregate as Aggregate | undefined) ?? (condition === undefined ? "sum" : "ever");
}

/** Its entry in the manifest, from the metric as it is written. */
export function menuEntryOf(written: Record<string, unknown>): Partial<MenuMetric> {
  const { desc, direction, worst } = written as Partial<OwnMetric>;
  const aggregate = aggregateOf(written);
  const isShare =
    ["ever", "always"].includes(aggregate) ||
    (written.condition !== undefined && !["sum", "count", "per_minute"].includes(aggregate));
  const implied = isShare ? Number(direction === "lower") : undefined;
  return {
    desc,
    direction,
    ...((worst ?? implied) === undefined ? {} : { worst: worst ?? implied }),
    // Where lower is better, every target is above 0 anyway.
    ...(isShare && direction === "higher" && { best: 1 }),
  };
}

/** The signs of the changes that further steps can make to it. */
export function driftOf(metric: OwnMetric): readonly number[] {
  const sum = metric.term ? (metric.term.signs ?? EITHER_SIGN) : [1];
  const drifts = {
    ever: [1],
    count: [1],
    max: [1],
    always: [-1],
    min: [-1],
    final: EITHER_SIGN,
    mean: EITHER_SIGN,
    per_minute: EITHER_SIGN,
    sum,
  };
  return drifts[aggregateOf(metric)];
}

/** Gives the total so far from the total before, this step's value and the last step's. */
const FOLDS: Record<Aggregate, (total: number, value: number, previous: number) => number> = {
  ever: (total, value) => Number(total !== 0 || value !== 0),
  always: (total, value) => Number(total !== 0 && value !== 0),
  count: (total, value, previous) => total + Number(value !== 0 && previous === 0),
  final: (_, value) => value,
  mean: (total, value) => total + value,
  sum: (total, value) => total + value,
  per_minute: (total, value) => total + value,
  min: (total, value) => Math.min(total, value),
  max: (total, value) => Math.max(total, value),
};
const SEEDS: Partial<Record<Aggregate, number>> = { always: 1, min: Infinity, max: -Infinity };

export function buildOwnMetric(name: string, metric: OwnMetric, stage: Stage): EpisodeMetric {
  const tested = metric.condition?.build(stage);
  const valued = metric.term?.build(stage);
  const source = together([tested ?? {}, valued ?? {}]);
  const aggregate = aggregateOf(metric);
  const [total, previous, steps] = [0, 1, 2].map(() => stage.physics.allocateMemory(1));
  const perStep = { mean: 1, per_minute: stage.controlPeriod / 60 }[aggregate as string];
  return {
    name,
    start() {
      source.start();
      total[0] = SEEDS[aggregate] ?? 0;
    },
    advance() {
      source.advance();
      const value = valued?.value() ?? Number(tested?.holds());
      total[0] = FOLDS[aggregate](total[0], value, previous[0]);
      previous[0] = value;
      steps[0]++;
    },
    value: () => (steps[0] === 0 ? 0 : total[0] / (perStep === undefined ? 1 : steps[0] * perStep)),
  };
}

/** 1 for an episode in which the condition ever held, even between two control steps. */
export function buildCollisionRate(collision: Call<LiveCondition>, stage: Stage): EpisodeMetric {
  const collides = collision.build(stage);
  const hasCollided = stage.physics.allocateMemory(1);
  function watch(): void {
    if (hasCollided[0] === 0 && collides.holds()) hasCollided[0] = 1;
  }
  return {
    name: "collision_rate",
    start: () => collides.start?.(),
    advance() {
      watch();
      collides.advance?.();
      watch();
    },
    afterSubstep: watch,
    value: () => hasCollided[0],
  };
}
