import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { isWithin, movedPath } from "./paths.ts";
import type { WorkspaceStorage, Write, WriteOutcome } from "./storage.ts";

const NAME = "benchwright-workspace";
/** The workspace's format, which is the database's version. */
const FORMAT = 1;

/** Stamps stand apart, so that listing reads no mesh. */
interface Schema extends DBSchema {
  bytes: { key: string; value: Uint8Array };
  stamps: { key: string; value: string };
}

type Change = IDBPTransaction<Schema, ["bytes", "stamps"], "readwrite">;

function explain(error: unknown): BenchwrightError {
  if (error instanceof BenchwrightError) return error;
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

async function writeAll(change: Change, writes: readonly Write[]): Promise<WriteOutcome[]> {
  const [contents, stamps] = [change.objectStore("bytes"), change.objectStore("stamps")];
  return Promise.all(
    writes.map(async ({ path, bytes, base }) => {
      if ((await stamps.get(path)) !== base) return undefined;
      const stamp = crypto.getRandomValues(new Uint32Array(2)).join("-");
      await (bytes ? contents.put(bytes, path) : contents.delete(path));
      await (bytes ? stamps.put(stamp, path) : stamps.delete(path));
      return stamp;
    }),
  );
}

async function moveAll(change: Change, from: string, to: string): Promise<void> {
  const paths = await change.objectStore("stamps").getAllKeys();
  if (paths.some((path) => isWithin(path, to) || isWithin(to, path)))
    throw new BenchwrightError("file-exists", `${to} already exists.`);
  for (const store of [change.objectStore("bytes"), change.objectStore("stamps")])
    for (const path of paths.filter((each) => isWithin(each, from))) {
      await store.put((await store.get(path)) as never, movedPath(path, from, to));
      await store.delete(path);
    }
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

  /** All of it happens or none, even if the page closes midway. It resolves once the disk has it. */
  function atomically<T>(work: (change: Change) => Promise<T>): Promise<T> {
    return withDatabase(async (database) => {
      const change: Change = database.transaction(["bytes", "stamps"], "readwrite", { durability: "strict" });
      const working = work(change).catch((error) => {
        if (!change.error) change.abort();
        throw error;
      });
      const [result] = await Promise.all([working, change.done]).catch(async (error) => {
        // An abort has no cause of its own.
        throw change.error ?? (await working.then(() => error));
      });
      otherTabs.postMessage("changed");
      return result;
    });
  }

  async function write(writes: readonly Write[]): Promise<WriteOutcome[]> {
    try {
      return await atomically((change) => writeAll(change, writes));
    } catch (error) {
      if (writes.length === 1) return [explain(error)];
      // What does not fit together may fit in part.
      const outcomes: WriteOutcome[] = [];
      for (const each of writes) outcomes.push(...(await write([each])));
      return outcomes;
    }
  }

  return {
    list: () =>
      withDatabase(async (database) => {
        const { store } = database.transaction("stamps");
        const [paths, stamps] = await Promise.all([store.getAllKeys(), store.getAll()]);
        return { stamps: new Map(paths.map((path, place) => [path, stamps[place]])), unlisted: 0 };
      }),
    read: (path) =>
      withDatabase(async (database) => {
        const transaction = database.transaction(["bytes", "stamps"]);
        const bytes = await transaction.objectStore("bytes").get(path);
        const stamp = await transaction.objectStore("stamps").get(path);
        return bytes && stamp ? { bytes, stamp } : undefined;
      }),
    write,
    move: (from, to) => atomically((change) => moveAll(change, from, to)),
    watch: (listener) => otherTabs.addEventListener("message", listener),
  };
}
