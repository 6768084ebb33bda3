import type { MessageInitShape } from "@bufbuild/protobuf";
import { own } from "../../core/values.ts";
import type { Receipt } from "../../records/receipt.ts";
import { originOf } from "../../records/terms.ts";
import { toCsv } from "../../scoring/csv.ts";
import type { LeaderboardEntrySchema } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import type { EvalMode } from "../hosting/hosted.ts";
import type { StoredAttempt } from "../store/attempts.ts";
import type { StoredChallenge } from "../store/challenges.ts";
import { totalEpisodes } from "../store/pinned-task.ts";

type Standing = MessageInitShape<typeof LeaderboardEntrySchema>;

/** Greater is better: the score, then the metric. A result that lacks one stands below all that have it. */
function merit({ score, metrics, metric_name, metric_direction }: Receipt): number[] {
  const value = own(metrics, metric_name);
  const sign = metric_direction === "higher" ? 1 : -1;
  return [score ?? -Infinity, value === undefined ? -Infinity : sign * value];
}

function betterFirst(a: Receipt, b: Receipt): number {
  const [ofA, ofB] = [merit(a), merit(b)];
  const place = ofA.findIndex((value, index) => value !== ofB[index]);
  return place < 0 ? 0 : Math.sign(ofB[place] - ofA[place]);
}

type Charged = Pick<StoredAttempt, "submitter" | "receipt" | "unranked">;

function receiptsOf(attempts: readonly Charged[]): Receipt[] {
  return attempts.flatMap(({ receipt }): Receipt[] => (receipt ? [JSON.parse(receipt)] : [])).sort(betterFirst);
}

function firstOfEach(receipts: Receipt[], keyOf: (receipt: Receipt) => string): Receipt[] {
  const first = new Map<string, Receipt>();
  for (const receipt of receipts) if (!first.has(keyOf(receipt))) first.set(keyOf(receipt), receipt);
  return [...first.values()];
}

function toStanding(receipt: Receipt, rank: number, attempts: number): Standing {
  const interval = own(receipt.intervals, receipt.metric_name);
  return {
    rank,
    submitter: receipt.submitter,
    score: receipt.score,
    value: own(receipt.metrics, receipt.metric_name),
    interval: interval && { low: interval[0], high: interval[1] },
    attempts,
    attemptId: receipt.attempt.id,
    finishedAt: receipt.time,
    policyDigest: receipt.policy_digest,
  };
}

/** Each submitter's best among `charged`, which are of one seed set and mode, oldest first. */
export function rankAttempts(charged: readonly Charged[]): Standing[] {
  const counts = new Map<string, number>();
  for (const { submitter } of charged) counts.set(submitter, (counts.get(submitter) ?? 0) + 1);

  const best = firstOfEach(receiptsOf(charged.filter(({ unranked }) => !unranked)), ({ submitter }) => submitter);
  let rank = 0;
  return best.map((receipt, index) => {
    if (index === 0 || betterFirst(best[index - 1], receipt) !== 0) rank = index + 1;
    return toStanding(receipt, rank, counts.get(receipt.submitter) ?? 0);
  });
}

/** The reference policy's results among `charged`, once for each way in which it played. */
export function listBaselines(charged: readonly Charged[]): Standing[] {
  const receipts = receiptsOf(charged.filter(({ unranked }) => unranked));
  return firstOfEach(receipts, ({ actions_digest }) => actions_digest).map((receipt) => toStanding(receipt, 0, 1));
}

/** Each row repeats the terms, so that it keeps its meaning when it is pasted elsewhere. */
export function leaderboardCsv(
  { name, pinned }: StoredChallenge,
  mode: EvalMode,
  standings: readonly Standing[],
): string {
  const terms = {
    challenge: name,
    mode,
    benchmark: pinned.task.benchmark,
    origin: originOf(pinned),
    benchmark_digest: pinned.digest,
    env_config: JSON.stringify(pinned.task.env_config),
    target: pinned.task.target,
    n_episodes: totalEpisodes(pinned),
  };
  const metric = pinned.rule.metric_name;
  const figures = ["rank", "submitter", "score", metric, "low", "high", "attempts", "attempt_id", "finished_at"];
  return toCsv([
    [...figures, "entry", "policy_digest", ...Object.keys(terms)],
    ...standings.map(({ rank, submitter, score, value, interval, attempts, attemptId, finishedAt, policyDigest }) => [
      ...[rank || undefined, submitter, score, value, interval?.low, interval?.high, attempts, attemptId, finishedAt],
      ...[rank ? "ranked" : "baseline", policyDigest, ...Object.values(terms)],
    ]),
  ]);
}
