import { create, type JsonObject } from "@bufbuild/protobuf";
import type { Receipt } from "../../scoring/receipt.ts";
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

function describeWait({ batches }: Services, attempt: StoredAttempt): string | undefined {
  const holdUp = attempt.finishedAt ? undefined : batches.describeHoldUp(attempt.id);
  if (holdUp || attempt.state !== "queued") return holdUp;
  return hasBegun(attempt) ? batches.describeWait(attempt.id) : "Waiting for its agent to begin.";
}

/** An attempt as `caller` may see it. This is the only way by which a result leaves, a leaderboard aside. */
export function toAttempt(services: Services, caller: Caller, attempt: StoredAttempt): Attempt {
  const { store } = services;
  const { id, state, mode, submitter, challenge, pinned, receipt, seedSet, createdAt, finishedAt } = attempt;
  const withheld = challenge !== undefined && withholdsFrom(store.challenges.get(challenge), caller);
  const result = receipt && !withheld && caller.role !== "agent" ? toResult(receipt) : undefined;
  return create(AttemptSchema, {
    ...{ id, submitter, challenge, seedSet, createdAt, finishedAt, result },
    state: WIRE_STATES[state],
    mode: mode && WIRE_MODES[mode],
    task: toTask(pinned),
    benchmarkDigest: pinned.digest,
    episodesDone: state === "done" ? totalEpisodes(pinned) : store.episodes.count(id),
    episodesTotal: totalEpisodes(pinned),
    reason: attempt.reason ?? describeWait(services, attempt),
    resultWithheld: withheld && state === "done",
    charged: attempt.number !== undefined,
    auditable:
      result !== undefined && hasBegun(attempt) && store.seedSets.find(attempt.seedSet)?.retiredAt !== undefined,
  });
}
