import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark, PolicyFiles, Scenario } from "../../env/benchmark.ts";
import { digestFiles } from "../../files/digest.ts";
import {
  encodeText,
  type FileSource,
  layeredSource,
  memorySource,
  recordingSource,
  textFiles,
} from "../../files/file-source.ts";
import { isTexture } from "../../files/packs/checksum.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { readModel } from "../../physics/model/read-model.ts";
import { imageSizeOf } from "../image-mode.ts";
import { createMetaWorldEnv } from "./env.ts";
import { manifestOf, WHOLE_SUITE } from "./manifest.ts";
import { benchmarkName, MT10, MT50, SUITE, type TaskName, versioned } from "./names.ts";
import { summaryOf } from "./summaries.ts";
import { scenePath } from "./task.ts";
import { taskIdOf } from "./task-id.ts";
import { TASKS } from "./tasks/index.ts";

/** Joins the digest, which stays as it was released. A change to the episodes raises `revision` instead. */
const DIGEST_MARK = 1;

const POLICY_FILES = textFiles(
  import.meta.glob<string>("./*.ts", { base: "./policies", query: "?raw", import: "default", eager: true }),
);

function referencePolicy(task: TaskName): PolicyFiles | undefined {
  const files = [task, "steering"].map((name) => [`${name}.ts`, POLICY_FILES.get(`./${name}.ts`)]);
  return MT10.includes(task) ? { entry: `${task}.ts`, files: new Map(files as [string, Uint8Array][]) } : undefined;
}

function scenarioOf(task: TaskName, files: FileSource, envConfig: EnvConfig): Scenario {
  const showsGoal = envConfig.goal_visibility !== "hidden";
  const taskId = envConfig.use_one_hot ? taskIdOf(envConfig.suite, task) : [];
  const size = imageSizeOf(envConfig);
  const image = size === undefined ? undefined : { camera: String(envConfig.camera_name), size };
  return {
    name: benchmarkName(task),
    manifest: manifestOf(task),
    successRule: "any_step",
    readsCamera: !!image,
    // The reference policies steer by the goal and the object's pose.
    referencePolicy: showsGoal && !image ? referencePolicy(task) : undefined,
    createEnv: ({ visuals } = {}) => createMetaWorldEnv(task, { files, showsGoal, taskId, image, visuals }),
  };
}

function selectedTasks({ suite, task }: EnvConfig): readonly TaskName[] {
  if (task === WHOLE_SUITE) return suite === "MT10" ? MT10 : MT50;
  return MT50.filter((name) => versioned(name) === task);
}

/** `entry` is `metaworld` or one task's name. */
export async function openMetaWorld(entry: string, source: FileSource): Promise<Benchmark> {
  const only = MT50.find((task) => benchmarkName(task) === entry);
  if (!only && entry !== SUITE) throw new BenchwrightError("unknown-benchmark", `Meta-World has no task "${entry}".`);
  const reader = recordingSource(source);
  for (const scene of new Set((only ? [only] : MT50).map((task) => scenePath(TASKS[task]))))
    await readModel(reader, scene);
  const { files } = reader;
  const held = layeredSource(memorySource(files), source);
  let digest: string | undefined;
  return {
    summary: summaryOf(only),
    manifest: manifestOf(only),
    bundle: { provider: SUITE, entry, files },
    revision: 1,
    get digest() {
      digest ??= digestFiles(
        new Map([...files].filter(([path]) => !isTexture(path))).set(entry, encodeText(`${DIGEST_MARK}`)),
      );
      return digest;
    },
    select: (envConfig) => ({
      isSuite: envConfig.task === WHOLE_SUITE,
      scenarios: (only ? [only] : selectedTasks(envConfig)).map((task) => scenarioOf(task, held, envConfig)),
    }),
  };
}
