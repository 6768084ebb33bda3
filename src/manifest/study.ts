// A study file, as far as it can be judged without opening what it names.
import type { Path, Report } from "../core/diagnostic.ts";
import { checkFormat } from "../core/format-version.ts";
import { isRecord, quote, withoutSchemaKey } from "../core/values.ts";
import { Checker } from "./checker.ts";
import { MOST_EPISODES, STUDY_BENCHMARK_KEYS, STUDY_KEYS, STUDY_POLICY_KEYS } from "./keys.ts";
import type { EnvConfig } from "./manifest.ts";

export const MOST_CELLS = 5000;
export const MOST_POLICIES = 50;

export interface WrittenBenchmark {
  /** Of the entry, and of its reference. */
  path: Path;
  referencePath: Path;
  reference: string;
  name?: string;
  envConfig: EnvConfig;
  sweep: [key: string, values: unknown[]][];
}

export interface WrittenPolicy {
  referencePath: Path;
  name: string;
  reference: string;
  config?: string;
}

/** It holds the entries that are sound, whatever the others are. */
export interface WrittenStudy {
  name?: string;
  benchmarks: WrittenBenchmark[];
  policies: WrittenPolicy[];
  n_episodes: number;
  seed: number;
  baseline?: string;
}

function checkText(check: Checker, value: unknown, path: Path, what: string): string | undefined {
  if (typeof value === "string" && value.trim() !== "") return value;
  return check.error("wrong-type", path, `Expected ${what}, not ${quote(value)}.`);
}

function checkWhole(check: Checker, value: unknown, key: string, least: number, most: number): number {
  if (typeof value === "number" && Number.isInteger(value) && value >= least && value <= most) return value;
  check.error("bad-value", [key], `${key} must be a whole number from ${least} to ${most}, not ${quote(value)}.`);
  return least;
}

function checkSweep(check: Checker, sweep: unknown, envConfig: EnvConfig, path: Path): WrittenBenchmark["sweep"] {
  if (!check.isMap(sweep, path, "sweep")) return [];
  for (const [key, values] of Object.entries(sweep)) {
    const at = [...path, key];
    if (key === "metric") check.error("bad-sweep", at, "The metric changes no episode, so it cannot be swept.");
    if (Object.hasOwn(envConfig, key))
      check.error("bad-sweep", at, `${quote(key)} is both swept and set in env_config. Remove one.`, { at: "key" });
    if (!Array.isArray(values) || values.length === 0) {
      check.error("bad-sweep", at, `Give ${quote(key)} a list of one or more values, such as [1, 2].`);
      continue;
    }
    const seen = new Set<string>();
    for (const [index, value] of values.entries()) {
      const text = JSON.stringify(value);
      if (seen.has(text)) check.error("repeated-item", [...at, index], `${quote(value)} is listed twice.`);
      seen.add(text);
    }
  }
  return Object.entries(sweep) as WrittenBenchmark["sweep"];
}

function checkBenchmark(check: Checker, written: unknown, path: Path): WrittenBenchmark[] {
  const before = check.errors;
  const entry = isRecord(written) ? written : { benchmark: written };
  const referencePath = isRecord(written) ? [...path, "benchmark"] : path;
  check.checkKeys(entry, Object.keys(STUDY_BENCHMARK_KEYS), path);
  const reference = checkText(check, entry.benchmark, referencePath, "a benchmark's name or file");
  const name = entry.name === undefined ? undefined : checkText(check, entry.name, [...path, "name"], "a name");
  const chosen = entry.env_config ?? {};
  const envConfig = check.isMap(chosen, [...path, "env_config"], "env_config") ? chosen : {};
  const sweep = checkSweep(check, entry.sweep ?? {}, envConfig, [...path, "sweep"]);
  return reference && check.errors === before ? [{ path, referencePath, reference, name, envConfig, sweep }] : [];
}

function checkPolicy(check: Checker, name: string, written: unknown, path: Path): WrittenPolicy[] {
  const before = check.errors;
  const entry = isRecord(written) ? written : { policy: written };
  const referencePath = isRecord(written) ? [...path, "policy"] : path;
  check.checkKeys(entry, Object.keys(STUDY_POLICY_KEYS), path);
  if (name.trim() === "") check.error("bad-name", path, "A policy's name cannot be blank.", { at: "key" });
  const reference = checkText(check, entry.policy, referencePath, "a policy's name, file or address");
  const config = entry.config === undefined ? undefined : checkText(check, entry.config, [...path, "config"], "a file");
  return reference && check.errors === before ? [{ referencePath, name, reference, config }] : [];
}

function checkPolicies(check: Checker, policies: unknown): WrittenPolicy[] {
  const entries = isRecord(policies) ? Object.entries(policies) : [];
  if (entries.length > 0 && entries.length <= MOST_POLICIES)
    return entries.flatMap(([name, written]) => checkPolicy(check, name, written, ["policies", name]));
  const message = `policies must be a map of 1 to ${MOST_POLICIES} names, such as { idle: zero, ours: policy.onnx }.`;
  return check.error("bad-value", ["policies"], message) ?? [];
}

function checkBenchmarks(check: Checker, benchmarks: unknown): WrittenBenchmark[] {
  if (Array.isArray(benchmarks) && benchmarks.length > 0)
    return benchmarks.flatMap((written, index) => checkBenchmark(check, written, ["benchmarks", index]));
  const message = "benchmarks must be a list of one or more, such as [lift, kitchen.yaml].";
  return check.error("bad-value", ["benchmarks"], message) ?? [];
}

function checkBaseline(check: Checker, { baseline, policies }: Record<string, unknown>): string | undefined {
  if (baseline === undefined || !isRecord(policies)) return undefined;
  if (Object.hasOwn(policies, String(baseline))) return String(baseline);
  const suggestion = check.closest(String(baseline), Object.keys(policies));
  return check.error("unknown-name", ["baseline"], `${quote(baseline)} is not a key of policies.`, { suggestion });
}

/** Gives nothing where it is too large to look at further, or no study of this format. */
export function checkStudy(value: unknown, report: Report): WrittenStudy | undefined {
  const check = new Checker(report);
  if (!check.isMap(value, [], "A study") || !checkFormat(value.format, check.add)) return undefined;
  const raw = withoutSchemaKey(value);
  check.checkKeys(raw, Object.keys(STUDY_KEYS), []);
  const has = (key: keyof typeof STUDY_KEYS): boolean =>
    raw[key] !== undefined || (check.error("missing-key", [], `A study needs ${key}. ${STUDY_KEYS[key]}`) ?? false);

  const benchmarks = has("benchmarks") ? checkBenchmarks(check, raw.benchmarks) : [];
  const policies = has("policies") ? checkPolicies(check, raw.policies) : [];
  const n_episodes = has("n_episodes") ? checkWhole(check, raw.n_episodes, "n_episodes", 1, MOST_EPISODES) : 1;
  const seed = checkWhole(check, raw.seed ?? 0, "seed", 0, Number.MAX_SAFE_INTEGER - MOST_EPISODES);
  const name = raw.name === undefined ? undefined : checkText(check, raw.name, ["name"], "a name");
  const baseline = checkBaseline(check, raw);

  const points = benchmarks.map(({ sweep }) => sweep.reduce((product, [, values]) => product * values.length, 1));
  const cells = Math.max(1, policies.length) * points.reduce((total, count) => total + count, 0);
  if (cells <= MOST_CELLS) return { name, benchmarks, policies, n_episodes, seed, baseline };
  const message = `The policies, benchmarks and sweeps make ${cells} cells, and a study has at most ${MOST_CELLS}.`;
  return check.error("too-large", ["benchmarks"], message, { at: "key" });
}
