// A zip of NAME.npy. A zip's entries follow one another, so each array of steps first grows in a file of its own.
import { appendFileSync, createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { DTYPES, type Dtype, type FlatArray, sizeOf } from "../../core/array.ts";
import { sum } from "../../math/portable.ts";
import type { ExportJob } from "./export-job.ts";
import { npyHeader, npyOfNumbers, npyOfTexts } from "./npy.ts";
import { RowBlocks } from "./row-blocks.ts";
import { type Term, termsOf } from "./terms.ts";

const QUICK = { compressionLevel: 1 };

function bytesOf({ buffer, byteOffset, byteLength }: FlatArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export async function writeNpz({ selection, playbacks, shots, draft, scratch }: ExportJob): Promise<void> {
  const { episodes, provenance } = selection;
  const lengths = episodes.map(({ steps }) => steps);
  const spools = new Map<string, { path: string; rows: RowBlocks }>();
  const instructions: string[] = [];
  let metadata: object | undefined;
  let terms: Term[] | undefined;

  function append(name: string, dtype: Dtype, shape: readonly number[], row: ArrayLike<number>): void {
    let spool = spools.get(name);
    if (!spool) {
      const path = join(scratch, `${spools.size}.npy`);
      appendFileSync(path, npyHeader(DTYPES[dtype].numpy, [sum(lengths), ...shape]));
      spool = { path, rows: new RowBlocks(dtype, sizeOf(shape), (block) => appendFileSync(path, bytesOf(block))) };
      spools.set(name, spool);
    }
    spool.rows.add(row);
  }

  for await (const { env, moments } of playbacks) {
    const { instruction, controlPeriod: control_period } = env;
    terms ??= termsOf(env, shots, false);
    metadata ??= {
      format: 1,
      ...provenance,
      instruction,
      observation_terms: terms.map(({ name }) => name),
      control_period,
    };
    instructions.push(instruction);
    for await (const { observation, arrival, isLast } of moments) {
      for (const { name, dtype, shape, read } of terms) {
        const values = read(observation);
        if (!isLast) append(`observations/${name}`, dtype, shape, values);
        if (arrival) append(`next_observations/${name}`, dtype, shape, values);
      }
      if (!arrival) continue;
      append("actions", "float64", env.actionSpace.shape, arrival.action);
      append("rewards", "float64", [], [arrival.reward]);
      append("terminated", "bool", [], [Number(arrival.terminated)]);
      append("truncated", "bool", [], [Number(arrival.truncated)]);
    }
  }

  const zip = new ZipFile();
  const small = {
    episode_lengths: npyOfNumbers("int64", lengths),
    episode_seeds: npyOfNumbers(
      "int64",
      episodes.map(({ seed }) => seed),
    ),
    episode_success: npyOfNumbers(
      "bool",
      episodes.map(({ success }) => Number(success)),
    ),
    episode_instructions: npyOfTexts(instructions, [instructions.length]),
    metadata: npyOfTexts([JSON.stringify(metadata)], []),
  };
  for (const [name, bytes] of Object.entries(small)) zip.addBuffer(Buffer.from(bytes), `${name}.npy`, QUICK);
  for (const [name, { path, rows }] of spools) {
    rows.flush();
    zip.addFile(path, `${name}.npy`, QUICK);
  }
  const output = createWriteStream(draft);
  zip.on("error", (error) => output.destroy(error));
  zip.end();
  await pipeline(zip.outputStream, output);
}
