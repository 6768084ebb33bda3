import { own } from "../../document/values.ts";
import { toCsv } from "../../scoring/csv.ts";
import type { Receipt } from "../../scoring/receipt.ts";
import type { StoredAttempt } from "../store/attempts.ts";

export interface Standing {
  rank: number;
  submitter: string;
  score?: number;
  value?: number;
  interval?: { low: number; high: number };
  attempts: number;
  attemptId: string;
  finishedAt: string;
}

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

/** Each submitter's best among `charged`, which are of one seed set and mode, oldest first. */
export function rankAttempts(charged: readonly Pick<StoredAttempt, "submitter" | "receipt">[]): Standing[] {
  const counts = new Map<string, number>();
  for (const { submitter } of charged) counts.set(submitter, (counts.get(submitter) ?? 0) + 1);

  const best = new Map<string, Receipt>();
  const receipts = charged.flatMap(({ receipt }): Receipt[] => (receipt ? [JSON.parse(receipt)] : []));
  for (const receipt of receipts.sort(betterFirst))
    if (!best.has(receipt.submitter)) best.set(receipt.submitter, receipt);

  let rank = 0;
  return [...best.values()].map((receipt, index, all) => {
    if (index === 0 || betterFirst(all[index - 1], receipt) !== 0) rank = index + 1;
    const interval = own(receipt.intervals, receipt.metric_name);
    return {
      rank,
      submitter: receipt.submitter,
      score: receipt.score,
      value: own(receipt.metrics, receipt.metric_name),
      interval: interval && { low: interval[0], high: interval[1] },
      attempts: counts.get(receipt.submitter) ?? 0,
      attemptId: receipt.attempt.id,
      finishedAt: receipt.time,
    };
  });
}

export function standingsCsv(standings: readonly Standing[], metric: string): string {
  return toCsv([
    ["rank", "submitter", "score", metric, "low", "high", "attempts", "attempt_id", "finished_at"],
    ...standings.map(({ rank, submitter, score, value, interval, attempts, attemptId, finishedAt }) => [
      ...[rank, submitter, score, value, interval?.low, interval?.high, attempts, attemptId, finishedAt],
    ]),
  ]);
}
