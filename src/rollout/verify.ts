import { openBundle } from "../catalog/open.ts";
import { messageOf } from "../document/error.ts";
import { isRecord, own } from "../document/values.ts";
import { directionOf } from "../manifest/metrics.ts";
import { ENGINE } from "../physics/engine-version.ts";
import { type Audit, actionCheck, digestActions, digestLog } from "../scoring/audit.ts";
import { measureRun } from "../scoring/measurement.ts";
import { isSigned, type Receipt } from "../scoring/receipt.ts";
import { safetyLimits, scoreMetrics } from "../scoring/score.ts";
import { seedCommitment } from "../scoring/seeds.ts";
import { nameEpisode, resimulate } from "./verify-episodes.ts";
import { bundleOf, type OfficialFile } from "./verify-file.ts";

export interface Check {
  name: "signature" | "key" | "score" | "commitment" | "actions" | "benchmark" | "episodes" | "metrics";
  /** Where it differs from the receipt. Empty where it holds. */
  problems: string[];
}

export interface Verification {
  /** `signature-only`: all that could be checked holds, but no episode was re-simulated. */
  status: "verified" | "signature-only" | "failed";
  /** What the status does and does not show, as sentences. */
  notes: string[];
  /** Those that could be made. */
  checks: Check[];
  receipt: Receipt;
}

export interface VerifyOptions {
  /** The evaluator's public key, in hexadecimal, from a source that the caller trusts. */
  key?: string;
  /** Another copy of the receipt, such as the evaluator's. It shows where one that fails its signature was changed. */
  original?: Receipt;
  onProgress?(done: number, total: number): void;
}

const MOST_PROBLEMS = 10;

function check(name: Check["name"], ...found: (string | false)[][]): Check {
  const problems = found.flat().filter((problem) => problem !== false);
  return { name, problems: problems.slice(0, MOST_PROBLEMS) };
}

/** Each place where a stated value is not the one that was worked out. */
function differences(path: string, stated: unknown, computed: unknown, source: string): string[] {
  const [a, b] = [stated, computed].map((value) => (Array.isArray(value) ? { ...value } : value));
  if (isRecord(a) && isRecord(b)) {
    return Object.keys({ ...a, ...b }).flatMap((key) =>
      differences(`${path}.${key}`, own(a, key), own(b, key), source),
    );
  }
  const show = (value: unknown): string => JSON.stringify(value) ?? "absent";
  return stated === computed ? [] : [`${path} is ${show(stated)} in the receipt, but ${source} ${show(computed)}`];
}

function compareWith(receipt: Receipt, computed: Partial<Receipt>, source = "works out as"): string[] {
  return Object.entries(computed).flatMap(([key, value]) =>
    differences(key, receipt[key as keyof Receipt], value, source),
  );
}

async function checkSignature(receipt: Receipt, original: Receipt | undefined): Promise<Check> {
  if (await isSigned(receipt)) return check("signature");
  const changes = original && (await isSigned(original)) ? compareWith(receipt, original, "was signed as") : [];
  return check("signature", ["the receipt is not as it was signed"], changes);
}

function alterationOf(audit: Audit, logged: Audit["episodes"][number]): string | false {
  const { actions, action_checks: checks, steps } = logged;
  const episode = nameEpisode(audit, logged);
  const step = actions.findIndex((action, index) => actionCheck(action) !== checks[index]);
  const isIntact = digestActions(actions.flat()) === logged.actions_digest;
  if (step >= 0) {
    return isIntact
      ? `the check of step ${step} of ${episode} is not that of its action`
      : `the action at step ${step} of ${episode} is not the one that was played`;
  }
  if (actions.length !== steps || checks.length !== steps) {
    return `${episode} has ${steps} steps, but ${actions.length} actions and ${checks.length} checks`;
  }
  return !isIntact && `the actions of ${episode} do not have its actions_digest`;
}

function checkLog(audit: Audit): Check {
  const { receipt, episodes } = audit;
  const each = receipt.task.n_episodes;
  const altered = episodes.flatMap((logged, index) => [
    logged.scenario * each + logged.episode !== index && `${nameEpisode(audit, logged)} is out of its place`,
    alterationOf(audit, logged),
  ]);
  // An adapter's own pipeline logs no episode.
  const isShort = receipt.replayable && episodes.length !== receipt.n_episodes;
  return check("actions", altered, [
    isShort && `the bundle has ${episodes.length} of ${receipt.n_episodes} episodes`,
    digestLog(episodes) !== receipt.actions_digest && "the log of episodes does not have the receipt's actions_digest",
  ]);
}

async function checkBySimulation(audit: Audit, { onProgress }: VerifyOptions): Promise<Check[]> {
  const { receipt } = audit;
  const bundle = bundleOf(audit);
  if (!bundle) return [check("benchmark", ["the bundle has no benchmark"])];
  const benchmark = await openBundle(bundle);
  const identity = check(
    "benchmark",
    compareWith(receipt, {
      benchmark_digest: benchmark.digest,
      metric_direction: directionOf(benchmark.manifest, receipt.metric_name),
      safety_limits: safetyLimits(benchmark.manifest),
    }),
  );
  const plan = benchmark.select(receipt.task.env_config);
  const { outcomes, problems } = await resimulate(plan.scenarios, audit, onProgress);
  const expected = plan.scenarios.length * receipt.task.n_episodes;
  const episodes = check("episodes", problems, [outcomes.length !== expected && `the task has ${expected} episodes`]);
  if (outcomes.length !== expected) return [identity, episodes];
  return [identity, episodes, check("metrics", compareWith(receipt, { ...measureRun(plan, outcomes) }))];
}

function whyNotSimulated({ receipt, audit }: OfficialFile): string | undefined {
  if (!receipt.replayable) return "The benchmark is an adapter, whose episodes cannot be re-simulated here.";
  if (!audit) return "Re-simulating needs the audit bundle, which opens once the seed set is retired.";
  if (receipt.engine !== ENGINE) return `The episodes ran on ${receipt.engine}, and this release has ${ENGINE}.`;
  return undefined;
}

/** Checks all that the file allows. It simulates in the calling thread. */
export async function verifyOfficialFile(file: OfficialFile, options: VerifyOptions = {}): Promise<Verification> {
  const { receipt, audit } = file;
  const { safety_factors, score } = scoreMetrics(receipt, receipt.task, receipt.metrics);
  const checks = [
    await checkSignature(receipt, options.original),
    check("score", compareWith(receipt, { safety_factors, score })),
  ];
  const notes: string[] = [];

  if (options.key === undefined) {
    notes.push(`No key was given. Anyone can sign a receipt, so check that ${receipt.public_key} is the evaluator's.`);
  } else {
    checks.push(check("key", [options.key !== receipt.public_key && `it is signed by ${receipt.public_key}`]));
  }
  if (audit) {
    const opens = seedCommitment(audit.seed_key) === receipt.seed_commitment;
    checks.push(check("commitment", [!opens && "seed_key does not open seed_commitment"]), checkLog(audit));
  }

  const obstacle = whyNotSimulated(file);
  if (obstacle) notes.push(obstacle);
  else if (audit) {
    const unusable = (error: unknown): Check[] => [check("benchmark", [messageOf(error)])];
    checks.push(...(await checkBySimulation(audit, options).catch(unusable)));
  }

  const hasFailed = checks.some(({ problems }) => problems.length > 0);
  return { status: hasFailed ? "failed" : obstacle ? "signature-only" : "verified", notes, checks, receipt };
}
