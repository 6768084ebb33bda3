import { digestBytes } from "../../files/digest.ts";
import { isByHand } from "../../records/by-hand.ts";
import { resultToCsv } from "../../runs/practice-result.ts";
import { showPanel } from "../app/layout-store.ts";
import { ask } from "../language/language-client.ts";
import { download } from "../ui/download.ts";
import { attempt } from "../ui/toasts.ts";
import { newRun, type Run } from "./run.ts";
import { addRun, replayEpisode, traceOf } from "./runs-store.ts";

export const RECORDING_EXTENSION = ".bwr";

export type ExportFormat = "json" | "csv" | "recording";

/** Demonstrations are no result, and a result alone holds no states. */
export function formatsOf({ isByHand, bundle }: Run): ExportFormat[] {
  return isByHand ? ["recording"] : bundle ? ["json", "csv", "recording"] : ["json", "csv"];
}

/** The same files as `benchwright run` writes. */
export async function exportRun(run: Run, format: ExportFormat): Promise<void> {
  const { result, name, file } = run;
  const words = file ? name.replace(/\.(bwr|json)$/i, "") : `${result.benchmark} ${name.toLowerCase()}`;
  const stem = words.replace(/[^\p{L}\p{N}_.]+/gu, "-");
  if (format === "recording" && run.bundle) {
    const { encodeRecording } = await import("../../records/recording.ts");
    const bundle = file ? run.bundle : await ask("wholeBundle", run.bundle, result.env_config);
    const traces = await Promise.all(result.episodes.map((_, index) => traceOf(run, index)));
    download(stem + RECORDING_EXTENSION, encodeRecording({ bundle, result, traces }));
  } else if (!isByHand(result))
    download(`${stem}.${format}`, format === "csv" ? resultToCsv(result) : JSON.stringify(result, null, 2));
}

async function openRunFile(file: File): Promise<Run> {
  const { decodeRun } = await import("../../records/recording.ts");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { result, bundle, traces = [] } = decodeRun(bytes, file.name);
  const id = `${digestBytes(bytes)} ${file.name}`;
  return addRun(newRun({ id, name: file.name, file: file.name, result, bundle }), traces);
}

/** Lists results and recordings among the runs, and plays the last one's first episode. A bad file stops no other. */
export async function openRunFiles(files: readonly File[]): Promise<void> {
  const opened: Run[] = [];
  for (const file of files) await attempt(async () => opened.push(await openRunFile(file)));
  if (opened.length === 0) return;
  showPanel("practice");
  await replayEpisode(opened[opened.length - 1], 0);
}
