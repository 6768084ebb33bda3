import { proxy } from "comlink";
import { create } from "zustand";
import { messageOf } from "../../core/error.ts";
import type { CheckResult } from "../../doctor/check.ts";
import type { Depth } from "../../doctor/examine.ts";
import type { Progress } from "../../doctor/pace.ts";
import { settled } from "../language/analysis-store.ts";
import { languageOf } from "../language/languages.ts";
import { type Problem, reportProblems } from "../language/problems.ts";
import { type PreviewState, usePreview } from "../preview/preview-store.ts";
import { WorkerLink } from "../preview/worker-link.ts";
import type { DoctorHost } from "./doctor-host.ts";

interface DoctorState {
  /** Of the benchmark and parameters as they are now. Any change drops it. */
  result?: { depth: Depth; problems: Problem[]; trials: CheckResult["trials"] };
  /** A check that the user asked for. */
  running?: { progress?: Progress; cancel(): void };
  /** Why the last check gave no result. */
  notice?: { tone: "info" | "bad"; text: string };
}

/** Lets the preview take an edit in first. */
const PAUSE_MS = 300;

export const useDoctor = create<DoctorState>(() => ({}));

let link: WorkerLink<DoctorHost> | undefined;
/** Counts checks and edits, so that a late answer is known to be out of date. */
let turn = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Why the previewed benchmark cannot be checked, if it cannot. */
export function obstacleTo({ benchmark, stale }: PreviewState): string | undefined {
  if (stale) return "Mend the errors in the text first.";
  const isLoneModel = benchmark?.file !== undefined && languageOf(benchmark.file).role === "model";
  return benchmark && !isLoneModel ? undefined : "Open a benchmark to check it.";
}

function show(result: DoctorState["result"]): void {
  useDoctor.setState({ result });
  reportProblems("doctor", result?.problems ?? []);
}

async function check(depth: Depth, signal: AbortSignal, onProgress?: (progress: Progress) => void): Promise<void> {
  const preview = usePreview.getState();
  if (!preview.benchmark || obstacleTo(preview)) return;
  const { bundle, file } = preview.benchmark;
  const request = { bundle, file, envConfig: preview.envConfig, depth };
  const own = ++turn;
  if (!link || link.ended.aborted) {
    const worker = new Worker(new URL("../../../workers/doctor.ts", import.meta.url), {
      type: "module",
      name: "doctor",
    });
    link = new WorkerLink(worker);
  }
  try {
    const { files, trials } = await link.call((host) => host.check(request, onProgress && proxy(onProgress)), signal);
    const problems = files.flatMap(({ file, diagnostics }) => diagnostics.map((each) => ({ ...each, file })));
    if (own === turn) show({ depth, problems, trials });
  } catch (error) {
    if (own === turn && !signal.aborted)
      useDoctor.setState({ notice: { tone: "bad", text: `The check failed: ${messageOf(error)}` } });
  }
}

/** Plays episodes too. Cancelling ends the worker, which stops even a script that is stuck. */
export async function runCheck(depth: Depth): Promise<void> {
  await settled();
  if (useDoctor.getState().running) return;
  clearTimeout(timer);
  const stop = new AbortController();
  function cancel(): void {
    stop.abort();
    useDoctor.setState({ running: undefined });
    if (!useDoctor.getState().result) checkStartsSoon();
  }
  const isRunning = (): boolean => useDoctor.getState().running?.cancel === cancel;
  useDoctor.setState({ running: { cancel }, notice: undefined });
  await check(depth, stop.signal, (progress) => isRunning() && useDoctor.setState({ running: { progress, cancel } }));
  if (isRunning()) useDoctor.setState({ running: undefined });
}

function checkStartsSoon(): void {
  clearTimeout(timer);
  // What has no file is not being edited, and its starts can be slow to make.
  if (usePreview.getState().benchmark?.file !== undefined)
    timer = setTimeout(() => check("starts", new AbortController().signal), PAUSE_MS);
}

/** Runs the cheap checks after every edit of the previewed benchmark or of its parameters. */
export function keepDoctored(): void {
  usePreview.subscribe(({ benchmark, envConfig, stale }, before) => {
    if (benchmark === before.benchmark && envConfig === before.envConfig && stale === before.stale) return;
    const { running } = useDoctor.getState();
    turn++;
    running?.cancel();
    useDoctor.setState({ notice: running && { tone: "info", text: "The benchmark changed, so the check stopped." } });
    show(undefined);
    checkStartsSoon();
  });
  checkStartsSoon();
}
