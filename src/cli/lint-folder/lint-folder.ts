import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "pathe";
import { localFiles } from "#local-files";
import { readAuthoredFile } from "../../catalog/authored-file.ts";
import { detectKind, type FileKind } from "../../catalog/kind.ts";
import { lintFile } from "../../catalog/lint.ts";
import { type Diagnostic, type Finding, hasErrors } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { hostAdapter } from "../../evaluator/adapters/adapter-benchmark.ts";
import { orRefuse } from "../../evaluator/findings.ts";
import { hostNamed } from "../../evaluator/hosting/bundle-benchmark.ts";
import type { HostedBenchmark } from "../../evaluator/hosting/hosted.ts";
import { Simulators } from "../../evaluator/hosting/simulators.ts";
import { DEFAULT_LIMITS } from "../../evaluator/limits.ts";
import { MemoryBudget } from "../../evaluator/sharing/memory-budget.ts";
import { decodeText } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { checkEnvConfig } from "../../manifest/resolve.ts";
import { checkTask } from "../../manifest/task.ts";
import { isFolder, readFolder } from "../official/read-folder.ts";
import { checkDockerfile, checkRequirements, readDockerfile, startCommand } from "./dockerfile.ts";
import { lineOf, problem } from "./problems.ts";
import { checkReadme } from "./readme.ts";
import { EXAMPLE_SUBMISSION, tryEvaluator } from "./trial.ts";

export interface LintedFile {
  file: string;
  kind: FileKind | "adapter" | "dockerfile" | "requirements" | "metrics-readme" | "unknown";
  diagnostics: Diagnostic[];
}

/** What the evaluator serves: a spec's file, or an adapter's with its reference. */
interface Subject {
  file: string;
  adapter?: string;
}

const README = "metrics/README.md";
const ADAPTER_CLASS = /^(?:export )?class (\w+)(?:\(| extends )[\w.]*Adapter\b/m;

async function textOf(path: string): Promise<string | undefined> {
  const bytes = await localFiles().read(path);
  return bytes && decodeText(bytes);
}

/** The folder's own YAML files, and those JSON files that are plainly ours. */
async function documentsIn(paths: string[]): Promise<{ file: string; kind: FileKind }[]> {
  const documents = [];
  for (const file of paths.filter((path) => /\.(ya?ml|json)$/i.test(path) && !basename(path).startsWith("package"))) {
    const read = await readAuthoredFile(localFiles(), file);
    const kind = detectKind(read?.document.value);
    // Any other program's settings would be taken for a bare manifest.
    if (read && (kind !== "manifest" || /manifest/i.test(basename(file)))) documents.push({ file, kind });
  }
  return documents;
}

/** What the Dockerfile starts, or else the first adapter or benchmark in the folder. */
async function findSubject(
  folder: string,
  command: string[],
  paths: string[],
  specs: string[],
): Promise<Subject | undefined> {
  const named = /--adapter[=\s]([^\s]+)/.exec(command.join(" "))?.[1];
  if (named?.startsWith("gymnasium:")) return { file: join(folder, "Dockerfile"), adapter: named };
  if (named) {
    // The folder is copied to some place in the image, so an absolute path ends in the one that counts here.
    const path = named.replace(/:[^:]*$/, "");
    const endings = path.split("/").map((_, start, parts) => join(folder, ...parts.slice(start)));
    const file = endings.find((ending) => existsSync(ending)) ?? join(folder, path);
    return { file, adapter: file + named.slice(path.length) };
  }
  for (const file of paths.filter((path) => /\.(py|m?[jt]s)$/.test(path))) {
    const className = ADAPTER_CLASS.exec((await textOf(file)) ?? "")?.[1];
    if (className) return { file, adapter: `${file}:${className}` };
  }
  const file = specs.find((spec) => command.some((word) => basename(word) === basename(spec))) ?? specs[0];
  return file === undefined ? undefined : { file };
}

/** A task beside an evaluator names what it serves, which no other place knows. */
async function lintTask(file: string, hosted: HostedBenchmark): Promise<LintedFile & { envConfig?: EnvConfig }> {
  const { document } = (await readAuthoredFile(localFiles(), file)) ?? {};
  const { name } = hosted.summary;
  const findings: Finding[] = [];
  const task = checkTask(document?.value, hosted.manifest, (finding) => findings.push(finding));
  const names = [name, ...[...(hosted.members?.keys() ?? [])].map((key) => `${name}/${key}`)];
  if (task && !names.includes(task.benchmark) && !existsSync(join(dirname(file), task.benchmark))) {
    const message = `This evaluator serves ${name}, not ${task.benchmark}.`;
    findings.push({ severity: "error", code: "unknown-benchmark", path: ["benchmark"], message });
  }
  return { file, kind: "task", diagnostics: document?.place(findings) ?? [], envConfig: task?.env_config };
}

async function lintHosted(
  folder: string,
  hosted: HostedBenchmark,
  served: LintedFile,
  tasks: string[],
  linted: LintedFile[],
): Promise<void> {
  const { manifest, modes } = hosted;
  const readme = await textOf(join(folder, README));
  if (readme !== undefined)
    linted.push({
      file: join(folder, README),
      kind: "metrics-readme",
      diagnostics: checkReadme(readme, manifest, modes),
    });
  let envConfig: EnvConfig | undefined;
  for (const task of tasks) {
    const { envConfig: chosen, ...result } = await lintTask(task, hosted);
    linted.push(result);
    envConfig ??= chosen;
  }
  envConfig ??= orRefuse("bad-env-config", "Add a task file that chooses. env_config", (report) =>
    checkEnvConfig(manifest, {}, [], report),
  );
  const example = join(folder, EXAMPLE_SUBMISSION);
  const submission = isFolder(example) ? new Map(Object.entries(await readFolder(example))) : undefined;
  const source = (await textOf(served.file)) ?? "";
  served.diagnostics.push(...(await tryEvaluator(hosted, { envConfig, submission, source })));
}

async function lintSubject(folder: string, { file, adapter }: Subject, tasks: string[]): Promise<LintedFile[]> {
  const served: LintedFile = adapter ? { file, kind: "adapter", diagnostics: [] } : await lintFile(localFiles(), file);
  const linted = [served];
  if (hasErrors(served.diagnostics)) return linted;
  const stopped = new AbortController();
  const memory = new MemoryBudget(DEFAULT_LIMITS);
  const simulators = new Simulators(DEFAULT_LIMITS.simulation_seconds, memory);
  try {
    const hosted = await (adapter
      ? hostAdapter(adapter, DEFAULT_LIMITS, memory, stopped.signal)
      : hostNamed(simulators, file, true));
    await lintHosted(folder, hosted, served, tasks, linted);
  } catch (error) {
    if (!(error instanceof BenchwrightError)) throw error;
    const line =
      Number(/, line (\d+)\)\.$/.exec(error.message)?.[1]) || lineOf((await textOf(file)) ?? "", ADAPTER_CLASS);
    served.diagnostics.push(problem(error.code, error.message, line));
  } finally {
    stopped.abort();
    simulators.close();
  }
  return linted;
}

/** An evaluator's folder goes through the authoring checklist. In any other, each document is linted by itself. */
export async function lintFolder(folder: string): Promise<LintedFile[]> {
  const paths = (await readdir(folder)).sort().map((name) => join(folder, name));
  const documents = await documentsIn(paths);
  const filesOf = (...kinds: FileKind[]): string[] =>
    documents.flatMap(({ file, kind }) => (kinds.includes(kind) ? file : []));
  const dockerfile = await textOf(join(folder, "Dockerfile"));
  const hasReadme = (await textOf(join(folder, README))) !== undefined;
  const instructions = readDockerfile(dockerfile ?? "");
  const subject = await findSubject(
    folder,
    startCommand(instructions),
    paths,
    filesOf("suite").concat(filesOf("spec")),
  );
  const isEvaluator = subject?.adapter !== undefined || dockerfile !== undefined || hasReadme;
  if (isEvaluator ? !subject : documents.length === 0)
    throw new BenchwrightError("nothing-to-lint", `${folder} holds no spec, and no class that extends EnvAdapter.`);

  const linted = isEvaluator && subject ? await lintSubject(folder, subject, filesOf("task")) : [];
  for (const { file, kind } of documents)
    if (!isEvaluator || (file !== subject?.file && kind !== "task")) linted.push(await lintFile(localFiles(), file));
  if (!isEvaluator) return linted;

  const missing = (name: string): Diagnostic[] => [problem("missing-file", `An evaluator needs a ${name}.`)];
  if (!hasReadme) linted.push({ file: join(folder, README), kind: "metrics-readme", diagnostics: missing(README) });
  const requirements = join(folder, "requirements.txt");
  const unpinned = checkRequirements((await textOf(requirements)) ?? "");
  if (unpinned.length > 0) linted.push({ file: requirements, kind: "requirements", diagnostics: unpinned });
  const diagnostics = dockerfile === undefined ? missing("Dockerfile") : checkDockerfile(instructions);
  return [...linted, { file: join(folder, "Dockerfile"), kind: "dockerfile", diagnostics }];
}
