import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark, Scenario } from "../../env/benchmark.ts";
import { type FileMap, type FileSource, recordingSource, textFiles } from "../../files/file-source.ts";
import { packsOrCarried } from "../../files/packs/carried.ts";
import type { EnvConfig, FieldSpec, Manifest } from "../../manifest/manifest.ts";
import { ARM_NAMES, type ArmName } from "../../robots/description/robosuite/arms.ts";
import { builtInMetrics } from "../../spec/validate/spec-manifest.ts";
import { imageFields, imageSizeOf } from "../image-mode.ts";
import { digestWithPacks } from "../pack-digest.ts";
import { createRobosuiteEnv, planOf } from "./env.ts";
import { MAX_STEPS, SUITE, summaryOf, TASK_NAMES, type TaskName } from "./names.ts";
import liftPolicy from "./policies/lift.ts?raw";
import { readScene } from "./rig.ts";

/** Joins the digest, which stays as it was released. A change to the episodes raises `revision` instead. */
const DIGEST_MARK = 1;

const TASK_FIELD: FieldSpec = { type: "enum", values: TASK_NAMES, default: "Lift", desc: "The task" };

function manifestOf(task?: TaskName): Manifest {
  const { success_rate, episode_reward } = builtInMetrics({}, undefined);
  return {
    name: summaryOf(task).name,
    version: "1.4.0",
    simulator: "MuJoCo",
    license: "MIT",
    citation: "Zhu et al., robosuite: A Modular Simulation Framework and Benchmark for Robot Learning, 2020",
    env_config_schema: {
      ...(task ? {} : { task: TASK_FIELD }),
      robot: { type: "enum", values: [...ARM_NAMES], default: ARM_NAMES[0], desc: "The arm, with its usual gripper" },
      max_steps: { type: "int", range: [1, 10_000], default: MAX_STEPS, desc: "Control steps in an episode" },
      ...imageFields(256),
      dataset_path: {
        type: "str",
        default: "",
        desc: "A robomimic HDF5 file, whose env_meta selects the task and the robot",
      },
    },
    metric_name: "success_rate",
    metric_direction: "higher",
    // No reward is negative, and every episode has the same length.
    metric_menu: { success_rate, episode_reward: { ...episode_reward, worst: 0 } },
  };
}

function scenarioOf(packs: FileSource, task: TaskName, envConfig: EnvConfig): Scenario {
  const setting = { maxSteps: envConfig.max_steps as number, imageSize: imageSizeOf(envConfig) };
  // The reference policy steers by the cube's pose.
  const hasReference = task === "Lift" && !setting.imageSize;
  return {
    name: summaryOf(task).name,
    manifest: manifestOf(task),
    successRule: "any_step",
    readsCamera: !!setting.imageSize,
    referencePolicy: hasReference ? { entry: "lift.ts", files: textFiles({ "lift.ts": liftPolicy }) } : undefined,
    createEnv: ({ visuals = false } = {}) =>
      createRobosuiteEnv(packs, task, envConfig.robot as ArmName, setting, visuals),
  };
}

/** `entry` is `robosuite` or one task's name. */
export async function openRobosuite(entry: string, carried: FileMap = new Map()): Promise<Benchmark> {
  const only = TASK_NAMES.find((task) => summaryOf(task).name === entry);
  if (!only && entry !== SUITE) throw new BenchwrightError("unknown-benchmark", `robosuite has no task "${entry}".`);
  const packs = packsOrCarried(carried);
  function selected({ task, dataset_path }: EnvConfig): TaskName {
    // Where the disk may be read, catalog/dataset-config.ts has replaced it by now.
    if (dataset_path)
      throw new BenchwrightError("bad-env-config", "dataset_path cannot be read here. Choose a task and a robot.");
    return only ?? (task as TaskName);
  }
  return {
    summary: summaryOf(only),
    manifest: manifestOf(only),
    bundle: { provider: SUITE, entry, files: new Map() },
    async wholeBundle(envConfig) {
      const reader = recordingSource(packs);
      await readScene(reader, planOf(selected(envConfig), envConfig.robot as ArmName), true);
      return { provider: SUITE, entry, files: reader.files };
    },
    digest: await digestWithPacks([SUITE], `${DIGEST_MARK} ${entry}`, carried),
    revision: 1,
    select: (envConfig) => ({
      isSuite: false,
      scenarios: [scenarioOf(packs, selected(envConfig), envConfig)],
    }),
  };
}
