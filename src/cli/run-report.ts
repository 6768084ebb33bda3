import { counted } from "../core/counted.ts";
import { printable } from "../core/format-diagnostic.ts";
import { groupByCause } from "../runs/cause/group.ts";
import { type BenchmarkResult, hasSuccess, otherMetrics, type PracticeResult } from "../runs/practice-result.ts";
import { span } from "../scoring/intervals.ts";
import { lacksSuccess } from "../scoring/no-success.ts";
import { formatTable } from "./output.ts";

export function percent(rate: number): string {
  return `${(100 * rate).toFixed(1)}%`;
}

export function figure(value: number): string {
  return String(Number(value.toPrecision(5)));
}

function successOf({ n_success, n_episodes, success_rate, success_rate_ci }: BenchmarkResult): string[] {
  return [`${n_success}/${n_episodes}`, percent(success_rate), span(success_rate_ci, percent)];
}

function describeMembers(members: readonly BenchmarkResult[]): string {
  return formatTable([
    ["benchmark", "success", "", "95% interval", "reward", "faults"],
    ...members.map((member) => [
      printable(member.benchmark),
      ...(lacksSuccess(member) ? ["-", "", ""] : successOf(member)),
      member.avg_reward === null ? "-" : figure(member.avg_reward),
      String(member.n_faults),
    ]),
  ]);
}

function describeMetrics(result: PracticeResult): string {
  const [count, rate, interval] = successOf(result);
  const others = otherMetrics(result);
  return formatTable([
    ...(hasSuccess(result) ? [["success_rate", `${rate} (${count})`, `95% interval ${interval}`]] : []),
    [
      "avg_reward",
      result.avg_reward === null ? "-" : figure(result.avg_reward),
      result.avg_reward === null ? "unknown, since episodes faulted" : "",
    ],
    ["avg_steps", figure(result.avg_steps), ""],
    ...others.map(([name, value]) => [
      printable(name),
      figure(value),
      Object.hasOwn(result.intervals, name) ? `95% interval ${span(result.intervals[name], figure)}` : "",
    ]),
    ...Object.entries(result.safety_factors ?? {}).map(([name, factor]) => [
      "safety factor",
      figure(factor),
      `from ${printable(name)}`,
    ]),
  ]);
}

function describeFaults({ n_faults, n_episodes, faults, episodes }: PracticeResult): string {
  const causes = Object.entries(faults).map(([code, count]) => {
    const { seed, steps, fault, benchmark } = episodes.filter((episode) => episode.fault?.code === code)[0];
    return printable(
      `  ${count} ${code}, first on ${benchmark ? `${benchmark}, ` : ""}seed ${seed} at step ${steps}: ${fault?.message}`,
    );
  });
  return [`FAULTS: ${n_faults} of ${n_episodes} episodes faulted, and count at their worst.`, ...causes].join("\n");
}

const MOST_CAUSES = 10;

/** Faults have their own lines, and a benchmark without a goal has nothing to say here. */
function describeCauses({ episodes }: PracticeResult): string | false {
  const groups = groupByCause(episodes.filter(({ fault }) => !fault));
  const lines = groups.slice(0, MOST_CAUSES).map(({ benchmark, summary, episodes: own }) => {
    const where = `${benchmark ? `${benchmark}, ` : ""}${own.length > 1 ? "first on " : ""}seed ${own[0].seed}`;
    return printable(`  ${counted(own.length, "episode")} (${where}): ${summary}`);
  });
  if (groups.length > MOST_CAUSES)
    lines.push(`  And ${counted(groups.length - MOST_CAUSES, "rarer cause")}, which --csv and --json list.`);
  return groups.some(({ key }) => key !== "timeout") && ["Why episodes failed:", ...lines].join("\n");
}

export function describeRun(result: PracticeResult): string {
  const { benchmark, policy, n_episodes, episodes, benchmarks } = result;
  const distinct = new Set(episodes.map((episode) => `${episode.benchmark} ${episode.state_hash}`)).size;
  return [
    printable(
      `Practice: ${benchmark} with ${policy.name}, ${counted(n_episodes, "episode")} from seed ${episodes[0].seed}`,
    ),
    benchmarks && describeMembers(benchmarks),
    describeMetrics(result),
    describeCauses(result),
    ...result.warnings.map(({ message }) => `WARNING: ${printable(message)}`),
    result.success_rule === "any_step" && "Episodes run on after a success, which counts if it held at any step.",
    policy.privileged && "The policy is privileged: it reads the simulator, not the observation.",
    distinct < n_episodes &&
      `Only ${distinct} of the ${n_episodes} episodes ${distinct === 1 ? "is" : "are"} distinct. Repeats are one sample, so the intervals claim too much.`,
    result.n_faults > 0 && describeFaults(result),
  ]
    .filter(Boolean)
    .join("\n\n");
}
