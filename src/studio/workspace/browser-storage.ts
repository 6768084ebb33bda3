import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import type { WorkspaceStorage } from "./storage.ts";

const NAME = "benchwright-workspace";
/** The workspace's format, which is the database's version. */
const FORMAT = 1;

/** Stamps stand apart, so that listing reads no mesh. */
interface Schema extends DBSchema {
  bytes: { key: string; value: Uint8Array };
  stamps: { key: string; value: string };
}

function explain(error: unknown): BenchwrightError {
  const name = error instanceof DOMException ? error.name : "";
  if (name === "QuotaExceededError")
    return new BenchwrightError("storage-full", "The browser's storage is full. Delete files or free disk space.");
  if (name === "VersionError")
    return new BenchwrightError(
      "newer-format",
      "A newer Benchwright saved this browser's workspace, so it is left untouched. Open it with that version.",
    );
  return new BenchwrightError("storage-failed", `The browser's storage failed: ${messageOf(error)}`);
}

export function browserStorage(): WorkspaceStorage {
  const otherTabs = new BroadcastChannel(NAME);
  let connection: IDBPDatabase<Schema> | undefined;

  function disconnect(): void {
    connection?.close();
    connection = undefined;
  }

  async function withDatabase<T>(use: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
    try {
      connection ??= await openDB<Schema>(NAME, FORMAT, {
        upgrade(database) {
          database.createObjectStore("bytes");
          database.createObjectStore("stamps");
        },
        blocking: disconnect,
        terminated: disconnect,
      });
      return await use(connection);
    } catch (error) {
      throw explain(error);
    }
  }

  return {
    list: () =>
      withDatabase(async (database) => {
        const { store } = database.transaction("stamps");
        const [paths, stamps] = await Promise.all([store.getAllKeys(), store.getAll()]);
        return new Map(paths.map((path, place) => [path, stamps[place]]));
      }),
    read: (path) =>
      withDatabase(async (database) => {
        const transaction = database.transaction(["bytes", "stamps"]);
        const bytes = await transaction.objectStore("bytes").get(path);
        const stamp = await transaction.objectStore("stamps").get(path);
        return bytes && stamp ? { bytes, stamp } : undefined;
      }),
    write: (path, bytes, base) =>
      withDatabase(async (database) => {
        const transaction = database.transaction(["bytes", "stamps"], "readwrite");
        const [contents, stamps] = [transaction.objectStore("bytes"), transaction.objectStore("stamps")];
        if ((await stamps.get(path)) !== base) return undefined;
        const stamp = crypto.getRandomValues(new Uint32Array(2)).join("-");
        await Promise.all([
          bytes ? contents.put(bytes, path) : contents.delete(path),
          bytes ? stamps.put(stamp, path) : stamps.delete(path),
          transaction.done,
        ]);
        otherTabs.postMessage(path);
        return stamp;
      }),
    watch: (listener) => otherTabs.addEventListener("message", listener),
  };
}
