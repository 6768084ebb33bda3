import { Bot, Boxes, FileCode, ListChecks, type LucideIcon, SlidersHorizontal, Table, Target } from "lucide-react";
import { basename, dirname, join } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import { encodeText, sameBytes, textFiles } from "../../files/file-source.ts";
import { languageOf } from "../language/languages.ts";
import { modelSpecText } from "../language/model-spec.ts";
import { usePreview } from "../preview/preview-store.ts";
import { addFolder, createFile } from "../workspace/file-actions.ts";
import { freePath } from "../workspace/paths.ts";
import { focusFile, useWorkspace } from "../workspace/workspace-store.ts";
import { bundledFolder } from "./bundled-benchmarks.ts";
import {
  BENCHMARK_POLICY,
  benchmarkText,
  manifestText,
  POLICY,
  studyText,
  suiteText,
  taskText,
} from "./template-texts.ts";

const SUITE_MEMBERS = ["lift", "stack"];

export interface Template {
  title: string;
  description: string;
  icon: LucideIcon;
  /** The name that is offered. */
  name: string;
  create(name: string): void;
}

function checked(create: (name: string) => void): (name: string) => void {
  return (name) => {
    if (!/^[A-Za-z0-9][\w-]{0,59}$/.test(name))
      throw new BenchwrightError("bad-name", "Use letters, digits, - and _, such as my-task.");
    create(name);
  };
}

function createFolder(name: string, main: string, files: Iterable<readonly [string, Uint8Array]>): void {
  focusFile(`${addFolder(name, new Map(files))}/${main}`);
}

/** Writes a file into the folder of the benchmark on show. */
function createBeside(name: string, text: string): void {
  createFile(join(dirname(usePreview.getState().benchmark?.file ?? "."), name), encodeText(text));
}

function createBenchmark(name: string): void {
  const scene = [...bundledFolder("benchmarks/lift")].filter(([path]) => path === "scene.xml");
  const texts = textFiles({ [`${name}.yaml`]: benchmarkText(name), "policy.ts": BENCHMARK_POLICY });
  createFolder(name, `${name}.yaml`, [...texts, ...scene]);
}

function createTask(name: string): void {
  const { file, summary } = usePreview.getState().benchmark ?? {};
  createBeside(`${name}.task.yaml`, taskText(file ? basename(file) : (summary?.name ?? "drawer-open")));
}

function createStudy(name: string): void {
  const { file, summary } = usePreview.getState().benchmark ?? {};
  const isSpec = file !== undefined && languageOf(file).role === "document";
  createBeside(`${name}.study.yaml`, studyText(isSpec ? basename(file) : file ? "reach" : (summary?.name ?? "reach")));
}

function createSuite(name: string): void {
  const text = suiteText(
    name,
    SUITE_MEMBERS.map((member) => [member, `${member}/${member}.yaml`]),
  );
  const members = SUITE_MEMBERS.flatMap((member) =>
    [...bundledFolder(`benchmarks/${member}`)].map(([path, bytes]) => [`${member}/${path}`, bytes] as const),
  );
  createFolder(name, `${name}.yaml`, [[`${name}.yaml`, encodeText(text)], ...members]);
}

function createManifest(name: string): void {
  createFile(`${name}.manifest.yaml`, encodeText(manifestText(name)));
}

function createRobot(name: string): void {
  const main = `${name}.robot.yaml`;
  createFolder(
    name,
    main,
    [...bundledFolder("robots/arm7")].map(([path, bytes]) => [path.endsWith(".yaml") ? main : path, bytes]),
  );
}

export const TEMPLATES: readonly Template[] = [
  {
    title: "Benchmark",
    description: "A spec, a scene and a policy",
    icon: Target,
    name: "my-benchmark",
    create: createBenchmark,
  },
  {
    title: "Policy",
    description: "A script, typed for this benchmark",
    icon: FileCode,
    name: "my-policy",
    create: (name: string) => createBeside(`${name}.ts`, POLICY),
  },
  { title: "Task", description: "How this benchmark is scored", icon: ListChecks, name: "my-task", create: createTask },
  { title: "Suite", description: "Several benchmarks as one", icon: Boxes, name: "my-suite", create: createSuite },
  {
    title: "Study",
    description: "Policies compared on benchmarks",
    icon: Table,
    name: "my-study",
    create: createStudy,
  },
  {
    title: "Manifest",
    description: "The choices that an evaluator offers",
    icon: SlidersHorizontal,
    name: "my-evaluator",
    create: createManifest,
  },
  { title: "Robot", description: "An arm to make your own", icon: Bot, name: "my-arm", create: createRobot },
].map((template) => ({ ...template, create: checked(template.create) }));

/** Starts a spec beside a model that has none. Asked twice, it opens the one that it started. */
export function writeSpecFor(model: string): void {
  const { files } = useWorkspace.getState();
  const spec = encodeText(modelSpecText(model));
  const started = [...files].find(([path, bytes]) => dirname(path) === dirname(model) && sameBytes(bytes, spec));
  if (started) focusFile(started[0]);
  else createFile(freePath(files, model.replace(/\.\w+$/, ".yaml")), spec);
}
