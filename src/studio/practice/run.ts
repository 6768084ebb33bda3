import type { BenchmarkBundle, PolicyFiles } from "../../env/benchmark.ts";
import { isByHand } from "../../records/by-hand.ts";
import type { Recording } from "../../records/recording.ts";

/** What the list of runs shows. It is small, so all of them are read at the start. */
export interface RunEntry {
  id: string;
  name: string;
  /** Of one that was made here. A new name leaves it taken. */
  number?: number;
  policy: string;
  /** Milliseconds since 1970. */
  created: number;
  isByHand: boolean;
  /** The file that it was opened from. Its figures are then as the file states them. */
  file?: string;
}

/** All but its traces, which are read one at a time. */
export interface Run extends RunEntry {
  result: Recording["result"];
  /** The benchmark as it was. A result that was opened without its recording has none, and no traces. */
  bundle?: BenchmarkBundle;
  /** A script or model as it was. */
  policyFiles?: PolicyFiles;
}

export function newRun(parts: Omit<Run, "policy" | "created" | "isByHand">): Run {
  return { ...parts, policy: parts.result.policy.name, created: Date.now(), isByHand: isByHand(parts.result) };
}

export function entryOf({ result: _, bundle: __, policyFiles: ___, ...entry }: Run): RunEntry {
  return entry;
}

export function titleOf({ name, policy, isByHand }: RunEntry): string {
  return isByHand ? name : `${name}: ${policy}`;
}

/** What an episode's trace is kept under. Demonstrations can be taken out, which moves those after them. */
export function slotOf({ result }: Pick<Run, "result">, index: number): number {
  return isByHand(result) ? result.episodes[index].episode : index;
}
