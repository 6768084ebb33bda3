// A recording is a zip: `recording.json`, the benchmark's files as `files/N`, and each episode's tables of
// little-endian doubles as `episodes/N/TABLE`.
import { unzipSync, zipSync } from "fflate";
import { z } from "zod";
import { BenchwrightError, messageOf } from "../core/error.ts";
import type { BenchmarkBundle } from "../env/benchmark.ts";
import { digestFiles } from "../files/digest.ts";
import { decodeText, encodeText } from "../files/file-source.ts";
import type { ClauseColumn, EpisodeTrace } from "../runs/episode-job.ts";
import type { PracticeResult } from "../runs/practice-result.ts";
import { type HandResult, isByHand } from "./by-hand.ts";
import { decodeResult, requireFigures, resultSchema } from "./result.ts";
import { conform, parseStored, unreadable } from "./stored-json.ts";

export interface Recording {
  bundle: BenchmarkBundle;
  result: PracticeResult | HandResult;
  /** One for each of the result's episodes, with its states. */
  traces: EpisodeTrace[];
}

export type LazyRecording = Omit<Recording, "traces"> & { traceAt(index: number): EpisodeTrace | undefined };

const INDEX = "recording.json";
const LARGEST_MIB = 2048;
const STATE_TABLES = ["qpos", "mocap", "rewards", "clauses"] as const;
/** So that one run always gives the same bytes. */
export const FIXED_TIME = "2000-01-01T12:00:00";

const indexSchema = z.object({
  format: z.literal(1),
  bundle: z.object({ provider: z.string(), entry: z.string(), paths: z.array(z.string()), files_digest: z.string() }),
  result: resultSchema,
  /** Those of the `clauses` table, for each benchmark. */
  columns: z.array(
    z.tuple([
      z.string(),
      z.array(
        z.looseObject({
          path: z.array(z.union([z.string(), z.number()])),
          label: z.string(),
          role: z.string(),
          kind: z.string(),
        }),
      ),
    ]),
  ),
});

function requireSize(bytes: number): void {
  if (bytes > LARGEST_MIB * 1024 * 1024)
    throw new BenchwrightError("too-large", `A recording holds at most ${LARGEST_MIB} MiB. Record fewer episodes.`);
}

/** Each entry's name, and how to get its bytes. Read in this order, they need one episode's trace at a time. */
export function* recordingEntries({ bundle, result, traceAt }: LazyRecording): Generator<[string, () => Uint8Array]> {
  const columns = new Map<string, ClauseColumn[]>();
  let size = 0;
  function counted(bytes: Uint8Array): Uint8Array {
    size += bytes.length;
    requireSize(size);
    return bytes;
  }
  let trace: EpisodeTrace | undefined;
  function table(index: number, name: "actions" | (typeof STATE_TABLES)[number]): Uint8Array {
    if (name === "actions") trace = traceAt(index);
    if (!trace?.states) throw new Error(`the states of episode ${index} were not kept`);
    columns.set(result.episodes[index].benchmark ?? result.benchmark, trace.states.columns);
    const { buffer, byteOffset, byteLength } = name === "actions" ? trace.actions : trace.states[name];
    return counted(new Uint8Array(buffer, byteOffset, byteLength));
  }

  const { provider, entry, files } = bundle;
  // Files are read side by side, so their order in a bundle varies.
  const paths = [...files.keys()].sort();
  for (const [index, path] of paths.entries()) yield [`files/${index}`, () => counted(files.get(path) as Uint8Array)];
  for (const index of result.episodes.keys())
    for (const name of ["actions", ...STATE_TABLES] as const)
      yield [`episodes/${index}/${name}`, () => table(index, name)];
  const described = { provider, entry, paths, files_digest: digestFiles(files) };
  yield [
    INDEX,
    () => counted(encodeText(JSON.stringify({ format: 1, bundle: described, result, columns: [...columns] }))),
  ];
}

export function encodeRecording({ traces, ...rest }: Recording): Uint8Array<ArrayBuffer> {
  const entries = Array.from(recordingEntries({ ...rest, traceAt: (index) => traces[index] }), ([name, read]) => [
    name,
    read(),
  ]);
  return zipSync(Object.fromEntries(entries), { level: 1, mtime: FIXED_TIME }) as Uint8Array<ArrayBuffer>;
}

function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

export function decodeRecording(bytes: Uint8Array, file: string): Recording {
  const damaged = (cause: string): BenchwrightError => unreadable(file, "recording", cause);
  if (!isZip(bytes)) throw damaged('it was not written by "run --record"');
  let entries: Record<string, Uint8Array>;
  try {
    let size = 0;
    entries = unzipSync(bytes, {
      filter(entry) {
        size += Math.max(entry.originalSize, entry.size);
        requireSize(size);
        return true;
      },
    });
  } catch (error) {
    throw error instanceof BenchwrightError ? error : damaged(`it is cut short or damaged (${messageOf(error)})`);
  }
  function entry(name: string): Uint8Array {
    if (!entries[name]) throw damaged(`it lacks ${name}`);
    return entries[name];
  }
  function table(name: string, rows: number, width?: number): Float64Array {
    const stored = entry(name);
    const length = stored.length / Float64Array.BYTES_PER_ELEMENT;
    if (length !== rows * (width ?? Math.floor(length / (rows || 1))))
      throw damaged(`${name} does not have ${rows} whole rows`);
    return new Float64Array(stored.slice().buffer);
  }

  const index = conform(indexSchema, parseStored(decodeText(entry(INDEX)), file, "recording"), file, "recording");
  const result = index.result as unknown as Recording["result"];
  const files = new Map(index.bundle.paths.map((path, position) => [path, entry(`files/${position}`)]));
  if (digestFiles(files) !== index.bundle.files_digest) throw damaged("the benchmark's files in it have changed");
  const columnsOf = new Map(index.columns as [string, ClauseColumn[]][]);
  const traces = result.episodes.map(({ benchmark = result.benchmark, steps }, position) => {
    const columns = columnsOf.get(benchmark) ?? [];
    const folder = `episodes/${position}`;
    const states = {
      qpos: table(`${folder}/qpos`, steps + 1),
      mocap: table(`${folder}/mocap`, steps + 1),
      rewards: table(`${folder}/rewards`, steps + 1, 1),
      clauses: table(`${folder}/clauses`, steps + 1, columns.length),
      columns,
    };
    return { actions: table(`${folder}/actions`, steps), states };
  });
  return { bundle: { provider: index.bundle.provider, entry: index.bundle.entry, files }, result, traces };
}

/** The result in a file that is either a result or a recording. */
export function resultIn(bytes: Uint8Array, file: string): PracticeResult {
  const { result } = isZip(bytes) ? decodeRecording(bytes, file) : { result: decodeResult(bytes, file) };
  if (!isByHand(result)) return result;
  throw new BenchwrightError("bad-result", `${file} holds demonstrations that were driven by hand. They are no score.`);
}

/** A result or a recording, with all that showing it needs. */
export function decodeRun(bytes: Uint8Array, file: string): Partial<Recording> & Pick<Recording, "result"> {
  const run = isZip(bytes) ? decodeRecording(bytes, file) : { result: resultIn(bytes, file) };
  if (!isByHand(run.result)) requireFigures(run.result, file);
  return run;
}
