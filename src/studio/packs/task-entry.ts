import { encodeText } from "../../files/file-source.ts";
import type { GalleryEntry } from "../gallery/gallery-entry.ts";
import { taskText } from "../gallery/template-texts.ts";
import { createFile } from "../workspace/file-actions.ts";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";

/** Opens a task file for the benchmark `name`, which it writes the first time. */
export function taskEntry(name: string, description: string, stem = name.replace("/", "-")): GalleryEntry {
  const path = `tasks/${stem}.task.yaml`;
  const open = (): void =>
    useWorkspace.getState().files.has(path) ? openFile(path) : createFile(path, encodeText(taskText(name)));
  return { name, description, open };
}
