// What a rename or a deletion does to the files that refer to others.
import { applyEdits, type Edit } from "../../../document/text.ts";
import type { FileMap } from "../../../files/file-source.ts";
import { languageOf } from "../../language/languages.ts";
import type { Rewrite } from "../file-actions.ts";
import { isWithin, movedPath } from "../paths.ts";
import { bytesOf, isWholeText, textOf } from "../text-files.ts";
import { findReferences } from "./find-references.ts";
import type { Reference } from "./reference.ts";

/** Mending one include may bring the next to light. */
const MOST_ROUNDS = 12;
const IN_ORDER: Reference["kind"][] = ["include", "folder", "file"];

/** `file` will no longer find `target`. */
export type Breakage = Pick<Reference, "file" | "target">;

export interface MovePlan {
  rewrites: Rewrite[];
  /** What no rewriting mends, under the paths before the move. */
  broken: Breakage[];
}

/** A reference that a move has led astray. */
interface Stray {
  old: Reference;
  /** Where it should lead now. */
  target: string;
  /** What it has become, once for each model that its file is part of. */
  current: Reference[];
}

function distinct(references: readonly Breakage[]): Breakage[] {
  return [...new Map(references.map(({ file, target }) => [`${file}\n${target}`, { file, target }])).values()];
}

export async function brokenByDeleting(files: FileMap, path: string): Promise<Breakage[]> {
  return distinct(
    (await findReferences(files)).filter(
      ({ file, kind, target, state }) =>
        state !== "missing" && kind !== "folder" && isWithin(target, path) && !isWithin(file, path),
    ),
  );
}

function nameOf({ file, key }: Pick<Reference, "file" | "key">): string {
  return `${file}\n${key}`;
}

/** The edits, by file, that lead the first kind among `astray` that has any to their targets. */
function editsFor(files: FileMap, astray: readonly Stray[]): Map<string, Edit[]> {
  for (const kind of IN_ORDER) {
    const edits = new Map<string, Map<number, Edit>>();
    for (const { current, target } of astray.filter(({ old }) => old.kind === kind)) {
      const [edit, ...others] = current.map((reference) => reference.redirect?.(target));
      // A file that several models include is rewritten only where they agree.
      if (!edit || others.some((other) => other?.text !== edit.text)) continue;
      edits.set(current[0].file, (edits.get(current[0].file) ?? new Map()).set(edit.from, edit));
    }
    const useful = [...edits].flatMap(([file, byPlace]): [string, Edit[]][] => {
      const bytes = files.get(file) as Uint8Array;
      const text = textOf(file, bytes);
      const changes = [...byPlace.values()].filter((edit) => text.slice(edit.from, edit.to) !== edit.text);
      return changes.length > 0 && isWholeText(file, bytes) ? [[file, changes]] : [];
    });
    if (useful.length > 0) return new Map(useful);
  }
  return new Map();
}

/** Those of `wanted`, from before a move, that do not lead to the same file among `files`. */
async function findStrays(files: FileMap, wanted: Reference[], moved: (path: string) => string): Promise<Stray[]> {
  const now = new Map<string, Reference[]>();
  for (const reference of await findReferences(files))
    now.set(nameOf(reference), [...(now.get(nameOf(reference)) ?? []), reference]);
  return wanted
    .map((old) => ({
      old,
      target: moved(old.target),
      current: now.get(nameOf({ ...old, file: moved(old.file) })) ?? [],
    }))
    .filter(
      ({ old, target, current }) =>
        !current.some((each) => each.target === target && (each.state === "found" || each.state === old.state)),
    );
}

/** Rewrites references until each leads where it did, and reads them all again to be sure. */
export async function planMove(before: FileMap, from: string, to: string): Promise<MovePlan> {
  const moved = (path: string): string => movedPath(path, from, to);
  // What becomes another kind of file, as a backup does, has no references left to break.
  const wanted = (await findReferences(before)).filter(
    ({ file, state }) => state !== "missing" && languageOf(file).id === languageOf(moved(file)).id,
  );
  const files = new Map([...before].map(([path, bytes]) => [moved(path), bytes]));
  let astray = await findStrays(files, wanted, moved);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const edits = editsFor(files, astray);
    if (edits.size === 0) break;
    for (const [file, inFile] of edits) {
      const bytes = files.get(file) as Uint8Array;
      const { text } = applyEdits({ text: textOf(file, bytes), original: (offset) => offset }, inFile);
      files.set(file, bytesOf(file, text, bytes));
    }
    astray = await findStrays(files, wanted, moved);
  }
  return {
    rewrites: [...before]
      .map(([path, bytes]) => ({ path, before: bytes, after: files.get(moved(path)) as Uint8Array }))
      .filter((rewrite) => rewrite.before !== rewrite.after),
    broken: distinct(astray.map(({ old }) => old).filter(({ kind }) => kind !== "folder")),
  };
}
