import { relative } from "pathe";
import type { Edit } from "../../../document/text.ts";

/** One place where a file names another, or a folder. */
export interface Reference {
  file: string;
  /** Tells it from the others in `file`, and stays when paths are rewritten. */
  key: string;
  /** An include decides which model a file is part of, and a folder where the model's other files are. */
  kind: "include" | "folder" | "file";
  /** Where it leads, or else where the file is looked for first. */
  target: string;
  /** A guess is found where the reference does not say, with a warning. */
  state: "found" | "guessed" | "missing";
  /** The change to the text of `file` that makes it lead to `target`, if there is one. */
  redirect?(target: string): Edit | undefined;
}

/** How `target` is written to be found from `folder`. */
export function pathFrom(folder: string, target: string): string {
  // Deep enough that no `..` in a folder's name is lost at the top.
  const top = "/_".repeat(64);
  return relative(`${top}/${folder}`, `${top}/${target}`) || ".";
}
