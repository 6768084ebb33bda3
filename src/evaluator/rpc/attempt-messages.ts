import { create, type JsonObject } from "@bufbuild/protobuf";
import type { Receipt } from "../../records/receipt.ts";
import { originOf } from "../../records/terms.ts";
import { type EvalResult, EvalResultSchema, EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { type Attempt, AttemptSchema, Mode, type Task, TaskSchema } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { withholdsFrom } from "../official/challenge-rules.ts";
import { hasBegun } from "../official/ledger.ts";
import type { Services } from "../services.ts";
import type { StoredAttempt } from "../store/attempts.ts";
import { type PinnedTask, totalEpisodes } from "../store/pinned-task.ts";
import type { Caller } from "../store/tokens.ts";

export const WIRE_MODES = { batch: Mode.BATCH, interactive: Mode.INTERACTIVE };

const WIRE_STATES = {
  queued: EvalState.QUEUED,
  running: EvalState.RUNNING,
  done: EvalState.DONE,
  failed: EvalState.FAILED,
  cancelled: EvalState.CANCELLED,
};

function toIntervals(intervals: Receipt["intervals"]): Record<string, { low: number; high: number }> {
  return Object.fromEntries(Object.entries(intervals).map(([name, [low, high]]) => [name, { low, high }]));
}

/** A result is read from its receipt, so the two cannot differ. */
function toResult(receiptJson: string): EvalResult {
  const receipt: Receipt = JSON.parse(receiptJson);
  return create(EvalResultSchema, {
    official: true,
    origin: originOf(receipt),
    metricName: receipt.metric_name,
    metricDirection: receipt.metric_direction,
    metrics: receipt.metrics,
    intervals: toIntervals(receipt.intervals),
    safetyFactors: receipt.safety_factors,
    score: receipt.score,
    nEpisodes: receipt.n_episodes,
    faults: receipt.faults,
    benchmarks: receipt.benchmarks?.map(({ benchmark, n_episodes, metrics, intervals }) => ({
      benchmark,
      nEpisodes: n_episodes,
      metrics,
      intervals: toIntervals(intervals),
    })),
    receiptJson,
  });
}

export function toTask({ task }: PinnedTask): Task {
  const { benchmark, env_config, n_episodes, target, baseline } = task;
  return create(TaskSchema, {
    benchmark,
    envConfig: env_config as JsonObject,
    nEpisodes: n_episodes,
    target,
    baseline,
  });
}

function describeWait({ ledger, batches }: Services, attempt: StoredAttempt): string | undefined {
  if (attempt.finishedAt) return undefined;
  const holdUp = ledger.describeUnwritten(attempt.id) ?? batches.describeHoldUp(attempt.id);
  if (holdUp || attempt.state !== "queued") return holdUp;
  return hasBegun(attempt) ? batches.describeWait(attempt.id) : "Waiting for its agent to begin.";
}

/** Whether `caller` must learn nothing of how it goes on. */
export function isSealedFrom(caller: Caller, attempt: StoredAttempt): boolean {
  return attempt.sealed && caller.role !== "harness";
}

/** An attempt as `caller` may see it. This is the only way by which a result leaves, a leaderboard aside. */
export function toAttempt(services: Services, caller: Caller, attempt: StoredAttempt): Attempt {
  const { store } = services;
  const { id, state, mode, submitter, challenge, pinned, receipt, seedSet, createdAt, finishedAt } = attempt;
  const known = {
    ...{ id, submitter, challenge, seedSet, createdAt },
    mode: mode && WIRE_MODES[mode],
    task: toTask(pinned),
    origin: originOf(pinned),
    benchmarkDigest: pinned.digest,
    policyDigest: attempt.policyDigest,
    policyName: attempt.policyName,
    unranked: attempt.unranked,
    episodesTotal: totalEpisodes(pinned),
  };
  // It reads as ended, so that whoever waits for a batch does not wait for the challenge to close.
  if (isSealedFrom(caller, attempt))
    return create(AttemptSchema, { ...known, state: EvalState.DONE, resultWithheld: true, charged: true });

  const withheld = challenge !== undefined && withholdsFrom(store.challenges.get(challenge), caller);
  const result = receipt && !withheld && caller.role !== "agent" ? toResult(receipt) : undefined;
  return create(AttemptSchema, {
    ...{ ...known, finishedAt, result },
    state: WIRE_STATES[state],
    episodesDone: state === "done" ? totalEpisodes(pinned) : store.episodes.count(id),
    reason: attempt.reason ?? describeWait(services, attempt),
    resultWithheld: withheld && state === "done",
    charged: attempt.charged,
    auditable:
      result !== undefined && hasBegun(attempt) && store.seedSets.find(attempt.seedSet)?.retiredAt !== undefined,
  });
}
