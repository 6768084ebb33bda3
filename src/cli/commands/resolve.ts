import type { Command } from "commander";
import { type Diagnostic, type Finding, hasErrors } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { formatDiagnostic } from "../../core/format-diagnostic.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { jsonObject } from "../arguments.ts";
import { printResult } from "../output.ts";

/** Keeps the text, in which the diagnostics are placed. */
function jsonObjectText(text: string): string {
  jsonObject(text);
  return text;
}

function refuse(file: string, diagnostics: Diagnostic[], json: boolean | undefined): void {
  printResult({ diagnostics }, json, () => diagnostics.map((each) => formatDiagnostic(file, each)).join("\n"));
  process.exitCode = 1;
}

async function manifestOf(source: string): Promise<{ manifest?: Manifest; diagnostics: Diagnostic[] }> {
  const { localFiles } = await import("#local-files");
  const { readAuthoredFile } = await import("../../catalog/authored-file.ts");
  const { detectKind } = await import("../../catalog/kind.ts");
  const { document } = (await readAuthoredFile(localFiles(), source)) ?? {};
  const kind = document && detectKind(document.value);
  if (document && kind === "manifest") {
    const { checkManifest } = await import("../../manifest/validate.ts");
    const findings: Finding[] = [];
    const manifest = checkManifest(document.value, (finding) => findings.push(finding));
    return { manifest, diagnostics: document.place(findings) };
  }
  if (kind === "task" || kind === "study" || kind === "robot")
    throw new BenchwrightError(
      "wrong-kind",
      `${source} is a ${kind} file. Give a manifest, a spec, a suite or a benchmark's name.`,
    );
  const { openBenchmark } = await import("../../catalog/open.ts");
  try {
    return { manifest: (await openBenchmark(source, localFiles())).manifest, diagnostics: [] };
  } catch (error) {
    if (!(error instanceof BenchwrightError && Array.isArray(error.details.diagnostics))) throw error;
    return { diagnostics: error.details.diagnostics };
  }
}

export function register(program: Command): void {
  program
    .command("resolve")
    .description("print the full env_config that a choice selects, or why it is illegal")
    .argument("<manifest>", "a manifest, spec or suite file, or a benchmark's name")
    .option("--env-config <json>", "the choices, as a JSON object", jsonObjectText, "{}")
    .option("--json", "print one JSON document")
    .action(async (source: string, { envConfig, json }: { envConfig: string; json?: boolean }) => {
      const { manifest, diagnostics } = await manifestOf(source);
      if (!manifest || hasErrors(diagnostics)) return refuse(source, diagnostics, json);
      const { parseDocument } = await import("../../document/parse.ts");
      const { checkEnvConfig } = await import("../../manifest/resolve.ts");
      const choices = parseDocument(envConfig, "env-config.json");
      const findings: Finding[] = [];
      const resolved = checkEnvConfig(manifest, choices.value, [], (finding) => findings.push(finding));
      const faults = choices.place(findings);
      if (!resolved || hasErrors(faults)) return refuse("--env-config", faults, json);
      printResult({ env_config: resolved }, json, () => JSON.stringify(resolved, null, 2));
    });
}
