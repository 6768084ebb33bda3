// The workspace as the studio runs it, without the editor and the simulation, so that a reload takes no time.
import { loadWorkspace } from "../../../src/studio/app/load-workspace.ts";
import { addParcel } from "../../../src/studio/workspace/add-files.ts";
import { deletePath, movePath } from "../../../src/studio/workspace/file-actions.ts";
import { resolveConflict, saveNow, useSaving, whileUnsaved } from "../../../src/studio/workspace/saving.ts";
import { changeFiles, useWorkspace } from "../../../src/studio/workspace/workspace-store.ts";

const toFiles = (texts: object) =>
  new Map(
    Object.entries(texts).map(([path, text]) => [path, Uint8Array.from(text, (each: string) => each.charCodeAt(0))]),
  );

/** What the page shows at this instant. Bytes travel as Latin-1. */
function shown() {
  const files = [...useWorkspace.getState().files].map(([path, bytes]) => [path, String.fromCharCode(...bytes)]);
  return { ...useSaving.getState(), files: Object.fromEntries(files) };
}

const actions = {
  look() {},
  edit: (texts) => changeFiles(toFiles(texts)),
  drop: (texts, folder) => void whileUnsaved(() => addParcel({ files: toFiles(texts) }, folder)).catch(() => {}),
  move: (from, to) => movePath(from, to).catch(() => {}),
  remove: deletePath,
  save: saveNow,
  keepBoth: (path) => resolveConflict(path, "both"),
};

const loaded = loadWorkspace();
globalThis.act = async (name, ...parameters) => {
  await loaded;
  await actions[name](...parameters);
  return shown();
};
