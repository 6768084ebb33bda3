import { benchmarkName, SPEC_FILES, SUITE, specOf, specPath, TASKS } from "../../suites/playground/tasks.ts";
import type { GalleryEntry } from "../gallery/gallery-entry.ts";
import { addFolder } from "../workspace/file-actions.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";
import { taskEntry } from "./task-entry.ts";

const FOLDER = "playground-specs";

function openSpecs(): void {
  const first = specPath(TASKS[0]);
  const isCopied = useWorkspace.getState().files.has(`${FOLDER}/${first}`);
  openFile(`${isCopied ? FOLDER : addFolder(FOLDER, SPEC_FILES)}/${first}`);
}

/** Each opens without the pack, which the page then offers. */
export function playgroundEntries(): GalleryEntry[] {
  return [
    taskEntry(SUITE, "Choose an embodiment, then its robot and task."),
    ...TASKS.map((task) => taskEntry(benchmarkName(task), specOf(task).instruction)),
    { name: FOLDER, description: "A copy of these specs, for you to change.", open: openSpecs },
  ];
}
