import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { isInstalled, type PackRecord, type PackStore, recordOf } from "./pack-store.ts";
import type { Pack } from "./packs.ts";

interface Stored extends DBSchema {
  packs: { key: string; value: PackRecord };
  /** One entry a file, since a task reads few of a large pack's. */
  files: { key: [pack: string, path: string]; value: Uint8Array };
}

let opened: Promise<IDBPDatabase<Stored>> | undefined;

function database(): Promise<IDBPDatabase<Stored>> {
  opened ??= openDB<Stored>("benchwright-packs", 1, {
    upgrade(created) {
      created.createObjectStore("packs");
      created.createObjectStore("files");
    },
  });
  return opened;
}

function keyOf({ name, version }: Pack): string {
  return `${name}/${version}`;
}

function arrivedKeyOf(pack: Pack): string {
  return `${keyOf(pack)}.download`;
}

/** An array sorts after every string. */
function filesOf(key: string): IDBKeyRange {
  return IDBKeyRange.bound([key], [key, []]);
}

/** The page and its workers share it. */
export const packStore: PackStore = {
  locate: () => "this browser",
  has: async (pack) => isInstalled(pack, await (await database()).get("packs", keyOf(pack))),
  read: async (pack, path) => (await database()).get("files", [keyOf(pack), path]),
  arrived: {
    read: async (pack, path) => (await database()).get("files", [arrivedKeyOf(pack), path]),
    keep: async (pack, path, bytes) => void (await (await database()).put("files", bytes, [arrivedKeyOf(pack), path])),
    clear: async (pack) => (await database()).delete("files", filesOf(arrivedKeyOf(pack))),
  },
  async write(pack, files) {
    try {
      const change = (await database()).transaction(["packs", "files"], "readwrite");
      await Promise.all([
        change.objectStore("files").delete(filesOf(arrivedKeyOf(pack))),
        ...[...files].map(([path, bytes]) => change.objectStore("files").put(bytes, [keyOf(pack), path])),
        change.objectStore("packs").put(recordOf(pack), keyOf(pack)),
        change.done,
      ]);
    } catch (error) {
      throw new BenchwrightError("storage", `This browser cannot keep the ${pack.title} pack: ${messageOf(error)}`);
    }
  },
  async remove(pack) {
    const change = (await database()).transaction(["packs", "files"], "readwrite");
    await Promise.all([
      change.objectStore("files").delete(filesOf(keyOf(pack))),
      change.objectStore("files").delete(filesOf(arrivedKeyOf(pack))),
      change.objectStore("packs").delete(keyOf(pack)),
      change.done,
    ]);
  },
};
