import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import type { EpisodeStore, StoredEpisode } from "../../runs/episode-store.ts";

const NAME = "benchwright-study-episodes";
/** The database's version. */
const FORMAT = 1;

interface Schema extends DBSchema {
  episodes: { key: [run: string, scenario: number, episode: number, seed: number]; value: StoredEpisode };
}

async function withDatabase<Result>(use: (database: IDBPDatabase<Schema>) => Promise<Result>): Promise<Result> {
  let database: IDBPDatabase<Schema> | undefined;
  try {
    database = await openDB<Schema>(NAME, FORMAT, { upgrade: (fresh) => fresh.createObjectStore("episodes") });
    return await use(database);
  } catch (error) {
    throw new BenchwrightError("storage-failed", `The browser cannot store the study's episodes: ${messageOf(error)}`);
  } finally {
    database?.close();
  }
}

/** Its keys cover all that decides an episode, so every workspace of this browser shares it. */
export const browserEpisodeStore: EpisodeStore = {
  open: (key, { fresh }) =>
    withDatabase(async (database) => {
      const own = IDBKeyRange.bound([key], [key, Infinity]);
      if (fresh) await database.delete("episodes", own);
      return {
        episodes: await database.getAll("episodes", own),
        async add(each) {
          await withDatabase((open) => open.put("episodes", each, [key, each.scenario, each.episode, each.seed]));
        },
      };
    }),
};

export function clearStoredEpisodes(): Promise<void> {
  return withDatabase((database) => database.clear("episodes"));
}
