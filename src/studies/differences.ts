import { mean } from "../math/portable.ts";
import type { RunPlan } from "../runs/episode-job.ts";
import { measures, type PracticeResult } from "../runs/practice-result.ts";
import { succeeded } from "../scoring/aggregate.ts";
import { bootstrapInterval, mcNemar, pairedRateInterval } from "../scoring/compare-paired.ts";
import { countedValue, isLowerBetter } from "../scoring/counted-value.ts";
import { episodeConfig } from "../scoring/episode-config.ts";
import { type Interval, SIGNIFICANT } from "../scoring/intervals.ts";
import { criticalZ, holm, pairedTTest, pairsNeeded } from "../scoring/many-tests.ts";
import type { CellResult, StudyPlan } from "./study.ts";

/** Of the row's metric: policy `b` less policy `a`, on the same seeds. */
export interface StudyDifference {
  row: number;
  a: string;
  b: string;
  n_pairs: number;
  difference: number;
  /** 95%, for this difference by itself. */
  ci: Interval | null;
  /** McNemar's exact test where each episode counts as 0 or 1, or else the paired t-test. */
  p_value: number;
  /** Holm's, over all the differences of the study. */
  p_adjusted: number;
  /** The better policy, where `p_adjusted` is below 0.05. */
  better: string | null;
  /** Of an open difference: the `n_episodes` that would settle it four times in five, were it as large as measured. */
  episodes_needed: number | null;
}

/** What each episode counts as, for each scenario. Nothing where the metric is not the mean of such values. */
export function countedValues(plan: RunPlan, result: PracticeResult, metric: string): number[][] | undefined {
  const each = result.episodes.length / plan.scenarios.length;
  const values = plan.scenarios.map(({ manifest }, scenario) =>
    result.episodes
      .slice(scenario * each, (scenario + 1) * each)
      .map((episode) =>
        metric === "success_rate" ? Number(succeeded(episode)) : countedValue(manifest, metric, episode),
      ),
  );
  const whole = metric === "success_rate" ? result.success_rate : result.metrics[metric];
  return Math.abs(mean(values.map(mean)) - whole) <= 1e-9 * Math.max(1, Math.abs(whole)) ? values : undefined;
}

/** The columns to compare. */
function pairsOf({ policies, baseline }: StudyPlan): [a: number, b: number][] {
  const columns = [...policies.keys()];
  const firsts = baseline === undefined ? columns : [policies.indexOf(baseline)];
  return firsts.flatMap((a) =>
    columns.filter((b) => (baseline === undefined ? b > a : b !== a)).map((b): [number, number] => [a, b]),
  );
}

function test(
  a: number[][],
  b: number[][],
): Pick<StudyDifference, "ci" | "p_value"> & { gains: number[]; isBinary: boolean } {
  const strata = a.map((values, scenario) => values.map((value, episode) => b[scenario][episode] - value));
  const gains = strata.flat();
  const isBinary = [a, b].flat(2).every((value) => value === 0 || value === 1);
  if (!isBinary) return { gains, isBinary, ci: bootstrapInterval(strata), p_value: pairedTTest(gains) };
  const [onlyA, onlyB] = [-1, 1].map((sign) => gains.filter((gain) => gain === sign).length);
  return { gains, isBinary, ci: pairedRateInterval(onlyA, onlyB, gains.length), p_value: mcNemar(onlyA, onlyB) };
}

/** A difference that cannot be worked out, or not yet, still counts in the correction of the others. */
export function differencesOf(
  plan: StudyPlan,
  results: readonly (CellResult | undefined)[],
  warn: (row: number, message: string) => void,
): { comparisons: number; differences: StudyDifference[] } {
  const pairs = pairsOf(plan);
  const comparisons = pairs.length * plan.rows.length;
  const z = criticalZ(comparisons);
  const found = plan.rows.flatMap(({ metric }, row) => {
    const sides = plan.policies.map((name, column) => {
      const index = row * plan.policies.length + column;
      const { plan: run, envConfig } = plan.cells[index].setup;
      const { result, error } = results[index] ?? {};
      if (!result || error) return undefined;
      const values = measures(result, metric) ? countedValues(run, result, metric) : undefined;
      if (!values) warn(row, `${name} is not compared, since its ${metric} is unknown or no mean over episodes.`);
      return values && { name, run, values, result, config: JSON.stringify(episodeConfig(run.name, envConfig)) };
    });
    return pairs.flatMap(([first, second]) => {
      const [a, b] = [sides[first], sides[second]];
      if (!a || !b) return [];
      if (a.config !== b.config) {
        warn(
          row,
          `${a.name} and ${b.name} are not compared, since a policy's recipe gives them different env_configs.`,
        );
        return [];
      }
      const { gains, isBinary, ...tested } = test(a.values, b.values);
      const needed = pairsNeeded(gains, z, isBinary);
      const difference = mean(gains);
      return {
        row,
        a: a.name,
        b: b.name,
        n_pairs: gains.length,
        difference,
        ...tested,
        better: difference > 0 === isLowerBetter(a.run.manifest, metric) ? a.name : b.name,
        episodes_needed: needed ? Math.max(plan.n_episodes + 1, Math.ceil(needed / a.values.length)) : null,
      };
    });
  });
  const adjusted = holm(
    found.map(({ p_value }) => p_value),
    comparisons,
  );
  const differences = found.map((each, index) => ({
    ...each,
    p_adjusted: adjusted[index],
    ...(adjusted[index] < SIGNIFICANT ? { episodes_needed: null } : { better: null }),
  }));
  return { comparisons, differences };
}
