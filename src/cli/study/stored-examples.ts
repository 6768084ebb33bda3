// A picture costs a scene with its visuals and an episode's steps, so it is kept beside its episode.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { digestBytes } from "../../files/digest.ts";
import { readTrace } from "../../runs/episode-files.node.ts";
import type { FailureExample } from "../../studies/failures.ts";
import type { StoredExample } from "../../studies/report/pictures.ts";

/** `folder` is that of its cell's episodes. Nothing where its actions were not kept. */
export function storedExample(folder: string, example: FailureExample): StoredExample | undefined {
  const actions = readTrace(folder, example)?.actions;
  if (!actions) return undefined;
  // An episode that faulted may have been played again since, with other actions.
  const digest = digestBytes(new Uint8Array(actions.buffer, actions.byteOffset, actions.byteLength)).slice(0, 16);
  const path = join(folder, `picture-${example.scenario}-${example.seed}-${example.step}-${digest}`);
  const stored: StoredExample = {
    actions,
    keep(picture) {
      try {
        writeFileSync(path, JSON.stringify(picture));
      } catch {
        // The next report draws it again.
      }
    },
  };
  try {
    return { ...stored, picture: JSON.parse(readFileSync(path, "utf8")) };
  } catch {
    // Not drawn yet, or cut short by a kill.
    return stored;
  }
}
