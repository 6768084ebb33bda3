import { counted } from "../core/counted.ts";
import { own } from "../core/values.ts";
import { mean } from "../math/portable.ts";
import type { EpisodeGroup } from "../scoring/aggregate.ts";
import { countedValue, isLowerBetter, worstOf } from "../scoring/counted-value.ts";
import type { RunWarning } from "./run-warnings.ts";

function warnOfFailures({ manifest, outcomes }: EpisodeGroup, exposed: readonly string[]): RunWarning[] {
  const failed = outcomes.filter(({ failure, fault }) => failure && !fault).length;
  if (failed === 0) return [];
  return (manifest.early_end?.improves ?? exposed)
    .filter((name) => worstOf(manifest, name) === undefined)
    .map((name) => ({
      code: "missing-worst",
      message: `${name} is unknown, since ${failed} of ${counted(outcomes.length, "episode")} ended in failure and failing sooner could improve it. For an official score, give it a worst in metric_menu.`,
    }));
}

function warnOfPassedWorsts({ manifest, outcomes }: EpisodeGroup): RunWarning[] {
  const sound = outcomes.filter(({ fault }) => !fault);
  return Object.keys(manifest.metric_menu ?? {}).flatMap((name) => {
    const sign = isLowerBetter(manifest, name) ? 1 : -1;
    const values = sound.map(({ metrics }) => own(metrics, name) ?? Number.NaN);
    const passed = sound.filter((outcome, at) => sign * values[at] > sign * countedValue(manifest, name, outcome));
    if (passed.length === 0) return [];
    const message = `${passed.length} of ${counted(outcomes.length, "episode")} passed the worst of ${name}, ${worstOf(manifest, name)}, and ${passed.length === 1 ? "counts" : "count"} as only that. As measured, its mean is ${Number(mean(values).toPrecision(5))}. Give it a worst that no episode passes.`;
    return [{ code: "passed-worst", message }];
  });
}

/**
 * Where a run's `metrics` are not the means of what its episodes measured, though none of those faulted.
 * `exposed` stands for `early_end.improves`, which an adapter lacks.
 */
export function warnOfMetrics(
  groups: readonly (EpisodeGroup & { name: string })[],
  isSuite: boolean,
  exposed: readonly string[] = [],
): RunWarning[] {
  return groups.flatMap((group) =>
    [...warnOfFailures(group, exposed), ...warnOfPassedWorsts(group)].map(({ code, message }) => ({
      code,
      message: isSuite ? `${group.name}: ${message}` : message,
    })),
  );
}
