import { basename } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import type { Benchmark, PolicyFiles, Scenario } from "../../env/benchmark.ts";
import { decodeText, type FileMap, type FileSource, recordingSource, textFiles } from "../../files/file-source.ts";
import { packsOrCarried } from "../../files/packs/carried.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { readAsset } from "../../robots/description/robosuite/piece.ts";
import { imageSizeOf } from "../image-mode.ts";
import { digestWithPacks } from "../pack-digest.ts";
import { readScene } from "../robosuite/rig.ts";
import { BddlDocument } from "./bddl/document.ts";
import { createLiberoEnv, planOf, type Setting } from "./env.ts";
import { manifestOf, WHOLE_SUITE } from "./manifest.ts";
import { OFFICIAL_TASKS, type OfficialTask, SUITE, summaryOf, WHOLE } from "./names.ts";
import basketPolicy from "./policies/into-basket.ts?raw";
import type { LiberoTask } from "./task.ts";

/** Joins the digest, which stays as it was released. */
const DIGEST_MARK = 1;
/** In revision 1, starts settled under the present engine's contacts. */
const REVISION = 2;

const REFERENCE_POLICIES: Record<string, PolicyFiles> = {
  "libero/libero_90/LIVING_ROOM_SCENE1_pick_up_the_cream_cheese_box_and_put_it_in_the_basket": {
    entry: "into-basket.ts",
    files: textFiles({ "into-basket.ts": basketPolicy }),
  },
};

function digestOf(subject: string, carried: FileMap): Promise<string> {
  return digestWithPacks([SUITE, "robosuite"], `${DIGEST_MARK} ${subject}`, carried);
}

function settingOf(envConfig: EnvConfig): Omit<Setting, "name" | "instruction"> {
  return {
    maxSteps: envConfig.max_steps as number,
    settleSteps: envConfig.settle_steps as number,
    imageSize: imageSizeOf(envConfig),
    practisesOfficially: envConfig.practice_starts === "official",
  };
}

async function readTask(packs: FileSource, problemFile: string): Promise<LiberoTask> {
  const { task } = new BddlDocument(decodeText(await readAsset(packs, problemFile)));
  if (!task) throw new BenchwrightError("bad-pack", `${problemFile} is damaged. Install the LIBERO asset pack again.`);
  return task;
}

function officialScenario(
  packs: FileSource,
  { name, instruction, problemFile, startsFile }: OfficialTask,
  envConfig: EnvConfig,
): Scenario {
  const readsCamera = !!imageSizeOf(envConfig);
  return {
    name,
    manifest: manifestOf(name, "official"),
    successRule: "ends_episode",
    readsCamera,
    // The reference policies steer by the objects' poses.
    referencePolicy: readsCamera ? undefined : REFERENCE_POLICIES[name],
    async createEnv({ visuals = false } = {}) {
      const task = await readTask(packs, problemFile);
      return createLiberoEnv(packs, task, { name, instruction, startsFile, ...settingOf(envConfig) }, visuals);
    },
  };
}

/** `entry` is `libero` or one task's name. */
export async function openLibero(entry: string, carried: FileMap = new Map()): Promise<Benchmark> {
  const only = OFFICIAL_TASKS.find(({ name }) => name === entry);
  if (!only && entry !== SUITE) throw new BenchwrightError("unknown-benchmark", `LIBERO has no task "${entry}".`);
  const packs = packsOrCarried(carried);
  const selected = ({ suite, task_id }: EnvConfig): OfficialTask[] =>
    only
      ? [only]
      : OFFICIAL_TASKS.filter((task) => task.suite === suite && (task_id === WHOLE_SUITE || task_id === task.id));
  return {
    summary: summaryOf(only ?? WHOLE),
    manifest: manifestOf(entry, only ? "official" : "all"),
    bundle: { provider: SUITE, entry, files: new Map() },
    async wholeBundle(envConfig) {
      const reader = recordingSource(packs);
      for (const { name, problemFile, startsFile } of selected(envConfig)) {
        await readScene(reader, planOf(name, await readTask(reader, problemFile)), true);
        await readAsset(reader, startsFile);
      }
      return { provider: SUITE, entry, files: reader.files };
    },
    digest: await digestOf(entry, carried),
    revision: REVISION,
    select: (envConfig) => ({
      isSuite: envConfig.task_id === WHOLE_SUITE,
      scenarios: selected(envConfig).map((task) => officialScenario(packs, task, envConfig)),
    }),
  };
}

interface OwnFile {
  entry: string;
  bytes: Uint8Array;
  name?: string;
  carried?: FileMap;
}

/** A user's own task, which is what the file says. */
export async function ownBenchmark(
  task: LiberoTask,
  { entry, bytes, name, carried = new Map() }: OwnFile,
): Promise<Benchmark> {
  const packs = packsOrCarried(carried);
  const summary = summaryOf({ name: name ?? basename(entry).replace(/\.bddl$/i, ""), instruction: task.language });
  const manifest = manifestOf(summary.name, "own");
  const files = new Map([[entry, bytes]]);
  const scenarioOf = (envConfig: EnvConfig): Scenario => ({
    name: summary.name,
    manifest,
    successRule: "ends_episode",
    readsCamera: !!imageSizeOf(envConfig),
    createEnv: ({ visuals = false } = {}) =>
      createLiberoEnv(packs, task, { ...summary, ...settingOf(envConfig) }, visuals),
  });
  return {
    summary,
    manifest,
    bundle: { provider: "spec", entry, files },
    async wholeBundle() {
      const reader = recordingSource(packs);
      await readScene(reader, planOf(summary.name, task), true);
      return { provider: "spec", entry, files: new Map([...files, ...reader.files]) };
    },
    // What it says, so that comments, line ends and the file's name do not count.
    digest: await digestOf(JSON.stringify(task), carried),
    revision: REVISION,
    select: (envConfig) => ({ isSuite: false, scenarios: [scenarioOf(envConfig)] }),
  };
}
