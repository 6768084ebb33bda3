import { type Command, Option } from "commander";
import type { FileKind } from "../../catalog/kind.ts";
import { counted } from "../../core/counted.ts";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { formatDiagnostic, printable } from "../../core/format-diagnostic.ts";
import type { LintedFile } from "../lint-folder/lint-folder.ts";
import { problem } from "../lint-folder/problems.ts";
import { isFolder } from "../official/read-folder.ts";
import { printResult } from "../output.ts";

interface LintOptions {
  kind?: string;
  json?: boolean;
  format: "text" | "github";
}

async function lintPath(file: string, kind: FileKind | undefined): Promise<LintedFile[]> {
  const [{ lintFile }, { localFiles }] = await Promise.all([import("../../catalog/lint.ts"), import("#local-files")]);
  try {
    if (isFolder(file)) return await (await import("../lint-folder/lint-folder.ts")).lintFolder(file);
    return [await lintFile(localFiles(), file, kind)];
  } catch (error) {
    if (!(error instanceof BenchwrightError)) throw error;
    return [{ file, kind: kind ?? "unknown", diagnostics: [problem(error.code, error.message)] }];
  }
}

/** A workflow command, which GitHub Actions shows on the line itself. */
function annotation(file: string, { severity, code, message, line, column, endLine, endColumn }: Diagnostic): string {
  const escaped = (text: string, marks: RegExp): string => printable(text.replace(marks, encodeURIComponent));
  const properties = Object.entries({ file, line, col: column, endLine, endColumn, title: code })
    .map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`)
    .join(",");
  return `::${severity} ${properties}::${escaped(message, /[%\r\n]/g)}`;
}

function describe(files: LintedFile[], format: LintOptions["format"]): string {
  const show = format === "github" ? annotation : formatDiagnostic;
  const lines = files.flatMap(({ file, kind, diagnostics }) => [
    ...diagnostics.map((diagnostic) => show(file, diagnostic)),
    ...(format === "github" || hasErrors(diagnostics) ? [] : [`${printable(file)}: valid ${kind}`]),
  ]);
  const all = files.flatMap(({ diagnostics }) => diagnostics);
  const errors = all.filter(({ severity }) => severity === "error").length;
  const counts = `${counted(errors, "error")} and ${counted(all.length - errors, "warning")}`;
  return [...lines, `${counts} in ${counted(files.length, "file")}.`].join("\n");
}

export function register(program: Command): void {
  program
    .command("lint")
    .description("validate specs, suites, tasks, studies, robot files, manifests and evaluators")
    .argument("<files...>", "YAML, JSON or BDDL files, told apart by content; or folders, where an adapter is run")
    .option("--kind <kind>", "read each file as this kind: spec, suite, task, study, robot, manifest or bddl")
    .addOption(new Option("--format <format>", "how to print diagnostics").choices(["text", "github"]).default("text"))
    .addOption(new Option("--json", "print one JSON document").conflicts("format"))
    .action(async (paths: string[], options: LintOptions, command: Command) => {
      const { FILE_KINDS } = await import("../../catalog/kind.ts");
      const kind = FILE_KINDS.find((known) => known === options.kind);
      if (options.kind !== undefined && !kind) command.error(`error: --kind must be one of ${FILE_KINDS.join(", ")}.`);
      const files: LintedFile[] = [];
      for (const path of paths) files.push(...(await lintPath(path, kind)));
      printResult({ files }, options.json, () => describe(files, options.format));
      if (files.some(({ diagnostics }) => hasErrors(diagnostics))) process.exitCode = 1;
    });
}
