/** Every code of a `BenchwrightError`, under the gRPC status with which an evaluator reports it. */
// biome-ignore format: A line for each code would hide the groups.
const CODES = {
  InvalidArgument: [
    "abandoned", "all-episodes-faulted", "arena-overflow", "bad-action", "bad-adapter", "bad-address",
    "bad-arguments", "bad-challenge", "bad-controller", "bad-data-folder", "bad-env-config", "bad-key", "bad-length",
    "bad-link", "bad-manifest", "bad-mesh", "bad-method", "bad-mount", "bad-name", "bad-options", "bad-pack",
    "bad-page-token", "bad-path", "bad-policy", "bad-policy-config", "bad-proposal",
    "bad-queue", "bad-receipt", "bad-recording",
    "bad-request-id", "bad-result", "bad-reward", "bad-robot-file", "bad-role", "bad-seed", "bad-state", "bad-task", "bad-tensor",
    "bad-time", "bad-tls", "bad-value", "bad-xml", "bad-zip", "compile-error", "diverged", "empty", "empty-call",
    "episode-limit", "invalid", "invalid-benchmark", "missing-benchmark", "missing-file", "missing-folder",
    "newer-format", "no-benchmark", "no-episodes", "no-reference-policy", "no-robot", "no-start", "not-a-benchmark",
    "not-an-extension", "not-finite", "not-recordable", "not-servable", "not-text", "nothing-to-lint", "policy-error",
    "policy-memory", "policy-timeout", "privileged-policy", "reference-policy", "repeated-item", "replay-differs",
    "robot-not-in-scene", "suite-has-no-env", "too-deep", "too-large", "too-many-aliases", "unknown-name",
    "unknown-pack", "unknown-policy", "unknown-robot", "unknown-scenario", "unlike-results", "unreadable-file",
    "unsupported-robot", "usage", "wrong-kind",
  ],
  Unauthenticated: ["unauthenticated"],
  PermissionDenied: ["not-allowed", "refused-token"],
  NotFound: ["not-found", "unknown-benchmark"],
  AlreadyExists: ["file-exists", "name-taken", "request-id-used"],
  ResourceExhausted: [
    "attempt-limit", "env-limit", "failure-limit", "memory-full", "memory-limit", "quota-spent", "rate-limit",
    "proposal-limit", "size-limit", "storage-full", "storage-limit",
  ],
  FailedPrecondition: [
    "attempt-over", "audit-sealed", "benchmark-changed", "benchmark-differs", "busy", "challenge-not-open",
    "changed-outside", "closed", "data-in-use", "env-used", "episode-over", "missing-pack", "no-episode",
    "no-session", "no-submissions-volume", "no-video", "no-webgl", "not-official", "not-reset", "port-in-use",
    "results-withheld", "stale-base", "stale-observation", "stale-sequence", "studio-not-built", "unsupported-mode",
    "proposal-closed", "version-mismatch",
  ],
  DeadlineExceeded: ["deadline-exceeded", "policy-server-timeout", "time-limit"],
  Canceled: ["attempt-cancelled", "cancelled"],
  Aborted: ["attempt-failed", "cells-failed", "session-interrupted", "simulator-stopped", "worker-lost"],
  Unavailable: [
    "cannot-write", "download-failed", "evaluator-unreachable", "folder-unreachable", "missing-runtime", "no-worker",
    "policy-server-error", "policy-server-lost", "queue-lost", "queue-unreachable", "shutting-down",
  ],
  Internal: [
    "adapter-error", "cannot-listen", "engine", "internal", "storage", "storage-failed", "unwritable-file",
  ],
  Unimplemented: ["unimplemented"],
} as const;

export type ErrorStatus = keyof typeof CODES;
export type ErrorCode = (typeof CODES)[ErrorStatus][number];

/** A code from outside the set, such as one that an adapter made up, is no fault of the caller's. */
export function statusOf(code: string): ErrorStatus {
  const statuses = Object.keys(CODES) as ErrorStatus[];
  return statuses.find((status) => CODES[status].some((listed) => listed === code)) ?? "Internal";
}
