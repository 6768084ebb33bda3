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

export function requireSize(bytes: number): void {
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

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b;
}

export function notARecording(file: string): BenchwrightError {
  return unreadable(file, "recording", 'it was not written by "run --record"');
}

/** For what a zip reader throws. */
export function brokenZip(file: string, error: unknown): BenchwrightError {
  if (error instanceof BenchwrightError) return error;
  return unreadable(file, "recording", `it is cut short or damaged (${messageOf(error)})`);
}

/** Decodes those of a recording's entries that it is given. */
export class RecordingEntries {
  constructor(
    private readonly entries: Readonly<Record<string, Uint8Array | undefined>>,
    private readonly file: string,
  ) {}

  /** It needs none of the episodes' entries. */
  head(): Omit<Recording, "traces"> & { columnsOf: Map<string, ClauseColumn[]> } {
    const stored = parseStored(decodeText(this.entry(INDEX)), this.file, "recording");
    const { bundle, result, columns } = conform(indexSchema, stored, this.file, "recording");
    const files = new Map(bundle.paths.map((path, position) => [path, this.entry(`files/${position}`)]));
    if (digestFiles(files) !== bundle.files_digest) throw this.damaged("the benchmark's files in it have changed");
    return {
      bundle: { provider: bundle.provider, entry: bundle.entry, files },
      result: result as unknown as Recording["result"],
      columnsOf: new Map(columns as [string, ClauseColumn[]][]),
    };
  }

  table(name: string, rows: number, width?: number): Float64Array {
    const stored = this.entry(name);
    const length = stored.length / Float64Array.BYTES_PER_ELEMENT;
    if (length !== rows * (width ?? Math.floor(length / (rows || 1))))
      throw this.damaged(`${name} does not have ${rows} whole rows`);
    return new Float64Array(new Uint8Array(stored).buffer);
  }

  private entry(name: string): Uint8Array {
    const bytes = this.entries[name];
    if (!bytes) throw this.damaged(`it lacks ${name}`);
    return bytes;
  }

  private damaged(cause: string): BenchwrightError {
    return unreadable(this.file, "recording", cause);
  }
}

function unzip(bytes: Uint8Array, file: string): Record<string, Uint8Array> {
  if (!isZip(bytes)) throw notARecording(file);
  try {
    let size = 0;
    return unzipSync(bytes, {
      filter(entry) {
        size += Math.max(entry.originalSize, entry.size);
        requireSize(size);
        return true;
      },
    });
  } catch (error) {
    throw brokenZip(file, error);
  }
}

export function decodeRecording(bytes: Uint8Array, file: string): Recording {
  const entries = new RecordingEntries(unzip(bytes, file), file);
  const { bundle, result, columnsOf } = entries.head();
  const traces = result.episodes.map(({ benchmark = result.benchmark, steps }, position) => {
    const columns = columnsOf.get(benchmark) ?? [];
    const folder = `episodes/${position}`;
    const states = {
      qpos: entries.table(`${folder}/qpos`, steps + 1),
      mocap: entries.table(`${folder}/mocap`, steps + 1),
      rewards: entries.table(`${folder}/rewards`, steps + 1, 1),
      clauses: entries.table(`${folder}/clauses`, steps + 1, columns.length),
      columns,
    };
    return { actions: entries.table(`${folder}/actions`, steps), states };
  });
  return { bundle, result, traces };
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
