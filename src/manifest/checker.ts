import type { Finding, Path, Report } from "../core/diagnostic.ts";
import { closest, didYouMean, limitedClosest } from "../core/suggest.ts";
import { isRecord, quote } from "../core/values.ts";

type Details = Pick<Finding, "at" | "suggestion">;

/** Reports findings for one pass over a value, and counts its errors. */
export class Checker {
  errors = 0;
  /** For searches among the user's own names, of which there may be thousands. */
  readonly closest = limitedClosest();

  constructor(private readonly report: Report) {}

  /** Takes a finding of another check. */
  readonly add: Report = (finding) => {
    if (finding.severity === "error") this.errors++;
    this.report(finding);
  };

  error(code: string, path: Path, message: string, details?: Details): undefined {
    this.add(findingOf("error", code, path, message, details));
  }

  warn(code: string, path: Path, message: string, details?: Details): undefined {
    this.add(findingOf("warning", code, path, message, details));
  }

  /** `what` starts the message, as in "A field". */
  isMap(value: unknown, path: Path, what: string): value is Record<string, unknown> {
    if (!isRecord(value)) this.error("not-an-object", path, `${what} must be a map of keys, not ${quote(value)}.`);
    return isRecord(value);
  }

  /** A key that is not `known` is an error, unless it resembles none of them and `isHarmless` says that it is. */
  checkKeys(
    record: Record<string, unknown>,
    known: readonly string[],
    path: Path,
    isHarmless: (value: unknown) => boolean = () => false,
  ): void {
    for (const key of Object.keys(record)) {
      if (known.includes(key)) continue;
      const suggestion = closest(key, known);
      const message = `Unknown key ${quote(key)}.${suggestion ? "" : ` Known: ${known.join(", ")}.`}`;
      const severity = !suggestion && isHarmless(record[key]) ? "warn" : "error";
      this[severity]("unknown-attribute", [...path, key], message, { at: "key", suggestion });
    }
  }

  checkDesc(record: Record<string, unknown>, path: Path): string {
    const { desc } = record;
    if (typeof desc === "string" && desc.trim() !== "") return desc;
    if (desc === undefined)
      this.error("missing-desc", path, `${quote(path.at(-1))} needs a desc: one line that says what it is.`, {
        at: "key",
      });
    else this.error("missing-desc", [...path, "desc"], `desc must be a line of text, not ${quote(desc)}.`);
    return "";
  }
}

function findingOf(severity: Finding["severity"], code: string, path: Path, text: string, details?: Details): Finding {
  const finding: Finding = { severity, code, message: text + didYouMean(details?.suggestion), path };
  if (details?.at) finding.at = details.at;
  if (details?.suggestion !== undefined) finding.suggestion = details.suggestion;
  return finding;
}
