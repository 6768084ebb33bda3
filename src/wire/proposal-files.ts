import { structuredPatch } from "diff";
import type { BenchmarkBundle } from "../env/benchmark.ts";
import { bundledFiles } from "../files/bundled.ts";
import { decodeText, sameBytes } from "../files/file-source.ts";
import type { GetProposalResponse } from "./gen/ale/v1/proposals_pb.ts";

/** Past these a comparison takes long, and nobody reads it. */
const LARGEST_TEXT_BYTES = 256 * 1024;
const MOST_CHANGED_LINES = 3000;

export interface FileChange {
  path: string;
  change: "added" | "changed" | "removed";
  /** Of the proposed version. */
  bytes: number;
  /** As in a unified diff. Absent for a file that is removed, is not text, or is too long. */
  lines?: string[];
}

function linesOf(before: Uint8Array, after: Uint8Array): string[] | undefined {
  if ([before, after].some((bytes) => bytes.length > LARGEST_TEXT_BYTES || bytes.includes(0))) return undefined;
  const options = { context: 2, stripTrailingCr: true, maxEditLength: MOST_CHANGED_LINES };
  const patch = structuredPatch("", "", decodeText(before), decodeText(after), "", "", options);
  return patch?.hunks.flatMap(({ newStart, lines }) => [
    `@@ line ${newStart}`,
    ...lines.filter((line) => !line.startsWith("\\")),
  ]);
}

/** How a proposal's files differ from those that are served, or else from the bundled ones. The entry comes first. */
export function fileChanges({ proposal, files, baseFiles }: GetProposalResponse): FileChange[] {
  if (!files || proposal?.kind === "task") return [];
  const [next, base] = [files, baseFiles].map((each) => new Map(Object.entries(each?.files ?? {})));
  const paths = new Set([files.entry, ...[...next.keys(), ...base.keys()].sort()]);
  return [...paths].flatMap((path): FileChange[] => {
    const [before, after] = [base.get(path) ?? bundledFiles.get(path), next.get(path)];
    if (sameBytes(before, after)) return [];
    if (!after) return [{ path, change: "removed", bytes: 0 }];
    const lines = linesOf(before ?? new Uint8Array(), after);
    return [{ path, change: before ? "changed" : "added", bytes: after.length, lines }];
  });
}

export function describeChange({ change, bytes, lines }: FileChange): string {
  if (lines?.length === 0 && change === "changed") return "changed in its line ends or encoding only";
  return lines || change === "removed" ? change : `${change}, ${bytes} bytes; not shown, since it is long or not text`;
}

/** Nothing for a task on an adapter, or where the files were not asked for. */
export function bundleOf({ provider, files }: GetProposalResponse): BenchmarkBundle | undefined {
  // Each is copied out of the reply, which a view would carry along whole to a worker.
  const copies = Object.entries(files?.files ?? {}).map(([path, bytes]) => [path, new Uint8Array(bytes)] as const);
  return files && { provider, entry: files.entry, files: new Map(copies) };
}
