import { create } from "zustand";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { sameBytes } from "../../files/file-source.ts";
import type { Drafts } from "./drafts.ts";
import { freePath, isWithin, movedPath } from "./paths.ts";
import type { StoredFile, WorkspaceStorage, Write } from "./storage.ts";
import { changeFiles, useWorkspace } from "./workspace-store.ts";

interface SavingState {
  /** Whether the page holds work that the storage lacks. */
  unsaved: boolean;
  /** Whether that work is safe among the drafts. */
  isDrafted: boolean;
  /** Files that changed both here and elsewhere. Neither side is overwritten until the user chooses. */
  conflicts: readonly string[];
  /** How many files of the folder on disk the studio does not load. */
  unlisted: number;
  failure?: string;
}

export const useSaving = create<SavingState>(() => ({ unsaved: false, isDrafted: false, conflicts: [], unlisted: 0 }));

/** No file has this stamp, so a draft that is based on it comes back as a conflict. */
const CONTESTED = "contested";

/** What the storage held when we last looked. A file is unsaved while its array is not this one. */
let stored = new Map<string, StoredFile>();
/** The stamp that each refused write was based on. */
const refused = new Map<string, string | undefined>();
/** Where "Keep both" put the other version of a file. Until that copy is saved, the file is its only place. */
const copies = new Map<string, string>();
let storage: WorkspaceStorage;
let drafts: Drafts | undefined;
let hasInherited = false;
let mustPull = true;
let mustRepeat = false;
let running: Promise<void> | undefined;
let lastTurn: Promise<unknown> = Promise.resolve();
let changesUnderWay = 0;
let reports = 0;

/** The storage does one job at a time. */
function inTurn<T>(job: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(job);
  lastTurn = turn.catch(() => {});
  return turn;
}

function isUnsaved(path: string): boolean {
  return useWorkspace.getState().files.get(path) !== stored.get(path)?.bytes;
}

export function areSaved(paths: Iterable<string>): boolean {
  return ![...paths].some(isUnsaved);
}

/** Deletions come first, since they make room. */
function unsavedWrites(): Write[] {
  const { files } = useWorkspace.getState();
  const conflicts = new Set(useSaving.getState().conflicts);
  return [...[...stored.keys()].filter((path) => !files.has(path)), ...files.keys()]
    .filter(isUnsaved)
    .map((path) => ({ path, bytes: files.get(path), base: conflicts.has(path) ? CONTESTED : stored.get(path)?.stamp }));
}

function reportUnsaved(): void {
  const writes = unsavedWrites();
  const report = ++reports;
  useSaving.setState({ unsaved: writes.length > 0 || changesUnderWay > 0 });
  const noteDrafts = (isDrafted: boolean): void => void (report === reports && useSaving.setState({ isDrafted }));
  drafts?.keep(writes).then(
    () => noteDrafts(changesUnderWay === 0),
    () => noteDrafts(false),
  );
}

function reportChange(): void {
  useSaving.setState({ isDrafted: false });
  reportUnsaved();
}

function remember(path: string, file: StoredFile | undefined): void {
  if (file) stored.set(path, file);
  else stored.delete(path);
}

/** Takes in what others wrote. */
async function pull(): Promise<void> {
  const { stamps, unlisted } = await storage.list();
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
  useSaving.setState({ unlisted, ...(changed.length > 0 && { conflicts: [...conflicts] }) });
  if (adopted.size > 0) changeFiles(adopted);
}

/** Takes up the work that earlier pages could not save. A second draft of one file gets a name of its own. */
function restore(inherited: readonly Write[]): void {
  const files = new Map(useWorkspace.getState().files);
  const conflicts = new Set(useSaving.getState().conflicts);
  const restored = new Map<string, Uint8Array | undefined>();
  for (const { path, bytes, base } of inherited) {
    if (sameBytes(files.get(path), bytes)) continue;
    const isSecond = restored.has(path) || isUnsaved(path);
    if (isSecond && !bytes) continue;
    const place = isSecond ? freePath(files, path) : path;
    if (!isSecond && base !== stored.get(path)?.stamp) conflicts.add(path);
    restored.set(place, bytes);
    if (bytes) files.set(place, bytes);
  }
  useSaving.setState({ conflicts: [...conflicts] });
  if (restored.size > 0) changeFiles(restored);
}

/** Writes what changed here. */
async function push(): Promise<void> {
  for (const [path, copy] of copies) if (!isUnsaved(copy)) copies.delete(path);
  const writes = unsavedWrites().filter(({ path, base }) => base !== CONTESTED && !copies.has(path));
  if (writes.length === 0) return;
  let failure: Error | undefined;
  for (const [place, outcome] of (await storage.write(writes)).entries()) {
    const { path, bytes, base } = writes[place];
    if (outcome instanceof Error) failure ??= outcome;
    else if (outcome !== undefined) {
      refused.delete(path);
      remember(path, bytes && { bytes, stamp: outcome });
      mustRepeat ||= [...copies.values()].includes(path);
    } else if (refused.has(path) && refused.get(path) === base)
      // Reading again showed nothing new, so trying again is futile.
      failure ??= new BenchwrightError(
        "bad-path",
        `${path} clashes with a file that the studio cannot see. Rename it.`,
      );
    else {
      // Somebody else wrote first, so the next round reads their version.
      refused.set(path, base);
      mustPull = mustRepeat = true;
    }
  }
  if (failure) throw failure;
}

async function synchronise(): Promise<void> {
  mustRepeat = false;
  try {
    if (mustPull) {
      mustPull = false;
      await pull();
    }
    if (drafts && !hasInherited) {
      // Drafts that cannot be read wait for the next page.
      restore(await drafts.inherit().catch(() => []));
      hasInherited = true;
    }
    await push();
    useSaving.setState({ failure: undefined });
  } catch (error) {
    mustPull = true;
    useSaving.setState({ failure: messageOf(error) });
  }
  reportUnsaved();
}

/** Resolves once everything is saved that can be. */
export function saveNow(): Promise<void> {
  mustRepeat = true;
  running ??= (async () => {
    while (mustRepeat) await inTurn(synchronise);
    running = undefined;
  })();
  return running;
}

/** The workspace counts as unsaved from the start of `change`, which takes a while to reach it. */
export async function whileUnsaved<T>(change: () => Promise<T>): Promise<T> {
  changesUnderWay++;
  reportChange();
  try {
    return await change();
  } finally {
    changesUnderWay--;
    reportUnsaved();
  }
}

/** Renames in the storage, and only then lets `follow` do the same on the page. If it fails, nothing has changed. */
export function moveStored(from: string, to: string, follow: () => void): Promise<void> {
  return inTurn(async () => {
    if ([...stored.keys()].some((path) => isWithin(path, from))) await storage.move(from, to);
    stored = new Map([...stored].map(([path, file]) => [movedPath(path, from, to), file]));
    useSaving.setState(({ conflicts }) => ({ conflicts: conflicts.map((path) => movedPath(path, from, to)) }));
    // A rename may change stamps.
    mustPull = true;
    follow();
  });
}

/** With `both`, the other version is kept under a new name. */
export function resolveConflict(path: string, keep: "mine" | "theirs" | "both"): void {
  const theirs = stored.get(path)?.bytes;
  useSaving.setState(({ conflicts }) => ({ conflicts: conflicts.filter((other) => other !== path) }));
  if (keep === "theirs") changeFiles([[path, theirs]]);
  if (keep === "both" && theirs) {
    const copy = freePath(useWorkspace.getState().files, path);
    if (copy !== path) copies.set(path, copy);
    changeFiles([[copy, theirs]]);
  }
  saveNow();
}

/** Loads the workspace, and from then on keeps it and `place` the same. What `place` lacks waits in `waiting`. */
export function keepSaved(place: WorkspaceStorage, waiting?: Drafts): Promise<void> {
  [storage, drafts] = [place, waiting];
  useWorkspace.subscribe(({ files }, before) => {
    if (files === before.files) return;
    reportChange();
    saveNow();
  });
  storage.watch(() => {
    mustPull = true;
    saveNow();
  });
  return saveNow();
}
