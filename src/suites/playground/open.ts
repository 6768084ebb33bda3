import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark, Scenario } from "../../env/benchmark.ts";
import {
  decodeText,
  type FileMap,
  type FileSource,
  layeredSource,
  memorySource,
  recordingSource,
} from "../../files/file-source.ts";
import { packsOrCarried } from "../../files/packs/carried.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { readModel } from "../../physics/model/read-model.ts";
import { specScenario } from "../../spec/instantiate/spec-scenario.ts";
import type { CheckedSpec } from "../../spec/validate/check-spec.ts";
import { digestWithPacks } from "../pack-digest.ts";
import { evaluatorManifest, taskManifest } from "./manifest.ts";
import {
  benchmarkName,
  parsedFile,
  SPEC_FILES,
  SUITE,
  specOf,
  specPath,
  summaryOf,
  TASKS,
  type Task,
} from "./tasks.ts";

/** As of any spec that has a `failure`. */
const REVISION = 2;

/** What the validator gives, without compiling the scene. The catalogue's test shows that the two agree. */
export function checkedSpec(task: Task): CheckedSpec {
  const value = specOf(task);
  return {
    value,
    writtenIn: { scene: specPath(task), robots: specPath(task) },
    summary: summaryOf(task),
    manifest: taskManifest(task),
    revision: REVISION,
    referencePaths: value.reference_policy ? [value.reference_policy] : undefined,
    takesAnyRobot: false,
  };
}

function scenarioOf(task: Task, files: FileSource, envConfig: EnvConfig): Scenario {
  const spec = checkedSpec(task);
  const metrics = Object.keys(spec.manifest.metric_menu ?? {});
  if (typeof envConfig.metric === "string" && !metrics.includes(envConfig.metric)) {
    const message = `${spec.summary.name} has no metric "${envConfig.metric}". It has ${metrics.join(", ")}.`;
    throw new BenchwrightError("bad-env-config", message);
  }
  return specScenario(spec, SPEC_FILES, files, envConfig);
}

/** All that is ours and bears on a task's episodes, without the comments and layout of its YAML. */
function rulesOf(task: Task): unknown[] {
  const spec = specOf(task);
  const scene = SPEC_FILES.get(spec.scene);
  return [spec, Object.values(spec.robots ?? {}).map(parsedFile), scene && decodeText(scene).replaceAll("\r\n", "\n")];
}

/** `entry` is `playground` or one task's name. */
export async function openPlayground(entry: string, carried: FileMap = new Map()): Promise<Benchmark> {
  const only = TASKS.find((task) => benchmarkName(task) === entry);
  if (!only && entry !== SUITE)
    throw new BenchwrightError("unknown-benchmark", `MuJoCo Playground has no task "${entry}".`);
  const packs = packsOrCarried(carried);
  const withSpecs = (source: FileSource): FileSource => layeredSource(memorySource(SPEC_FILES), source);
  const selected = (envConfig: EnvConfig): Task =>
    only ?? (TASKS.find(({ robot, task }) => robot === envConfig.robot && task === envConfig.task) as Task);
  return {
    summary: summaryOf(only),
    manifest: only ? taskManifest(only) : evaluatorManifest(),
    bundle: { provider: SUITE, entry, files: new Map() },
    async wholeBundle(envConfig) {
      const reader = recordingSource(packs);
      await readModel(withSpecs(reader), specOf(selected(envConfig)).scene);
      return { provider: SUITE, entry, files: reader.files };
    },
    digest: await digestWithPacks([SUITE], JSON.stringify([entry, (only ? [only] : TASKS).map(rulesOf)]), carried),
    revision: REVISION,
    select: (envConfig) => ({
      isSuite: false,
      scenarios: [scenarioOf(selected(envConfig), withSpecs(packs), envConfig)],
    }),
  };
}
