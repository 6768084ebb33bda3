// A run's episodes on disk. `episodes.log` only grows, by one line with a checksum for each episode, so a process that
// is killed costs no more than the line that it was writing. A trace is a file of its own, written before its line.
import {
  appendFileSync,
  createReadStream,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { deserialize, serialize } from "node:v8";
import { BenchwrightError, messageOf } from "../core/error.ts";
import { digestBytes } from "../files/digest.ts";
import type { EpisodeTrace } from "./episode-job.ts";
import type { EpisodeStore, StoredEpisode, StoredRun } from "./episode-store.ts";

const FORMAT = "1";
const LOG = "episodes.log";

export type EpisodePlace = Omit<StoredEpisode, "result">;
type Line = StoredEpisode & { traceBytes?: number };

function checksum(bytes: Uint8Array): string {
  return digestBytes(bytes).slice(0, 16);
}

/** V8's format keeps NaN, the infinities and -0. The line break comes first, to end a line that was cut short. */
function encodeLine(line: Line): string {
  const bytes = serialize(line);
  return `\n${FORMAT} ${checksum(bytes)} ${bytes.toString("base64")}`;
}

function decodeLine(text: string): Line | undefined {
  const [format, sum, payload = ""] = text.split(" ");
  const bytes = Buffer.from(payload, "base64");
  return format === FORMAT && sum === checksum(bytes) ? deserialize(bytes) : undefined;
}

function tracePath(folder: string, { scenario, episode, seed }: EpisodePlace): string {
  return join(folder, `trace-${scenario}-${episode}-${seed}`);
}

function unwritable(folder: string, error: unknown): BenchwrightError {
  return new BenchwrightError("unwritable-file", `Cannot keep episodes in ${folder}: ${messageOf(error)}.`);
}

async function readLog(folder: string): Promise<StoredEpisode[]> {
  const episodes: StoredEpisode[] = [];
  if (!existsSync(join(folder, LOG))) return episodes;
  for await (const text of createInterface({ input: createReadStream(join(folder, LOG)) })) {
    const line = decodeLine(text);
    if (
      line &&
      (!line.traceBytes || statSync(tracePath(folder, line), { throwIfNoEntry: false })?.size === line.traceBytes)
    )
      episodes.push(line);
  }
  return episodes;
}

/** Its `episodes` come without their traces. */
export async function openStoredRun(folder: string): Promise<StoredRun> {
  return {
    episodes: await readLog(folder).catch((error) => Promise.reject(unwritable(folder, error))),
    add({ result: { trace, ...result }, ...place }) {
      try {
        const bytes = trace && serialize(trace);
        if (!existsSync(folder)) mkdirSync(folder, { recursive: true });
        if (bytes) writeFileSync(tracePath(folder, place), bytes);
        appendFileSync(join(folder, LOG), encodeLine({ ...place, result, traceBytes: bytes?.length }));
      } catch (error) {
        throw unwritable(folder, error);
      }
    },
  };
}

export function readTrace(folder: string, place: EpisodePlace): EpisodeTrace | undefined {
  const path = tracePath(folder, place);
  return existsSync(path) ? deserialize(readFileSync(path)) : undefined;
}

/** When an episode was last added, in milliseconds since 1970. */
export function lastAdded(folder: string): number {
  return (
    [join(folder, LOG), folder].map((path) => statSync(path, { throwIfNoEntry: false })).find(Boolean)?.mtimeMs ?? 0
  );
}

/** A folder in `root` for each key. */
export function fileStore(root: string): EpisodeStore {
  return {
    async open(key, { fresh }) {
      if (fresh) rmSync(join(root, key), { recursive: true, force: true });
      return openStoredRun(join(root, key));
    },
  };
}
