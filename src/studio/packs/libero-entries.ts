import { basename } from "pathe";
import { encodeText } from "../../files/file-source.ts";
import { installedPacks } from "../../files/packs/installed.ts";
import { STARTER_PROBLEM } from "../../suites/libero/bddl/starter.ts";
import { OFFICIAL_TASKS, type OfficialTask, WHOLE } from "../../suites/libero/names.ts";
import { summaryOf, TASK_NAMES } from "../../suites/robosuite/names.ts";
import type { GalleryEntry } from "../gallery/gallery-entry.ts";
import { usePreview } from "../preview/preview-store.ts";
import { createFile } from "../workspace/file-actions.ts";
import { freePath } from "../workspace/paths.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { taskEntry } from "./task-entry.ts";

/** One for each arena. */
const SHOWCASE = [
  ["libero_spatial", 0, "Tabletop"],
  ["libero_object", 0, "Floor"],
  ["libero_90", 47, "Living room"],
  ["libero_10", 2, "Kitchen"],
  ["libero_10", 5, "Study"],
] as const;

export const ROBOSUITE_ENTRIES: GalleryEntry[] = TASK_NAMES.map(summaryOf).map(({ name, instruction }) =>
  taskEntry(name, instruction),
);

function officialTask(suite: unknown, id: unknown): OfficialTask | undefined {
  return OFFICIAL_TASKS.find((task) => task.suite === suite && task.id === id);
}

function taskOnShow(): OfficialTask | undefined {
  const { benchmark, envConfig } = usePreview.getState();
  if (benchmark?.bundle.provider !== WHOLE.name) return undefined;
  return (
    OFFICIAL_TASKS.find(({ name }) => name === benchmark.bundle.entry) ??
    officialTask(envConfig.suite, envConfig.task_id)
  );
}

function createBddl(name: string, bytes: Uint8Array): void {
  createFile(freePath(useWorkspace.getState().files, `libero/${name}`), bytes);
}

function copyEntry({ problemFile, instruction }: OfficialTask): GalleryEntry {
  return {
    name: "Edit this task",
    description: `A copy of the BDDL of "${instruction}".`,
    open: async () => createBddl(basename(problemFile), (await installedPacks.read(problemFile)) as Uint8Array),
  };
}

export function liberoEntries(): GalleryEntry[] {
  const shown = taskOnShow();
  return [
    taskEntry(WHOLE.name, "Any of the 130 tasks, or a whole suite."),
    ...SHOWCASE.map(([suite, id, arena]) => {
      const { name, instruction } = officialTask(suite, id) as OfficialTask;
      return { ...taskEntry(name, `${arena}: ${instruction}.`, `${suite}-${id}`), name: `${suite} ${id}` };
    }),
    {
      name: "New BDDL task",
      description: "A small task to make your own. The preview follows your edits.",
      open: () => createBddl("my-task.bddl", encodeText(STARTER_PROBLEM)),
    },
    ...(shown ? [copyEntry(shown)] : []),
  ];
}
