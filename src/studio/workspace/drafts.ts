import { type DBSchema, openDB } from "idb";
import type { Write } from "./storage.ts";

const NAME = "benchwright-drafts";
/** The drafts' format, which is the database's version. */
const FORMAT = 1;

/** Each version of a draft has a key of its own, so two tabs never overwrite each other's. */
type Key = [folder: string, id: string];

interface Schema extends DBSchema {
  drafts: { key: Key; value: Write };
}

/** The writes that a folder on disk has not yet taken. They outlast the page, and the server. */
export interface Drafts {
  /** What earlier pages left. It stays stored until the next `keep`. */
  inherit(): Promise<Write[]>;
  /** Replaces this page's drafts, all or none. */
  keep(writes: readonly Write[]): Promise<void>;
}

export async function openDrafts(folder: string): Promise<Drafts> {
  const database = await openDB<Schema>(NAME, FORMAT, {
    upgrade: (created) => void created.createObjectStore("drafts"),
    blocking: () => database.close(),
  });
  let kept = new Map<string, Write & { key: Key }>();
  const outdated = new Set<Key>();
  let lastStored: Promise<unknown> = Promise.resolve();

  async function store(added: (Write & { key: Key })[], removed: Key[]): Promise<void> {
    const transaction = database.transaction("drafts", "readwrite");
    const requests = [
      ...added.map(({ key, ...write }) => transaction.store.put(write, key)),
      ...removed.map((key) => transaction.store.delete(key)),
    ];
    // It then completes even if the page closes.
    transaction.commit();
    await Promise.all([...requests, transaction.done]);
    for (const key of removed) outdated.delete(key);
  }

  return {
    async inherit() {
      const { store } = database.transaction("drafts");
      const range = IDBKeyRange.bound([folder], [folder, []]);
      const [keys, writes] = await Promise.all([store.getAllKeys(range), store.getAll(range)]);
      for (const key of keys) outdated.add(key);
      return writes;
    },
    async keep(writes) {
      const before = kept;
      kept = new Map(
        writes.map((write) => {
          const known = before.get(write.path);
          const isSame = known && known.bytes === write.bytes && known.base === write.base;
          return [write.path, isSame ? known : { ...write, key: [folder, crypto.randomUUID()] }];
        }),
      );
      for (const draft of before.values()) if (kept.get(draft.path) !== draft) outdated.add(draft.key);
      const added = [...kept.values()].filter((draft) => before.get(draft.path) !== draft);
      if (added.length > 0 || outdated.size > 0)
        lastStored = store(added, [...outdated]).catch((error) => {
          // The next call stores them all afresh.
          for (const { key } of kept.values()) outdated.add(key);
          kept = new Map();
          throw error;
        });
      await lastStored;
    },
  };
}
