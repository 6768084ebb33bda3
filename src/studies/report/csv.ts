// Tidy tables: a row for each cell, and a row for each episode. Both start with the columns that name the cell.
import { own } from "../../core/values.ts";
import { isScalar } from "../../manifest/field-values.ts";
import { RATES_OF_SUCCESS } from "../../manifest/metrics.ts";
import { causeOf } from "../../runs/cause/group.ts";
import { hasSuccess, measures, type PracticeEpisode } from "../../runs/practice-result.ts";
import { type CsvCell, toCsv } from "../../scoring/csv.ts";
import { lacksSuccess } from "../../scoring/no-success.ts";
import type { CellResult, StudyCell, StudyPlan } from "../study.ts";

const FIGURES = [
  "n_episodes",
  "n_success",
  "success_rate",
  "success_rate_low",
  "success_rate_high",
  "avg_reward",
  "avg_steps",
  "n_faults",
];
const FACTS = ["digest", "revision", "policy_digest"];
const OUTCOMES = ["episode", "seed", "steps", "success", "failure", "cumulative_reward", "state_hash"] as const;

function distinct(names: string[]): string[] {
  return [...new Set(names)];
}

/** Each field that the file sets or sweeps has a column of its own, to plot against. */
function cellColumns({ rows, policies }: StudyPlan): { head: string[]; of(cell: StudyCell): CsvCell[] } {
  const fields = distinct(rows.flatMap(({ fixed, swept }) => Object.keys({ ...fixed, ...swept }))).filter(
    (field) => field !== "metric",
  );
  return {
    head: ["policy", "benchmark", "env_config", ...fields.map((field) => `env_config.${field}`)],
    of: ({ row, column, setup: { envConfig } }) => [
      policies[column],
      rows[row].benchmark,
      JSON.stringify(envConfig),
      // A resolved robot file has lost its folder.
      ...fields
        .map((field) => own({ ...envConfig, ...rows[row].fixed, ...rows[row].swept }, field))
        .map((value) => (isScalar(value) ? value : JSON.stringify(value))),
    ],
  };
}

export function summaryCsv(plan: StudyPlan, results: readonly CellResult[]): string {
  const columns = cellColumns(plan);
  const scored = results.map(({ result, error }) => (error ? undefined : result));
  const [metrics, rates] = (["metrics", "intervals"] as const).map((key) =>
    distinct(scored.flatMap((result) => Object.keys(result?.[key] ?? {}))).filter((name) => name !== "success_rate"),
  );
  const reserved = [...columns.head, ...FIGURES, ...FACTS, "error"];
  const ends = rates.flatMap((name) => [`${name}_low`, `${name}_high`]);
  const titles = metrics.map((name) => ([...reserved, ...ends].includes(name) ? `metrics.${name}` : name));
  const head = [...columns.head, ...FIGURES, ...titles, ...ends, ...FACTS, "error"];
  const lines = plan.cells.map((cell, index): CsvCell[] => {
    const result = scored[index];
    const lead = columns.of(cell);
    if (!result) return [...lead, ...head.slice(lead.length, -1).map(() => null), results[index].error?.message];
    const success = [result.n_success, result.success_rate, ...result.success_rate_ci];
    return [
      ...lead,
      result.n_episodes,
      ...success.map((figure) => (hasSuccess(result) ? figure : null)),
      ...[result.avg_reward, result.avg_steps, result.n_faults],
      ...metrics.map((name) => (measures(result, name) ? own(result.metrics, name) : null)),
      ...rates.flatMap((name) => own(result.intervals, name) ?? [null, null]),
      ...[result.digest, result.revision, result.policy.digest, null],
    ];
  });
  return toCsv([head, ...lines]);
}

export function episodesCsv(plan: StudyPlan, results: readonly CellResult[]): string {
  const columns = cellColumns(plan);
  const metrics = distinct(
    results.flatMap(({ result }) =>
      distinct(result?.episodes.flatMap((episode) => Object.keys(episode.metrics)) ?? []),
    ),
  );
  const head = [...columns.head, "member", ...OUTCOMES, "cause", "fault", "fault_message"];
  const blocks = results.map(({ result }, index) => {
    if (!result) return "";
    const lead = columns.of(plan.cells[index]);
    const aimless = result.benchmarks?.filter(lacksSuccess).map(({ benchmark }) => benchmark);
    const isWholeJudged = hasSuccess(result);
    const isJudged = ({ benchmark = "" }: PracticeEpisode): boolean =>
      isWholeJudged || aimless?.includes(benchmark) === false;
    return toCsv(
      result.episodes.map((episode) => [
        ...lead,
        episode.benchmark,
        ...OUTCOMES.map((key) => (key === "success" && !isJudged(episode) ? null : episode[key])),
        episode.fault || (isJudged(episode) && !episode.success) ? causeOf(episode).summary : null,
        episode.fault?.code,
        episode.fault?.message,
        // What a faulted episode measured is not what it counts as.
        ...metrics.map((name) =>
          episode.fault || (!isJudged(episode) && RATES_OF_SUCCESS.includes(name)) ? null : own(episode.metrics, name),
        ),
      ]),
    );
  });
  return toCsv([[...head, ...metrics.map((name) => `metrics.${name}`)]]) + blocks.join("");
}
