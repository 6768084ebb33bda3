// Opens what a study file names, and checks each point of its sweeps.
import { type Finding, hasErrors, type Path, type Report } from "../core/diagnostic.ts";
import type { BenchwrightError } from "../core/error.ts";
import { quote } from "../core/values.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { resolveFrom } from "../files/file-source.ts";
import { Checker } from "../manifest/checker.ts";
import { MOST_EPISODES } from "../manifest/keys.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { checkStudy, type WrittenBenchmark, type WrittenPolicy, type WrittenStudy } from "../manifest/study.ts";
import type { PolicyChoice } from "../policy/policy-choice.ts";
import { readPolicy } from "../policy/read-policy.ts";
import { findingOf } from "../spec/validate/check-worlds.ts";
import { parseAdapterReference } from "./adapter-reference.ts";
import { type AuthoredFile, noSuchFile } from "./authored-file.ts";
import { idleKeys, resolveConfig } from "./env-config.ts";
import { openBenchmark } from "./open.ts";
import { withChosenRobot } from "./with-robot.ts";

export interface StudyOptions {
  /** Opens `FILE:CLASS` or `gymnasium:ID`, which runs its code. Without it, an adapter gets no rows. */
  openAdapter?(reference: string): Promise<Benchmark>;
}

/** A benchmark at one point of its sweep. */
export interface OpenedRow {
  name: string;
  benchmark: Benchmark;
  /** Its place in the file's list. */
  entry: number;
  /** What the file sets for every point. */
  fixed: EnvConfig;
  swept: EnvConfig;
  /** One for each of the study's. */
  policies: PolicyChoice[];
}

export interface OpenedStudy extends Pick<WrittenStudy, "n_episodes" | "seed" | "baseline"> {
  name: string;
  policies: string[];
  rows: OpenedRow[];
}

async function open(
  { path, files }: AuthoredFile,
  reference: string,
  options: StudyOptions,
): Promise<Benchmark | undefined> {
  const adapter = parseAdapterReference(reference);
  if (!adapter) return openBenchmark(reference, files);
  if (adapter.file && !(await files.read(adapter.file))) throw noSuchFile(adapter.file);
  return options.openAdapter?.(adapter.file ? `${resolveFrom(path, adapter.file)}:${adapter.className}` : reference);
}

/** The last key varies fastest. */
function pointsOf(sweep: WrittenBenchmark["sweep"]): EnvConfig[] {
  return sweep.reduce<EnvConfig[]>(
    (points, [key, values]) => points.flatMap((point) => values.map((value) => ({ ...point, [key]: value }))),
    [{}],
  );
}

/** `benchmarkFor` gives the benchmark with a point's robot. A fault stands on the value that brings it. */
async function checkPoint(
  benchmarkFor: (robot: unknown) => Promise<Benchmark>,
  written: WrittenBenchmark,
  swept: EnvConfig,
  report: Report,
): Promise<{ benchmark: Benchmark; envConfig: EnvConfig } | undefined> {
  function placeOf({ path: [key, ...rest], at }: Pick<Finding, "path" | "at">): Path {
    const values = written.sweep.find(([name]) => name === key)?.[1];
    if (values) return [...written.path, "sweep", key, ...(at === "key" ? [] : [values.indexOf(swept[key]), ...rest])];
    return Object.hasOwn(written.envConfig, key)
      ? [...written.path, "env_config", key, ...rest]
      : written.referencePath;
  }
  const chosen = { ...written.envConfig, ...swept };
  const benchmark = await benchmarkFor(chosen.robot).catch((error) =>
    report(findingOf(error, placeOf({ path: ["robot"] }))),
  );
  if (!benchmark) return undefined;
  try {
    const envConfig = resolveConfig(benchmark, { envConfig: chosen });
    // A sweep of nothing would give a flat curve, which reads as a robust policy.
    for (const [key, message] of idleKeys(benchmark, envConfig))
      report({ severity: "error", code: "no-effect", path: placeOf({ path: [key], at: "key" }), at: "key", message });
    benchmark.select(envConfig);
    return { benchmark, envConfig };
  } catch (error) {
    const finding = findingOf(error, []);
    const listed = (error as BenchwrightError).details.diagnostics as Finding[] | undefined;
    for (const each of listed ?? [{ ...finding, path: finding.code === "unsupported-robot" ? ["robot"] : [] }])
      report({ ...each, path: placeOf(each) });
    return undefined;
  }
}

/** Reads each policy once, however many rows it has. */
function policyReader({
  path,
  files,
}: AuthoredFile): (written: WrittenPolicy, benchmark: string) => Promise<PolicyChoice> {
  const known = new Map<string, Promise<PolicyChoice>>();
  return ({ reference, config }, benchmark) => {
    const filled = [reference, config].map((text) => text?.replaceAll("$benchmark", () => benchmark));
    const key = JSON.stringify(filled);
    const choice =
      known.get(key) ??
      readPolicy(filled[0] as string, files, filled[1]).then((read) =>
        "file" in read ? { ...read, file: resolveFrom(path, read.file) } : read,
      );
    known.set(key, choice);
    return choice;
  };
}

/** The points of a sweep share most of their faults. */
function withoutRepeats(report: Report): Report {
  const seen = new Set<string>();
  return (finding) => {
    const key = JSON.stringify([finding.path, finding.message]);
    if (!seen.has(key)) report(finding);
    seen.add(key);
  };
}

/** Gives nothing on an error. */
export async function checkStudyFile(
  file: AuthoredFile,
  report: Report,
  options: StudyOptions = {},
): Promise<OpenedStudy | undefined> {
  const check = new Checker(withoutRepeats(report));
  const study = checkStudy(file.document.value, check.add);
  if (!study) return undefined;
  const refuse =
    (path: Path) =>
    (error: unknown): undefined =>
      void check.add({ ...findingOf(error, path), path });
  const read = policyReader(file);
  const opened = new Map<string, Benchmark | undefined>();
  const named = new Map<string, Benchmark>();
  const rows: OpenedRow[] = [];
  const labels = new Set<string>();
  let episodes = 0;

  for (const [entry, written] of study.benchmarks.entries()) {
    const { reference, referencePath } = written;
    if (!opened.has(reference))
      opened.set(reference, await open(file, reference, options).catch(refuse(referencePath)));
    const benchmark = opened.get(reference);
    const name = written.name ?? benchmark?.summary.name ?? parseAdapterReference(reference)?.className;
    const policies: PolicyChoice[] = [];
    for (const [column, policy] of study.policies.entries()) {
      if (name === undefined && `${policy.reference} ${policy.config}`.includes("$benchmark")) continue;
      const choice = await read(policy, name ?? "").catch(refuse(policy.referencePath));
      if (choice) policies[column] = choice;
    }
    if (!benchmark || name === undefined) continue;
    if ((named.get(name) ?? benchmark) !== benchmark)
      check.error("name-taken", written.path, `Another benchmark here is called ${quote(name)}. Give one a name.`);
    named.set(name, benchmark);
    const withRobots = new Map<unknown, Promise<Benchmark>>();
    const benchmarkFor = (robot: unknown): Promise<Benchmark> => {
      const found = withRobots.get(robot) ?? withChosenRobot(benchmark, file.files, { envConfig: { robot } });
      withRobots.set(robot, found);
      return found;
    };

    for (const swept of pointsOf(written.sweep)) {
      const point = await checkPoint(benchmarkFor, written, swept, check.add);
      if (!point) continue;
      // Robot files in two folders may have one name.
      const label = JSON.stringify([name, point.envConfig, point.benchmark !== benchmark && point.benchmark.digest]);
      if (labels.has(label))
        check.error("repeated-item", written.path, `${quote(name)} is already listed with this env_config.`);
      labels.add(label);
      const { scenarios } = point.benchmark.select(point.envConfig);
      const lacking = scenarios.find(({ referencePolicy }) => !referencePolicy);
      for (const policy of study.policies.filter((_, column) => lacking && policies[column]?.kind === "reference"))
        check.error("no-reference-policy", policy.referencePath, `${lacking?.name} declares no reference policy.`);
      episodes += scenarios.length * study.policies.length * study.n_episodes;
      rows.push({ name, benchmark: point.benchmark, entry, fixed: written.envConfig, swept, policies });
    }
  }
  if (episodes > MOST_EPISODES)
    check.error(
      "too-large",
      ["n_episodes"],
      `That makes ${episodes} episodes, and a study has at most ${MOST_EPISODES}.`,
    );
  if (check.errors > 0 || hasErrors(file.document.diagnostics)) return undefined;
  const { n_episodes, seed, baseline } = study;
  return { name: file.name, n_episodes, seed, baseline, policies: study.policies.map(({ name }) => name), rows };
}
