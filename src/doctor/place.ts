import type { Diagnostic, Finding } from "../core/diagnostic.ts";
import { isRecord } from "../core/values.ts";
import { parseDocument } from "../document/parse.ts";
import type { ParsedDocument } from "../document/parsed-document.ts";
import type { Benchmark, BenchmarkBundle } from "../env/benchmark.ts";
import { decodeText, resolveFrom } from "../files/file-source.ts";
import { referenceOf } from "../spec/validate/suite-member.ts";
import { BddlDocument } from "../suites/libero/bddl/document.ts";
import { isBddl } from "../suites/libero/names.ts";
import type { Exam } from "./examine.ts";

/** As `lint` gives a file. A benchmark that has none goes by its name, with the kind `benchmark`. */
export interface CheckedFile {
  file: string;
  kind: string;
  diagnostics: Diagnostic[];
}

const NOWHERE = { line: 1, column: 1, endLine: 1, endColumn: 1 };

function hasKey(map: unknown, key: unknown): boolean {
  return isRecord(map) && Object.hasOwn(map, String(key));
}

/** The spec or suite file of a bundle. A member's entry is its suite's file, a slash and its key. */
export function entryFileOf({ entry }: BenchmarkBundle): string {
  return entry.split("/")[0];
}

/**
 * Gives each finding its file and position: a member's goes to the member's file, unless it is on one of the suite's
 * defaults. `path` is where the user has the bundle's entry file.
 */
export function placeExams({ bundle }: Benchmark, exams: readonly Exam[], path: string | undefined): CheckedFile[] {
  if (bundle?.provider !== "spec") {
    return exams.map(({ scenario, findings }) => ({
      file: scenario,
      kind: "benchmark",
      diagnostics: findings.map((finding) => ({ ...finding, ...NOWHERE })),
    }));
  }

  const entry = entryFileOf(bundle);
  const text = decodeText(bundle.files.get(entry) as Uint8Array);
  if (isBddl(entry, text)) {
    const bddl = new BddlDocument(text);
    const diagnostics = exams.flatMap(({ findings }) =>
      findings.map((each) => ({ ...each, ...bddl.rangeOf(each.path) })),
    );
    return [{ file: path ?? entry, kind: "bddl", diagnostics }];
  }

  const files = new Map<string, { document: ParsedDocument; findings: Finding[] }>();
  function open(name: string): { document: ParsedDocument; findings: Finding[] } {
    const file = files.get(name) ?? {
      document: parseDocument(decodeText(bundle?.files.get(name) as Uint8Array), name),
      findings: [],
    };
    files.set(name, file);
    return file;
  }

  const main = open(entry);
  const { benchmarks, defaults } = main.document.value as { benchmarks?: Record<string, unknown>; defaults?: unknown };
  for (const { scenario, findings } of exams) {
    const key = scenario.slice(scenario.lastIndexOf("/") + 1);
    const file = benchmarks ? resolveFrom(entry, String(referenceOf(benchmarks[key]))) : entry;
    // A built-in member has no file of the user's.
    if (!bundle.files.has(file)) {
      main.findings.push(...findings.map((finding) => ({ ...finding, path: ["benchmarks", key] })));
      continue;
    }
    const own = open(file);
    for (const finding of findings) {
      const [top] = finding.path;
      if (hasKey(own.document.value, top) || !hasKey(defaults, top)) own.findings.push(finding);
      else
        main.findings.push({
          ...finding,
          path: ["defaults", ...finding.path],
          message: `For ${key}: ${finding.message}`,
        });
    }
  }
  return [...files].map(([name, { document, findings }]) => ({
    file: name === entry ? (path ?? entry) : resolveFrom(path ?? entry, name),
    kind: name === entry && benchmarks ? "suite" : "spec",
    // The document's own diagnostics come first, and are `lint`'s to report.
    diagnostics: document.place(findings).slice(document.diagnostics.length),
  }));
}
