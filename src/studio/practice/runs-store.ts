import { create } from "zustand";
import { messageOf } from "../../core/error.ts";
import type { EpisodeTrace } from "../../runs/episode-job.ts";
import { launch } from "../app/launch.ts";
import { playReplay } from "../preview/player-store.ts";
import { readPreference, writePreference } from "../ui/preferences.ts";
import { entryOf, type Run, type RunEntry, slotOf, titleOf } from "./run.ts";
import { eraseRun, listRuns, RUNS_DATABASE, readRun, readTrace, writeName, writeRun } from "./run-storage.ts";

const SHOWN = `run.${launch.folder ?? ""}`;

/** A run that the browser would not store. It lasts as long as the page. */
interface Unsaved {
  run: Run;
  traces: readonly EpisodeTrace[];
  cause: string;
}

interface RunsState {
  /** The newest first. */
  entries: RunEntry[];
  shown?: Run;
  /** The run that the shown one is compared with. */
  baseline?: Run;
  unsaved: ReadonlyMap<string, Unsaved>;
  /** Why earlier runs cannot be listed. */
  failure?: string;
}

export const useRuns = create<RunsState>(() => ({ entries: [], unsaved: new Map() }));

const otherTabs = new BroadcastChannel(RUNS_DATABASE);
let lastChange: Promise<unknown> = Promise.resolve();

/** One at a time, so that a slow read never undoes a later choice. */
function inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
  const result = lastChange.then(change);
  lastChange = result.catch(() => {});
  return result;
}

async function load(id: string | undefined): Promise<Run | undefined> {
  return id === undefined ? undefined : (useRuns.getState().unsaved.get(id)?.run ?? readRun(id));
}

/** Reads the list again, and shows the run `id`, or else the newest. */
async function refresh(id: unknown, baselineId?: string): Promise<void> {
  const { unsaved } = useRuns.getState();
  const stored = await listRuns().catch((error) => (unsaved.size > 0 ? [] : Promise.reject(error)));
  const entries = [...stored, ...[...unsaved.values()].map(({ run }) => entryOf(run))];
  entries.sort((a, b) => b.created - a.created);
  const shown = await load((entries.find((entry) => entry.id === id) ?? entries[0])?.id);
  useRuns.setState({ entries, shown, baseline: baselineId === shown?.id ? undefined : await load(baselineId) });
  writePreference(SHOWN, shown?.id);
}

function refreshInPlace(): Promise<void> {
  const { shown, baseline } = useRuns.getState();
  return refresh(shown?.id ?? readPreference(SHOWN), baseline?.id);
}

/** Keeps the list as the browser's storage has it, whichever tab changes it. Returns its end. */
export function watchRuns(): () => void {
  const listening = new AbortController();
  const reread = (): Promise<void> =>
    inTurn(refreshInPlace).catch((error) => useRuns.setState({ failure: causeOf(error) }));
  otherTabs.addEventListener("message", reread, listening);
  addEventListener("beforeunload", (event) => useRuns.getState().unsaved.size > 0 && event.preventDefault(), listening);
  reread();
  return () => listening.abort();
}

export function showRun(id: string, baselineId?: string): Promise<void> {
  return inTurn(() => refresh(id, baselineId));
}

/** Such as "Run 4", after the highest number that is listed. */
export function nextName({ isByHand }: Pick<RunEntry, "isByHand">): Pick<RunEntry, "name" | "number"> {
  const alike = useRuns.getState().entries.filter((entry) => entry.isByHand === isByHand);
  const number = Math.max(0, ...alike.map((entry) => entry.number ?? 0)) + 1;
  return { name: `${isByHand ? "Demonstrations" : "Run"} ${number}`, number };
}

function setUnsaved(id: string, kept: Unsaved | undefined): void {
  const unsaved = new Map(useRuns.getState().unsaved);
  if (kept) unsaved.set(id, kept);
  else unsaved.delete(id);
  useRuns.setState({ unsaved });
}

function causeOf(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return isFull ? "The browser's storage is full." : `The browser's storage failed: ${messageOf(error)}`;
}

/** Stores and shows it. One that is already listed is only shown, and keeps its name. */
export function addRun(run: Run, traces: readonly EpisodeTrace[]): Promise<Run> {
  return inTurn(async () => {
    if (!useRuns.getState().entries.some(({ id }) => id === run.id)) {
      await writeRun(run, new Map(traces.map((trace, index) => [slotOf(run, index), trace]))).then(
        () => otherTabs.postMessage(run.id),
        (error) => setUnsaved(run.id, { run, traces, cause: causeOf(error) }),
      );
    }
    await refresh(run.id);
    return useRuns.getState().shown ?? run;
  });
}

interface Revision {
  run: Run;
  slot: number;
  /** Absent where the slot's episode was taken out. */
  trace?: EpisodeTrace;
}

/** Changes one episode of a stored run, or starts the run, and shows it. A run without episodes is deleted. */
export function reviseRun(id: string, revise: (stored: Run | undefined) => Revision | undefined): Promise<void> {
  return inTurn(async () => {
    const revision = revise(await readRun(id));
    if (revision?.run.result.episodes.length === 0) await eraseRun(id);
    else if (revision) await writeRun(revision.run, new Map([[revision.slot, revision.trace]]));
    otherTabs.postMessage(id);
    await refresh(id);
  });
}

export function renameRun(id: string, name: string): Promise<void> {
  return inTurn(async () => {
    const kept = useRuns.getState().unsaved.get(id);
    if (kept) setUnsaved(id, { ...kept, run: { ...kept.run, name } });
    else await writeName(id, name);
    otherTabs.postMessage(id);
    await refreshInPlace();
  });
}

export function deleteRun(id: string): Promise<void> {
  return inTurn(async () => {
    if (useRuns.getState().unsaved.has(id)) setUnsaved(id, undefined);
    else await eraseRun(id);
    otherTabs.postMessage(id);
    await refreshInPlace();
  });
}

/** `index` is the episode's place in the run's result. */
export async function traceOf(run: Run, index: number): Promise<EpisodeTrace> {
  return useRuns.getState().unsaved.get(run.id)?.traces[index] ?? readTrace(run.id, slotOf(run, index));
}

export async function replayEpisode(run: Run, index: number): Promise<void> {
  const { result, bundle } = run;
  if (!bundle) return;
  const outcome = result.episodes[index];
  const scenario = result.benchmarks?.findIndex(({ benchmark }) => benchmark === outcome.benchmark) ?? 0;
  playReplay({
    title: [titleOf(run), outcome.benchmark, `episode ${outcome.episode}`].filter(Boolean).join(", "),
    subject: { bundle, digest: result.digest, envConfig: result.env_config, scenario },
    episode: { seed: outcome.seed, trace: await traceOf(run, index), outcome },
  });
}
