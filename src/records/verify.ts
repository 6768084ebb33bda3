import { openBundle } from "../catalog/open.ts";
import { bundleDigest, isOutsideDigest } from "../catalog/spec-digest.ts";
import { messageOf } from "../core/error.ts";
import { isRecord, own } from "../core/values.ts";
import { type Benchmark, LATEST_REVISION } from "../env/benchmark.ts";
import { runDigest } from "../env/renderer-facts.ts";
import { directionOf } from "../manifest/metrics.ts";
import { ENGINE } from "../physics/engine/engine-version.ts";
import { safetyLimits, scoreMetrics } from "../scoring/score.ts";
import { seedCommitment } from "../scoring/seeds.ts";
import { type Audit, actionCheck, digestActions, digestLog } from "./audit.ts";
import { measureRun } from "./measurement.ts";
import { isSigned, type Receipt } from "./receipt.ts";
import { nameEpisode, resimulateAudit } from "./verify-episodes.ts";
import { bundleOf, type OfficialFile } from "./verify-file.ts";

export interface Check {
  name: "signature" | "key" | "score" | "commitment" | "actions" | "benchmark" | "episodes" | "metrics";
  /** Where it differs from the receipt. Empty where it holds. */
  problems: string[];
}

export interface Verification {
  /**
   * `signature-only`: all that could be checked holds, but re-simulation did not confirm the result. The notes say why.
   * `consistent`: it would be one of those two, but no key was given, and anyone can sign a receipt.
   */
  status: "verified" | "signature-only" | "consistent" | "failed";
  /** Whether every check holds and re-simulation gave the result. */
  resimulated: boolean;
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
/** What the first release did not report. A receipt may lack these, and where it has them they are checked. */
const LATER_FIGURES = /(^|\.)(success_rule|metrics\.reward_until_success)$/;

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
  if (stated === undefined && LATER_FIGURES.test(path)) return [];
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

async function checkBySimulation(benchmark: Benchmark, audit: Audit, options: VerifyOptions): Promise<Check[]> {
  const { receipt } = audit;
  const plan = benchmark.select(receipt.task.env_config);
  const { outcomes, problems } = await resimulateAudit(plan.scenarios, audit, options.onProgress);
  const expected = plan.scenarios.length * receipt.task.n_episodes;
  const episodes = check("episodes", problems, [outcomes.length !== expected && `the task has ${expected} episodes`]);
  if (outcomes.length !== expected) return [episodes];
  const metric_direction = directionOf(benchmark.manifest, receipt.metric_name);
  const rule = { metric_direction, safety_limits: safetyLimits(benchmark.manifest) };
  return [episodes, check("metrics", compareWith(receipt, { ...rule, ...measureRun(plan, outcomes) }))];
}

/** Says how this release's rules differ from those that made the receipt, if they are known to. */
function otherRules({ revision = 1, engine }: Receipt, benchmark?: Benchmark): string | undefined {
  if (benchmark ? revision !== benchmark.revision : revision > LATEST_REVISION) {
    const ours = benchmark?.revision ?? `none past ${LATEST_REVISION}`;
    return `It was scored under revision ${revision} of the benchmark's rules, and this release has ${ours}.`;
  }
  return benchmark && engine !== ENGINE ? `The episodes ran on ${engine}, and this release has ${ENGINE}.` : undefined;
}

/** Checks all that the file allows. It simulates in the calling thread. */
export async function verifyOfficialFile(file: OfficialFile, options: VerifyOptions = {}): Promise<Verification> {
  const { receipt, audit } = file;
  const checks = [await checkSignature(receipt, options.original)];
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

  const obstacles: string[] = [];
  const bundle = audit && bundleOf(audit);
  const scripts = [...(bundle?.files.keys() ?? [])].filter(isOutsideDigest);
  if (scripts.length > 0)
    notes.push(
      `No check covers the bundle's reference script, which bears on no episode and may have been changed: ${scripts.join(", ")}.`,
    );
  let benchmark: Benchmark | undefined;
  if (!receipt.replayable) obstacles.push("The benchmark is an adapter, whose episodes cannot be re-simulated here.");
  else if (!audit) obstacles.push("Re-simulating needs the audit bundle, which opens once the seed set is retired.");
  else if (!bundle) checks.push(check("benchmark", ["the bundle has no benchmark"]));
  else {
    try {
      benchmark = await openBundle(bundle);
    } catch (error) {
      obstacles.push(`This release cannot open the benchmark: ${messageOf(error)}`);
    }
    // A later release may read other files of the same bundle, or none.
    // Re-simulating draws nothing, so the textures of this machine's packs need not be those that the receipt names.
    const asSeen = (digest?: string): string | undefined => digest && runDigest(digest, receipt.renderer);
    const opened = asSeen(benchmark?.digest);
    const benchmark_digest = opened === receipt.benchmark_digest ? opened : (asSeen(bundleDigest(bundle)) ?? opened);
    if (benchmark_digest) checks.push(check("benchmark", compareWith(receipt, { benchmark_digest })));
  }

  // An honest file can fail these under other rules than its own, and no other check.
  const { safety_factors, score } = scoreMetrics(receipt, receipt.task, receipt.metrics);
  const reworked = [check("score", compareWith(receipt, { safety_factors, score }))];
  if (audit && benchmark) {
    const unplayable = (error: unknown): Check[] => [check("episodes", [messageOf(error)])];
    reworked.push(...(await checkBySimulation(benchmark, audit, options).catch(unplayable)));
  }
  const [difference] = reworked.flatMap(({ problems }) => problems);
  const cause = difference && otherRules(receipt, benchmark);
  if (cause) obstacles.push(`${cause} Here ${difference}. Only the release that scored it can check more.`);
  else checks.push(...reworked);

  const hasFailed = checks.some(({ problems }) => problems.length > 0);
  const resimulated = !hasFailed && obstacles.length === 0;
  const withKey = resimulated ? "verified" : "signature-only";
  const status = hasFailed ? "failed" : options.key === undefined ? "consistent" : withKey;
  return { status, resimulated, notes: [...notes, ...obstacles], checks, receipt };
}
