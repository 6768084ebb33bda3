import type { Benchmark, PolicyFiles, Scenario } from "../../benchmark/benchmark.ts";
import { BenchwrightError } from "../../document/error.ts";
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
import { readModel } from "../../physics/read-model.ts";
import { createMetaWorldEnv } from "./env.ts";
import { manifestOf, WHOLE_SUITE } from "./manifest.ts";
import { benchmarkName, MT10, MT50, SUITE, type TaskName, versioned } from "./names.ts";
import { summaryOf } from "./summaries.ts";
import { scenePath } from "./task.ts";
import { TASKS } from "./tasks/index.ts";

/** Joins the digest. Raise it with any change to the code that alters an episode. */
const RULES_REVISION = 1;

const POLICY_FILES = textFiles(
  import.meta.glob<string>("./*.ts", { base: "./policies", query: "?raw", import: "default", eager: true }),
);

function referencePolicy(task: TaskName): PolicyFiles | undefined {
  const files = [task, "steering"].map((name) => [`${name}.ts`, POLICY_FILES.get(`./${name}.ts`)]);
  return MT10.includes(task) ? { entry: `${task}.ts`, files: new Map(files as [string, Uint8Array][]) } : undefined;
}

function scenarioOf(task: TaskName, files: FileSource, envConfig: EnvConfig): Scenario {
  const showsGoal = envConfig.goal_visibility !== "hidden";
  return {
    name: benchmarkName(task),
    manifest: manifestOf(task),
    // The reference policies steer by the goal.
    referencePolicy: showsGoal ? referencePolicy(task) : undefined,
    createEnv: ({ visuals } = {}) => createMetaWorldEnv(task, { files, showsGoal, visuals }),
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
    get digest() {
      digest ??= digestFiles(
        new Map([...files].filter(([path]) => !isTexture(path))).set(entry, encodeText(`${RULES_REVISION}`)),
      );
      return digest;
    },
    select: (envConfig) => ({
      isSuite: envConfig.task === WHOLE_SUITE,
      scenarios: (only ? [only] : selectedTasks(envConfig)).map((task) => scenarioOf(task, held, envConfig)),
    }),
  };
}
