import type { ErrorCode } from "./error-codes.ts";

/** A failure as plain data, for `--json`, for other threads and for the wire. */
export interface ErrorReport {
  status: "error";
  code: string;
  message: string;
  [detail: string]: unknown;
}

/** A failure that a user can act on. It is shown as its message, never with a stack. */
export class BenchwrightError extends Error {
  override readonly name = "BenchwrightError";
  readonly code: ErrorCode;
  /** Plain data that joins the report, such as `supported_robots` or `diagnostics`. */
  readonly details: Readonly<Record<string, unknown>>;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** `error` with those of `details` that it lacks, where it is a `BenchwrightError`. */
export function detailed(error: unknown, details: Record<string, unknown>): unknown {
  if (!(error instanceof BenchwrightError)) return error;
  return new BenchwrightError(error.code, error.message, { ...details, ...error.details });
}

/** Adds `details` to what `work` throws. */
export function withDetails<T>(details: Record<string, unknown>, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw detailed(error, details);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function toErrorReport(error: unknown): ErrorReport {
  const { code, details } = error instanceof BenchwrightError ? error : { code: "internal", details: {} };
  return { status: "error", code, message: messageOf(error), ...details };
}

export function fromErrorReport({ status: _, code, message, ...details }: ErrorReport): BenchwrightError {
  return new BenchwrightError(code as ErrorCode, message, details);
}
