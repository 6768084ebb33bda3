import { resultToCsv } from "../../runs/practice-result.ts";
import { useLayout } from "../app/layout-store.ts";
import { ask } from "../language/language-client.ts";
import { download } from "../ui/download.ts";
import { addRun, type Run, replayEpisode } from "./practice-store.ts";

export const RECORDING_EXTENSION = ".bwr";

/** The same files as `benchwright run` writes. */
export async function exportRun(run: Run, format: "json" | "csv" | "recording"): Promise<void> {
  const stem = `${run.result.benchmark.replaceAll("/", "-")}-practice-${run.id}`;
  if (format === "json") return download(`${stem}.json`, JSON.stringify(run.result, null, 2));
  if (format === "csv") return download(`${stem}.csv`, resultToCsv(run.result));
  const { encodeRecording } = await import("../../records/recording.ts");
  const bundle = run.file ? run.bundle : await ask("wholeBundle", run.bundle, run.result.env_config);
  download(stem + RECORDING_EXTENSION, encodeRecording({ ...run, bundle }));
}

/** Lists a recording among the runs, and plays its first episode. */
export async function openRecording(file: File): Promise<void> {
  const { decodeRecording } = await import("../../records/recording.ts");
  const recording = decodeRecording(new Uint8Array(await file.arrayBuffer()), file.name);
  replayEpisode(addRun({ ...recording, file: file.name }), 0);
  useLayout.setState({ panel: "practice" });
}
