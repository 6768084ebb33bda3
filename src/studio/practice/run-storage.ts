// Runs have a database of their own, so the workspace's format does not change with theirs.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { BenchwrightError } from "../../core/error.ts";
import { digestBytes } from "../../files/digest.ts";
import type { FileMap } from "../../files/file-source.ts";
import type { EpisodeTrace } from "../../runs/episode-job.ts";
import { launch } from "../app/launch.ts";
import { entryOf, type Run, type RunEntry } from "./run.ts";

export const RUNS_DATABASE = `benchwright-runs.${launch.folder ?? ""}`;
/** The database's version. */
const FORMAT = 1;

type Digests = Map<string, string>;
type Listed<Holder> = Omit<NonNullable<Holder>, "files"> & { files: Digests };

interface Contents {
  result: Run["result"];
  bundle?: Listed<Run["bundle"]>;
  policyFiles?: Listed<Run["policyFiles"]>;
  digests: string[];
}

/** Files are kept by their digests, so a hundred runs of one scene hold its meshes once. */
interface Schema extends DBSchema {
  entries: { key: string; value: RunEntry };
  contents: { key: string; value: Contents; indexes: { digests: string } };
  traces: { key: [run: string, slot: number]; value: EpisodeTrace };
  files: { key: string; value: Uint8Array };
}

const STORES = ["entries", "contents", "traces", "files"] as const;
let connection: Promise<IDBPDatabase<Schema>> | undefined;

function disconnect(): void {
  connection?.then((database) => database.close());
  connection = undefined;
}

function connect(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>(RUNS_DATABASE, FORMAT, {
    upgrade(database) {
      database.createObjectStore("entries", { keyPath: "id" });
      database.createObjectStore("contents").createIndex("digests", "digests", { multiEntry: true });
      database.createObjectStore("traces");
      database.createObjectStore("files");
    },
    blocking: disconnect,
    terminated: disconnect,
  });
  return connection;
}

export async function listRuns(): Promise<RunEntry[]> {
  return (await connect()).getAll("entries");
}

/** Whole or not at all. `traces` join those that the run has; a slot without one loses it. */
export async function writeRun(run: Run, traces: ReadonlyMap<number, EpisodeTrace | undefined>): Promise<void> {
  const contents = new Map<string, Uint8Array>();
  function listed<Holder extends { files: FileMap }>(holder: Holder | undefined): Listed<Holder> | undefined {
    const files: Digests = new Map();
    for (const [path, bytes] of holder?.files ?? []) {
      const digest = digestBytes(bytes);
      files.set(path, digest);
      contents.set(digest, bytes);
    }
    return holder && { ...holder, files };
  }
  const held = { result: run.result, bundle: listed(run.bundle), policyFiles: listed(run.policyFiles) };
  const transaction = (await connect()).transaction(STORES, "readwrite");
  const [files, slots] = [transaction.objectStore("files"), transaction.objectStore("traces")];
  await Promise.all([
    transaction.done,
    transaction.objectStore("entries").put(entryOf(run)),
    transaction.objectStore("contents").put({ ...held, digests: [...contents.keys()] }, run.id),
    ...[...traces].map(([slot, trace]) => (trace ? slots.put(trace, [run.id, slot]) : slots.delete([run.id, slot]))),
    // A view would take its whole buffer along.
    ...[...contents].map(async ([digest, bytes]) => (await files.count(digest)) || files.put(bytes.slice(), digest)),
  ]);
}

export async function readRun(id: string): Promise<Run | undefined> {
  const transaction = (await connect()).transaction(STORES);
  const entry = await transaction.objectStore("entries").get(id);
  const contents = await transaction.objectStore("contents").get(id);
  if (!entry || !contents) return undefined;
  async function filled<Holder extends { files: Digests }>(
    holder: Holder | undefined,
  ): Promise<(Omit<Holder, "files"> & { files: FileMap }) | undefined> {
    const files = new Map<string, Uint8Array>();
    for (const [path, digest] of holder?.files ?? [])
      files.set(path, (await transaction.objectStore("files").get(digest)) as Uint8Array);
    return holder && { ...holder, files };
  }
  const { result, bundle, policyFiles } = contents;
  return { ...entry, result, bundle: await filled(bundle), policyFiles: await filled(policyFiles) };
}

export async function readTrace(id: string, slot: number): Promise<EpisodeTrace> {
  const trace = await (await connect()).get("traces", [id, slot]);
  if (!trace) throw new BenchwrightError("missing-file", "That episode has been deleted, perhaps in another tab.");
  return trace;
}

export async function writeName(id: string, name: string): Promise<void> {
  const { store, done } = (await connect()).transaction("entries", "readwrite");
  const entry = await store.get(id);
  await Promise.all([done, entry && store.put({ ...entry, name })]);
}

/** With the files that no other run has. */
export async function eraseRun(id: string): Promise<void> {
  const transaction = (await connect()).transaction(STORES, "readwrite");
  const contents = transaction.objectStore("contents");
  const { digests = [] } = (await contents.get(id)) ?? {};
  await Promise.all([
    transaction.done,
    contents.delete(id),
    transaction.objectStore("entries").delete(id),
    transaction.objectStore("traces").delete(IDBKeyRange.bound([id, 0], [id, Infinity])),
    ...digests.map(
      async (digest) =>
        (await contents.index("digests").count(digest)) || transaction.objectStore("files").delete(digest),
    ),
  ]);
}
