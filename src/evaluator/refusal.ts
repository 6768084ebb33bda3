import { Code, ConnectError } from "@connectrpc/connect";
import { BenchwrightError } from "../document/error.ts";
import { ERROR_CODE_HEADER } from "../wire/client.ts";

/** gRPC clients refuse trailers over 8 KiB, and escaping can make one character nine bytes. */
const LONGEST_ESCAPED_MESSAGE = 6000;

/** Any other code of a `BenchwrightError` describes bad input. */
const CODES: [Code, string[]][] = [
  [Code.Unauthenticated, ["unauthenticated"]],
  [Code.PermissionDenied, ["not-allowed"]],
  [Code.NotFound, ["not-found", "unknown-benchmark"]],
  [Code.AlreadyExists, ["name-taken"]],
  [
    Code.ResourceExhausted,
    ["rate-limit", "env-limit", "attempt-limit", "size-limit", "storage-limit", "failure-limit", "quota-spent"],
  ],
  [
    Code.FailedPrecondition,
    [
      "no-session",
      "no-episode",
      "env-used",
      "attempt-over",
      "not-official",
      "stale-sequence",
      "unsupported-mode",
      "challenge-not-open",
      "results-withheld",
      "audit-sealed",
      "benchmark-changed",
      "no-submissions-volume",
    ],
  ],
  [Code.DeadlineExceeded, ["time-limit"]],
  [Code.Aborted, ["session-interrupted", "simulator-stopped"]],
  [Code.Unavailable, ["shutting-down"]],
  [Code.Internal, ["internal", "engine", "adapter-error"]],
];

function shorten(message: string): string {
  let kept = message.slice(0, LONGEST_ESCAPED_MESSAGE);
  const wellFormed = (text: string): string => Buffer.from(text).toString();
  while (encodeURIComponent(wellFormed(kept)).length > LONGEST_ESCAPED_MESSAGE) kept = kept.slice(0, -100);
  return wellFormed(kept) + (kept.length < message.length ? "…" : "");
}

/** What a caller is told. An unforeseen error says nothing of itself, since its text could hold anything. */
export function toConnectError(error: unknown): ConnectError {
  if (error instanceof ConnectError) return error;
  const { code, message } =
    error instanceof BenchwrightError ? error : { code: "internal", message: "The evaluator failed; see its log." };
  const status = CODES.find(([, codes]) => codes.includes(code))?.[0] ?? Code.InvalidArgument;
  return new ConnectError(shorten(message), status, { [ERROR_CODE_HEADER]: code });
}
