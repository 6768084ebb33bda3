import { BenchwrightError } from "../../core/error.ts";
import { now } from "../names.ts";
import type { StoredChallenge } from "../store/challenges.ts";
import type { Caller } from "../store/tokens.ts";

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)$/i;

/** In UTC, so that times compare as text. Without a zone a time would depend on where the evaluator stands. */
export function parseTime(field: string, text: string): string | undefined {
  if (text === "") return undefined;
  const day = RFC_3339.exec(text)?.[1];
  const time = new Date(text);
  // `Date` reads the 30th of February as a day in March.
  if (day && !Number.isNaN(time.getTime()) && new Date(day).toISOString().startsWith(day)) return time.toISOString();
  const example = "a date and time with a zone, such as 2027-03-01T12:00:00Z";
  throw new BenchwrightError("bad-time", `${field} must be ${example}; got ${JSON.stringify(text)}.`);
}

function hasClosed({ closesAt }: StoredChallenge): boolean {
  return closesAt !== undefined && now() >= closesAt;
}

export function isOpen(challenge: StoredChallenge): boolean {
  return now() >= (challenge.opensAt ?? "") && !hasClosed(challenge);
}

export function checkOpen(challenge: StoredChallenge): void {
  if (isOpen(challenge)) return;
  const when = hasClosed(challenge) ? `closed at ${challenge.closesAt}` : `opens at ${challenge.opensAt}`;
  throw new BenchwrightError("challenge-not-open", `The challenge ${challenge.name} ${when}.`);
}

export function withholdsFrom(challenge: StoredChallenge, caller: Caller | undefined): boolean {
  return caller?.role !== "harness" && challenge.withholdResults && !hasClosed(challenge);
}
