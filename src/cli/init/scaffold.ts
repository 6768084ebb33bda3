import { lstat } from "node:fs/promises";
import { join } from "node:path";
import { BenchwrightError } from "../../core/error.ts";
import { listSome } from "../../core/suggest.ts";
import { type FileMap, textFiles } from "../../files/file-source.ts";
import { type Output, prepareOutputs, writeOutputs } from "../user-files.ts";
import { dockerfile } from "./dockerfile.ts";
import { VENDOR, vendoredRelease } from "./vendor.ts";

export interface Scaffold {
  folder: string;
  files: string[];
  /** Commands to try. */
  next: string[];
}

const TEMPLATES = import.meta.glob<string>(["../../../templates/**/*", "!**/__pycache__/**"], {
  query: "?raw",
  import: "default",
  eager: true,
});

const EVALUATORS = {
  python: { templates: ["adapter", "python"], served: ["--adapter", "adapter.py:Corridor"] },
  typescript: { templates: ["adapter", "typescript"], served: ["--adapter", "adapter.ts:Corridor"] },
  declarative: { templates: ["benchmark", "declarative"], served: ["benchmark.yaml"] },
};
export type EvaluatorKind = keyof typeof EVALUATORS;

function filesOf(template: string): [string, string][] {
  const folder = `../../../templates/${template}/`;
  return Object.entries(TEMPLATES).flatMap(([path, text]) =>
    path.startsWith(folder) ? [[path.slice(folder.length), text]] : [],
  );
}

/** Writes all of them, or none where any exists. */
export async function writeNew(folder: string, files: FileMap): Promise<void> {
  const taken: string[] = [];
  for (const path of files.keys()) if (await lstat(join(folder, path)).catch(() => undefined)) taken.push(path);
  if (taken.length > 0) {
    const message = `${folder} already has ${listSome(taken)}. Nothing was written; choose another folder.`;
    throw new BenchwrightError("file-exists", message);
  }
  const outputs = Array.from(files, ([path, bytes]): Output => [join(folder, path), () => bytes]);
  await prepareOutputs(...outputs.map(([path]): [string | undefined] => [path]));
  const unsaved = await writeOutputs(...outputs);
  if (unsaved) throw unsaved;
}

export async function initBenchmark(folder: string): Promise<Scaffold> {
  const files = textFiles(Object.fromEntries(filesOf("benchmark")));
  await writeNew(folder, files);
  const next = ["run benchmark.yaml --policy policy.ts", "check benchmark.yaml", "studio ."];
  return { folder, files: [...files.keys()], next: next.map((command) => `benchwright ${command}`) };
}

export async function initEvaluator(folder: string, kind: EvaluatorKind): Promise<Scaffold> {
  const { templates, served } = EVALUATORS[kind];
  const own = textFiles({
    ...Object.fromEntries(templates.flatMap(filesOf)),
    Dockerfile: dockerfile(served, kind === "python"),
    ".dockerignore": ".git\n.env\n.venv\n**/__pycache__\n",
  });
  await writeNew(folder, new Map([...own, ...(await vendoredRelease())]));
  const next = ["benchwright lint .", `benchwright serve ${served.join(" ")}`, "docker build -t my-evaluator ."];
  return { folder, files: [...own.keys(), `${VENDOR}/`], next };
}
