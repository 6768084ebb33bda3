import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { DTYPES } from "../../../core/array.ts";
import type { Recording } from "../../recording.ts";
import { type ExportOptions, exportRecording } from "../formats.node.ts";

function decodeNpy(npy: Uint8Array) {
  const start = npy.indexOf(10, 10) + 1;
  const [, descr, sizes] = /'descr': '(.+?)'.*\((.*)\)/.exec(Buffer.from(npy.subarray(10, start)).toString()) ?? [];
  const shape = sizes.split(",").filter(Boolean).map(Number);
  const { buffer } = npy.slice(start);
  if (descr.startsWith("<U")) {
    const [codes, width] = [new Uint32Array(buffer), Number(descr.slice(2))];
    const textAt = (row: number) =>
      String.fromCodePoint(...codes.subarray(row * width, (row + 1) * width).filter(Boolean));
    return { descr, shape, values: Array.from({ length: shape[0] ?? 1 }, (_, row) => textAt(row)) };
  }
  const { array } = Object.values(DTYPES).find(({ numpy }) => numpy === descr) ?? DTYPES.uint8;
  return {
    descr,
    shape,
    values: descr === "<i8" ? Array.from(new BigInt64Array(buffer), Number) : [...new array(buffer)],
  };
}

/** The arrays of its NPZ export, by their names. */
export async function exportedArrays(recording: Recording, options: Partial<ExportOptions> = {}) {
  const scratch = mkdtempSync(join(tmpdir(), "benchwright-"));
  const draft = join(scratch, "draft");
  try {
    const actionsOf = async (position: number) => recording.traces[position].actions;
    await exportRecording({ ...recording, actionsOf }, { format: "npz", draft, scratch, ...options });
    const entries = Object.entries(unzipSync(readFileSync(draft)));
    return Object.fromEntries(entries.map(([name, npy]) => [name.replace(".npy", ""), decodeNpy(npy)]));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}
