import { expect, test } from "vitest";
import { decodeText, encodeText } from "../../files/file-source.ts";
import { keepSaved, resolveConflict, saveNow, useSaving } from "./saving.ts";
import type { StoredFile } from "./storage.ts";
import { changeFiles } from "./workspace-store.ts";

test("keeping both overwrites the other version only once its copy is saved", async () => {
  const files = new Map<string, StoredFile>();
  const texts = () => Object.fromEntries([...files].map(([path, { bytes }]) => [path, decodeText(bytes)]));
  let [writes, isFull] = [0, true];
  function put(path: string, bytes?: Uint8Array) {
    const stamp = String(writes++);
    if (bytes) files.set(path, { bytes, stamp });
    else files.delete(path);
    return stamp;
  }
  async function clash(mine: string | undefined, theirs: string) {
    put("a.md", encodeText(theirs));
    changeFiles([["a.md", mine === undefined ? undefined : encodeText(mine)]]);
    await saveNow();
    expect(useSaving.getState().conflicts).toEqual(["a.md"]);
    resolveConflict("a.md", "both");
    await saveNow();
  }
  put("a.md", encodeText("first"));
  await keepSaved({
    list: async () => ({ stamps: new Map([...files].map(([path, { stamp }]) => [path, stamp])), unlisted: 0 }),
    read: async (path) => files.get(path),
    // A full disk has room to replace a file, but none for another.
    write: async (all) =>
      all.map(({ path, bytes, base }) => {
        if (files.get(path)?.stamp !== base) return undefined;
        return isFull && !files.has(path) ? new Error("Full.") : put(path, bytes);
      }),
    async move() {},
    watch() {},
  });

  await clash("mine", "theirs");
  expect([texts(), useSaving.getState().failure]).toEqual([{ "a.md": "theirs" }, "Full."]);
  isFull = false;
  await saveNow();
  expect(texts()).toEqual({ "a.md": "mine", "a-2.md": "theirs" });

  // Where this side deleted the file, the other version keeps its name.
  await clash(undefined, "again");
  changeFiles([["a.md", encodeText("edited")]]);
  await saveNow();
  expect([texts()["a.md"], useSaving.getState().unsaved]).toEqual(["edited", false]);
});
