import { create } from "zustand";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { type PracticeProgress, runPractice } from "../../runs/practice.ts";
import { requireScore } from "../../runs/practice-result.ts";
import type { RunSetup } from "../../runs/run-setup.ts";
import { succeeded } from "../../scoring/aggregate.ts";
import { settled } from "../language/analysis-store.ts";
import { ask } from "../language/language-client.ts";
import { usePlayer } from "../preview/player-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { createBrowserPool } from "./browser-pool.ts";
import { readChosenPolicy } from "./policy-store.ts";
import { newRun } from "./run.ts";
import { addRun, nextName } from "./runs-store.ts";

/** Every step of every episode is kept in the page until the run ends. The command line has no such limit. */
export const MOST_EPISODES = 1000;
const MOST_LOG_LINES = 200;
export const CORES = navigator.hardwareConcurrency;
/** One core is left to the page and the viewport. Each worker holds an engine and a scene. */
const DEFAULT_WORKERS = Math.min(8, Math.max(1, CORES - 1));

export interface RunOptions {
  episodes: number;
  seed: number;
  workers: number;
}

interface PracticeState {
  options: RunOptions;
  active?: { finished: number; total: number; successes: number; cancel(): void };
  problem?: string;
  /** What the last run's script printed. */
  logs: string[];
}

export const usePractice = create<PracticeState>(() => ({
  options: { episodes: 20, seed: 0, workers: DEFAULT_WORKERS },
  logs: [],
}));

let pool: EpisodePool | undefined;

/** A policy server keeps the state of one episode at a time, and each run opens a connection of its own. */
function poolFor({ policy }: RunSetup, workers: number): EpisodePool {
  const isServer = policy.kind === "openpi";
  if (!isServer && pool?.size === workers) return pool;
  pool?.close();
  pool = createBrowserPool(isServer ? 1 : workers);
  return pool;
}

async function currentSetup(): Promise<RunSetup> {
  // Ctrl+Enter can come before the last keystroke has been checked, and an older version must not run in its place.
  await settled();
  const { benchmark, envConfig, stale } = usePreview.getState();
  if (!benchmark) throw new BenchwrightError("no-benchmark", "Open a benchmark first.");
  if (stale) throw new BenchwrightError("invalid-benchmark", "The benchmark has errors. Mend them, then run again.");
  const policy = await readChosenPolicy();
  const isZero = policy.kind === "reference" && usePlayer.getState().lacksReference;
  return ask("setUpRun", benchmark.bundle, envConfig, isZero ? { kind: "zero" } : policy);
}

function noteProgress({ finished, total, episode, logs }: PracticeProgress): void {
  usePractice.setState((state) => ({
    active: state.active && {
      ...state.active,
      finished,
      total,
      successes: state.active.successes + Number(succeeded(episode)),
    },
    logs:
      state.logs.length >= MOST_LOG_LINES || logs.length === 0
        ? state.logs
        : [...state.logs, ...logs.map((line) => `[${episode.episode}] ${line}`)].slice(0, MOST_LOG_LINES),
  }));
}

/** Runs in workers of its own, so nothing done in the viewport can reach its episodes. */
export async function startRun(): Promise<void> {
  const { options, active } = usePractice.getState();
  if (active) return;
  const { episodes, seed, workers } = options;
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  usePractice.setState({
    active: { finished: 0, total: episodes, successes: 0, cancel },
    problem: undefined,
    logs: [],
  });
  try {
    if (!Number.isInteger(episodes) || episodes < 1 || episodes > MOST_EPISODES)
      throw new BenchwrightError("usage", `Give 1 to ${MOST_EPISODES} episodes. For more, use "benchwright run".`);
    const setup = await currentSetup();
    const { result, traces } = await runPractice(poolFor(setup, workers), setup, {
      episodes,
      seed,
      keep: "states",
      signal: stop.signal,
      onProgress: noteProgress,
    });
    requireScore(result);
    const { bundle, policy } = setup;
    const policyFiles = "files" in policy ? { entry: policy.entry, files: policy.files } : undefined;
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    await addRun(newRun({ id, ...nextName({ isByHand: false }), result, bundle, policyFiles }), traces);
  } catch (error) {
    if (!stop.signal.aborted) usePractice.setState({ problem: messageOf(error) });
  } finally {
    usePractice.setState({ active: undefined });
  }
}
