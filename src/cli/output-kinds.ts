// Each kind of file that a command saves, and how an earlier one is known. The tests are loose, to admit every release's.
import { open, readFile } from "node:fs/promises";
import { isRecord } from "../core/values.ts";
import { decodeText } from "../files/file-source.ts";

const HEAD_BYTES = 4096;

interface Signature {
  /** Of the file's first kilobytes, as text. */
  head: RegExp;
  /** Of the whole file, where its head does not settle it. It may throw for a file of another kind. */
  whole?(path: string): Promise<boolean>;
}

function json(test: (value: Record<string, unknown>) => boolean): Signature {
  return {
    head: /^\s*\{/,
    async whole(path) {
      const value: unknown = JSON.parse(decodeText(await readFile(path)));
      return isRecord(value) && test(value);
    },
  };
}

function zipWith(entry: string): Signature {
  return {
    head: /^PK/,
    async whole(path) {
      const { openPromise } = await import("yauzl");
      for await (const { fileName } of (await openPromise(path)).eachEntry()) if (fileName === entry) return true;
      return false;
    },
  };
}

const SIGNATURES = {
  // What "run --json" printed for a run that failed counts too.
  result: json((value) => ("episodes" in value && "engine" in value) || (value.status === "error" && "code" in value)),
  "table of episodes": { head: /^benchmark,policy,episode,seed,/ },
  recording: zipWith("recording.json"),
  export: zipWith("episode_lengths.npy"),
  "study's file": {
    head: /^(policy,benchmark,env_config,|(<!--|%) Written by benchwright study|<!doctype html>\n.*"benchwright study")/,
  },
  "exported video": { head: /^.{4}ftyp.*hdlr.*Benchwright/s },
  "exported dataset": { head: /^.HDF\r\n.*benchwright_format/s },
  receipt: json(({ kind }) => kind === "receipt"),
  "audit bundle": { head: /^\s*\{[^{]*"kind":\s*"audit-bundle"/ },
  leaderboard: { head: /^rank,submitter,score,/ },
} satisfies Record<string, Signature>;

export type OutputKind = keyof typeof SIGNATURES;

export async function isOfKind(path: string, kind: OutputKind): Promise<boolean> {
  const { head, whole }: Signature = SIGNATURES[kind];
  const file = await open(path);
  const { buffer, bytesRead } = await file.read(new Uint8Array(HEAD_BYTES), 0, HEAD_BYTES).finally(() => file.close());
  if (!head.test(decodeText(buffer.subarray(0, bytesRead)))) return false;
  try {
    return (await whole?.(path)) ?? true;
  } catch {
    return false;
  }
}
