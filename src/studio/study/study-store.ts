import { create } from "zustand";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { type EpisodeStore, isOpaque, memoryStore, reusable } from "../../runs/episode-store.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { playStudy } from "../../studies/play.ts";
import { type CellResult, episodesIn, type StudyPlan } from "../../studies/study.ts";
import { type CheckedFile, settled, useAnalysis } from "../language/analysis-store.ts";
import { ask } from "../language/language-client.ts";
import { createBrowserPool } from "../practice/browser-pool.ts";
import { usePractice } from "../practice/practice-store.ts";
import { useWorkspace } from "../workspace/workspace-store.ts";
import { browserEpisodeStore, clearStoredEpisodes } from "./episode-storage.ts";

/** A study as its file stood at one time, with what is known of each cell. */
export interface ShownStudy {
  file: string;
  plan: StudyPlan;
  results: readonly (CellResult | undefined)[];
  /** For each cell, how many of its episodes have ended. */
  finished: readonly number[];
}

interface StudyState {
  study?: ShownStudy;
  /** Why the file as it now stands gives no table. */
  refusal?: string;
  /** Why the last run stopped. */
  problem?: string;
  cancel?(): void;
}

export const useStudy = create<StudyState>(() => ({}));

/** What a server answered says nothing of the next one at its address, so it lasts only as long as the page. */
let serverEpisodes = memoryStore();
/** The check that the table stands for. A check is made again whenever one of its files changes. */
let planned: CheckedFile | undefined;
let planning: Promise<void> = Promise.resolve();

function storeOf({ cells }: StudyPlan): EpisodeStore {
  const opaque = new Set(cells.filter(({ setup }) => isOpaque(setup.policy)).map(({ storeKey }) => storeKey));
  return { open: (key, options) => (opaque.has(key) ? serverEpisodes : browserEpisodeStore).open(key, options) };
}

/** The table as far as stored episodes fill it. */
async function restore(file: string, plan: StudyPlan): Promise<ShownStudy> {
  const store = storeOf(plan);
  const finished: number[] = [];
  for (const { storeKey, setup } of plan.cells) {
    const stored = await store.open(storeKey, { fresh: false });
    finished.push(reusable(stored, setup.policy, { episodes: plan.n_episodes, seed: plan.seed }).length);
  }
  const cells = plan.cells.filter((cell, index) => finished[index] === episodesIn(plan, cell));
  const pool: EpisodePool = {
    size: 1,
    run: () => Promise.reject(new BenchwrightError("storage-failed", "Stored episodes were cleared in another tab.")),
    close: async () => {},
  };
  const whole = await playStudy({ ...plan, cells }, { pool, store, resume: true });
  const resultOf = new Map(cells.map((cell, index) => [cell, whole[index]]));
  return { file, plan, finished, results: plan.cells.map((cell) => resultOf.get(cell)) };
}

/** The open file if it is a study, or else the study on show, or else any that has a tab. */
function chosenStudy(): [file: string, checked: CheckedFile] | undefined {
  const { checked } = useAnalysis.getState();
  const files = [useWorkspace.getState().active, useStudy.getState().study?.file, ...checked.keys()];
  const file = files.find((path) => checked.get(path ?? "")?.kind === "study");
  return file === undefined ? undefined : [file, checked.get(file) as CheckedFile];
}

async function replan(): Promise<void> {
  const [file, checked] = chosenStudy() ?? [];
  const { cancel, study } = useStudy.getState();
  // A run keeps the table that it started with.
  if (cancel || checked === planned) return;
  planned = checked;
  const cleared = { study: undefined, refusal: undefined, problem: undefined };
  try {
    if (file === undefined) return useStudy.setState(cleared);
    if (checked?.diagnostics.some(({ severity }) => severity === "error"))
      throw new BenchwrightError("invalid-benchmark", `${file} has errors. Mend them to see its table.`);
    useStudy.setState({ ...cleared, study: await restore(file, await ask("planStudy", file)) });
  } catch (error) {
    useStudy.setState({ ...cleared, study: study?.file === file ? study : undefined, refusal: messageOf(error) });
  }
}

/** Resolves once the table is that of all that has been typed. */
function keepUp(): Promise<void> {
  planning = planning.then(settled).then(replan);
  return planning;
}

/** Keeps the table on the study that is being edited. Returns its end. */
export function followStudy(): () => void {
  keepUp();
  return useAnalysis.subscribe(({ checked }, before) => checked !== before.checked && keepUp());
}

function revise(change: (study: ShownStudy) => Partial<ShownStudy>): void {
  useStudy.setState(({ study }) => ({ study: study && { ...study, ...change(study) } }));
}

/** Plays the episodes that are not stored yet, and all of a server's. */
export async function startStudy(): Promise<void> {
  await keepUp();
  const { study, refusal, cancel } = useStudy.getState();
  if (!study || refusal || cancel) return;
  const { plan } = study;
  const stop = new AbortController();
  const pool = createBrowserPool(usePractice.getState().options.workers);
  const isKept = plan.cells.map(({ setup }) => !isOpaque(setup.policy));
  const seen = plan.cells.map(() => 0);
  useStudy.setState({ cancel: () => stop.abort(), problem: undefined });
  revise(({ results, finished }) => ({
    results: results.map((result, cell) => (isKept[cell] && result?.result ? result : undefined)),
    finished: finished.map((count, cell) => (isKept[cell] ? count : 0)),
  }));
  try {
    await playStudy(plan, {
      pool,
      // A policy server keeps the state of one episode at a time.
      ownPoolFor: ({ setup }) => (setup.policy.kind === "openpi" ? createBrowserPool(1) : undefined),
      store: storeOf(plan),
      signal: stop.signal,
      onProgress({ cell, reused }) {
        seen[cell]++;
        if (!reused) revise(({ finished }) => ({ finished: finished.with(cell, seen[cell]) }));
      },
      onCell: (cell, result) =>
        revise(({ results, finished }) => ({
          results: results.with(cell, result),
          finished: finished.with(cell, seen[cell]),
        })),
    });
  } catch (error) {
    if (!stop.signal.aborted) useStudy.setState({ problem: messageOf(error) });
  } finally {
    await pool.close();
    useStudy.setState({ cancel: undefined });
    keepUp();
  }
}

export async function forgetEpisodes(): Promise<void> {
  if (useStudy.getState().cancel) throw new BenchwrightError("usage", "Cancel the study first.");
  await clearStoredEpisodes();
  serverEpisodes = memoryStore();
  planned = undefined;
  await keepUp();
}
