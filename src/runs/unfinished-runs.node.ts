// The episodes of `run`, kept until its outputs are saved. A folder's name has the run's key and its owner, so that two
// runs of one command never share one.
import { mkdirSync, readdirSync, renameSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { messageOf } from "../core/error.ts";
import { digestBytes } from "../files/digest.ts";
import { encodeText } from "../files/file-source.ts";
import { benchwrightHome } from "../files/home.node.ts";
import { type EpisodePlace, lastAdded, openStoredRun, readTrace } from "./episode-files.node.ts";
import type { EpisodeTrace } from "./episode-job.ts";
import type { StoredRun } from "./episode-store.ts";

const KEPT_MS = 30 * 24 * 3600 * 1000;
/** Of a run on another machine that shares the home folder, nothing but its silence can be seen. */
const SILENCE_MS = 60_000;
const HOST = digestBytes(encodeText(hostname())).slice(0, 8);

export interface UnfinishedRun extends StoredRun {
  /** Whether an earlier run's episodes were there, and left alone. */
  isPassedOver: boolean;
  traceAt(place: EpisodePlace): EpisodeTrace | undefined;
  /** Drops what it and earlier runs of its key stored. */
  finish(): void;
}

function isAbandoned(root: string, name: string): boolean {
  const [, host, pid] = name.split(".");
  if (host !== HOST) return Date.now() - lastAdded(join(root, name)) > SILENCE_MS;
  try {
    // In a container, each run may have the same pid.
    return Number(pid) === process.pid || !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true });
}

/** The abandoned folders of the key, the latest first. Those of any key that are a month old are removed. */
function findEarlier(root: string, key: string): string[] {
  mkdirSync(root, { recursive: true, mode: 0o700 });
  const found = readdirSync(root)
    .filter((name) => /^[\da-f]+\.[\da-f]+\.\d+$/.test(name) && isAbandoned(root, name))
    .map((name) => ({ name, folder: join(root, name), at: lastAdded(join(root, name)) }))
    .sort((a, b) => b.at - a.at);
  const oldest = Date.now() - KEPT_MS;
  for (const { folder, at } of found) if (at < oldest) remove(folder);
  return found.filter(({ name, at }) => at >= oldest && name.startsWith(`${key}.`)).map(({ folder }) => folder);
}

/** Where the disk takes no more, the run goes on in memory, and `warn` is told once. */
export async function openUnfinishedRun(
  key: string,
  { resumes, warn }: { resumes: boolean; warn(message: string): void },
): Promise<UnfinishedRun> {
  const root = join(benchwrightHome(), "unfinished-runs");
  const folder = join(root, `${key}.${HOST}.${process.pid}`);
  const inMemory = new Map<string, EpisodeTrace>();
  let earlier: string[] = [];
  let disk: StoredRun | undefined;
  function giveUp(error: unknown): void {
    disk = undefined;
    warn(`This run could not resume if it were stopped. ${messageOf(error)}`);
  }

  try {
    earlier = findEarlier(root, key);
    const adopted = resumes ? earlier[0] : undefined;
    if (adopted !== folder) remove(folder);
    if (adopted) renameSync(adopted, folder);
    disk = await openStoredRun(folder);
  } catch (error) {
    giveUp(error);
  }
  return {
    episodes: disk?.episodes ?? [],
    isPassedOver: !resumes && earlier.length > 0,
    async add(stored) {
      try {
        await disk?.add(stored);
      } catch (error) {
        giveUp(error);
      }
      if (!disk && stored.result.trace) inMemory.set(`${stored.scenario} ${stored.episode}`, stored.result.trace);
    },
    traceAt: (place) => inMemory.get(`${place.scenario} ${place.episode}`) ?? readTrace(folder, place),
    finish() {
      try {
        for (const each of [folder, ...earlier]) remove(each);
      } catch {
        // The result is saved, and `warn` has been told of this disk.
      }
    },
  };
}
