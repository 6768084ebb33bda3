import { create } from "zustand";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { sameBytes } from "../../files/file-source.ts";
import { freePath } from "./paths.ts";
import type { StoredFile, WorkspaceStorage } from "./storage.ts";
import { changeFiles, useWorkspace } from "./workspace-store.ts";

interface SavingState {
  /** Whether the page holds work that the storage lacks. */
  unsaved: boolean;
  /** Files that changed both here and elsewhere. Neither side is overwritten until the user chooses. */
  conflicts: readonly string[];
  failure?: string;
}

export const useSaving = create<SavingState>(() => ({ unsaved: false, conflicts: [] }));

/** What the storage held when we last looked. A file is unsaved while its array is not this one. */
const stored = new Map<string, StoredFile>();
/** The stamp that each refused write was based on. */
const refused = new Map<string, string | undefined>();
let storage: WorkspaceStorage;
let mustPull = true;
let mustRepeat = false;
let running: Promise<void> | undefined;

function isUnsaved(path: string): boolean {
  return useWorkspace.getState().files.get(path) !== stored.get(path)?.bytes;
}

function unsavedPaths(): string[] {
  return [...new Set([...useWorkspace.getState().files.keys(), ...stored.keys()])].filter(isUnsaved);
}

function remember(path: string, file: StoredFile | undefined): void {
  if (file) stored.set(path, file);
  else stored.delete(path);
}

/** Takes in what others wrote. */
async function pull(): Promise<void> {
  const stamps = await storage.list();
  const changed = [...new Set([...stamps.keys(), ...stored.keys()])].filter(
    (path) => stamps.get(path) !== stored.get(path)?.stamp,
  );
  const theirs: (StoredFile | undefined)[] = [];
  for (const path of changed) theirs.push(stamps.has(path) ? await storage.read(path) : undefined);

  // Nothing is awaited from here on, so no keystroke can come between a comparison and its consequence.
  const conflicts = new Set(useSaving.getState().conflicts);
  const adopted = new Map<string, Uint8Array | undefined>();
  for (const [place, path] of changed.entries()) {
    const [file, mine, base] = [theirs[place], useWorkspace.getState().files.get(path), stored.get(path)?.bytes];
    if (file && base && sameBytes(file.bytes, base)) {
      remember(path, { bytes: base, stamp: file.stamp });
      continue;
    }
    if (isUnsaved(path) && !sameBytes(file?.bytes, mine)) conflicts.add(path);
    else {
      conflicts.delete(path);
      adopted.set(path, file?.bytes);
    }
    remember(path, file);
  }
  if (changed.length > 0) useSaving.setState({ conflicts: [...conflicts] });
  if (adopted.size > 0) changeFiles(adopted);
}

/** Somebody else wrote first, so the next round reads their version. If that showed nothing new, trying again is futile. */
function noteRefusal(path: string, base: StoredFile | undefined): void {
  if (refused.has(path) && refused.get(path) === base?.stamp)
    throw new BenchwrightError("bad-path", `${path} clashes with a file that the studio cannot see. Rename it.`);
  refused.set(path, base?.stamp);
  mustPull = mustRepeat = true;
}

/** Writes what changed here: new content first, then deletions. One file's failure does not hold up the others. */
async function push(): Promise<void> {
  const failures: unknown[] = [];
  for (const path of unsavedPaths()) {
    const { files } = useWorkspace.getState();
    const [bytes, base] = [files.get(path), stored.get(path)];
    if (useSaving.getState().conflicts.includes(path)) continue;
    // A renamed file keeps its old name until it is safe under the new one.
    if (!bytes && [...files].some(([other, content]) => content === base?.bytes && isUnsaved(other))) continue;
    try {
      const stamp = await storage.write(path, bytes, base?.stamp);
      if (stamp === undefined) {
        noteRefusal(path, base);
        continue;
      }
      refused.delete(path);
      remember(path, bytes && { bytes, stamp });
      // A deletion may have made room.
      if (!bytes && failures.length > 0) mustRepeat = true;
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}

async function synchronise(): Promise<void> {
  do {
    mustRepeat = false;
    try {
      if (mustPull) {
        mustPull = false;
        await pull();
      }
      await push();
      useSaving.setState({ failure: undefined });
    } catch (error) {
      mustPull = true;
      useSaving.setState({ failure: messageOf(error) });
    }
    useSaving.setState({ unsaved: unsavedPaths().length > 0 });
  } while (mustRepeat);
  running = undefined;
}

/** Resolves once everything is saved that can be. */
export function saveNow(): Promise<void> {
  mustRepeat = true;
  running ??= Promise.resolve().then(synchronise);
  return running;
}

/** With `both`, the other version is kept under a new name. */
export function resolveConflict(path: string, keep: "mine" | "theirs" | "both"): void {
  const theirs = stored.get(path)?.bytes;
  useSaving.setState(({ conflicts }) => ({ conflicts: conflicts.filter((other) => other !== path) }));
  if (keep === "theirs") changeFiles([[path, theirs]]);
  if (keep === "both" && theirs) changeFiles([[freePath(useWorkspace.getState().files, path), theirs]]);
  saveNow();
}

/** Loads the workspace, and from then on keeps it and `place` the same. */
export function keepSaved(place: WorkspaceStorage): Promise<void> {
  storage = place;
  useWorkspace.subscribe(({ files }, before) => {
    if (files === before.files) return;
    useSaving.setState({ unsaved: true });
    saveNow();
  });
  storage.watch(() => {
    mustPull = true;
    saveNow();
  });
  return saveNow();
}
