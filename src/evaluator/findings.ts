import type { Finding, Report } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import type { ErrorCode } from "../core/error-codes.ts";

/** The result of a validator, or a refusal that lists its errors. */
export function orRefuse<T>(code: ErrorCode, subject: string, check: (report: Report) => T | undefined): T {
  const errors: Finding[] = [];
  const result = check((finding) => finding.severity === "error" && errors.push(finding));
  if (result !== undefined && errors.length === 0) return result;
  const lines = errors.map(({ path, message, code }) => `${[subject, ...path].join(".")}: ${message} [${code}]`);
  throw new BenchwrightError(code, lines.join("\n"));
}
