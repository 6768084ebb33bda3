import { benchmarkName, INSTRUCTIONS, MT10, SUITE } from "../../suites/metaworld/names.ts";
import { bundledFolder } from "../gallery/bundled-benchmarks.ts";
import type { GalleryEntry } from "../gallery/gallery-entry.ts";
import { addFolder } from "../workspace/file-actions.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";
import { taskEntry } from "./task-entry.ts";

const EXAMPLE = "sawyer-lift";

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
