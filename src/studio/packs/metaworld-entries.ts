import { encodeText } from "../../files/file-source.ts";
import { benchmarkName, INSTRUCTIONS, MT10, SUITE } from "../../suites/metaworld/names.ts";
import { bundledFolder } from "../gallery/bundled-benchmarks.ts";
import type { GalleryEntry } from "../gallery/gallery-entries.ts";
import { taskText } from "../gallery/template-texts.ts";
import { addFolder, createFile } from "../workspace/file-actions.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";

const EXAMPLE = "sawyer-lift";

function taskEntry(name: string, description: string): GalleryEntry {
  const path = `tasks/${name.replace("/", "-")}.task.yaml`;
  const open = (): void =>
    useWorkspace.getState().files.has(path) ? openFile(path) : createFile(path, encodeText(taskText(name)));
  return { name, description, open };
}

function openExample(): void {
  const isCopied = useWorkspace.getState().files.has(`${EXAMPLE}/${EXAMPLE}.yaml`);
  openFile(`${isCopied ? EXAMPLE : addFolder(EXAMPLE, bundledFolder(`examples/${EXAMPLE}`))}/${EXAMPLE}.yaml`);
}

/** Each opens without the pack, which the page then offers. */
export const METAWORLD_ENTRIES: GalleryEntry[] = [
  taskEntry(SUITE, "MT10, MT50, or any one of the fifty tasks."),
  ...MT10.map((task) => taskEntry(benchmarkName(task), INSTRUCTIONS[task])),
  { name: EXAMPLE, description: "A spec of your own on a Meta-World scene.", open: openExample },
];
