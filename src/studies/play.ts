import { BenchwrightError, toErrorReport } from "../core/error.ts";
import { sum } from "../math/portable.ts";
import { type EpisodeStore, isOpaque } from "../runs/episode-store.ts";
import type { EpisodePool } from "../runs/pools/pool.ts";
import { type PracticeOptions, type PracticeProgress, runPractice } from "../runs/practice.ts";
import { requireScore } from "../runs/practice-result.ts";
import { type CellResult, episodesIn, type StudyCell, type StudyPlan } from "./study.ts";

export interface StudyProgress extends PracticeProgress {
  /** Its place among the plan's. `finished` and `total` count the whole study. */
  cell: number;
}

export interface PlayOptions {
  /** The caller closes it. */
  pool: EpisodePool;
  /** For a cell that `pool` cannot play. Such a cell plays alone, and its pool is closed after it. */
  ownPoolFor?(cell: StudyCell): EpisodePool | undefined;
  store: EpisodeStore;
  /** Of the traces that the store gets. */
  keep?: PracticeOptions["keep"];
  /** Reuses the episodes of servers and Python classes too. */
  resume?: boolean;
  /** Rejects the study with the signal's reason. What had finished is in the store. */
  signal?: AbortSignal;
  onProgress?(progress: StudyProgress): void;
  onCell?(cell: number, result: CellResult): void;
}

/** Failures that are not one cell's own, and that each later cell would meet too. */
const ENDS_STUDY = ["unwritable-file", "storage-failed", "no-worker", "queue-lost", "shutting-down"];

/**
 * Gives a result for each cell. One that fails does not stop the others. A cell starts as soon as the earlier ones leave
 * a worker idle, so that none waits for the end of a cell.
 */
export async function playStudy(plan: StudyPlan, options: PlayOptions): Promise<CellResult[]> {
  const { pool, store, keep, resume, onProgress, onCell } = options;
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, ...(options.signal ? [options.signal] : [])]);
  const total = sum(plan.cells.map((cell) => episodesIn(plan, cell)));
  const results: CellResult[] = [];
  /** For each cell that has started and not ended, its episodes that have not. */
  const left = new Map<number, number>();
  let finished = 0;
  let wake = (): void => {};

  async function runCell(index: number, on: EpisodePool): Promise<CellResult> {
    const { setup, storeKey } = plan.cells[index];
    const outcome: CellResult = {};
    try {
      const stored = await store.open(storeKey, { fresh: false });
      const run = await runPractice(on, setup, {
        episodes: plan.n_episodes,
        seed: plan.seed,
        stored,
        keep,
        signal,
        onProgress(progress) {
          left.set(index, progress.total - progress.finished);
          onProgress?.({ ...progress, cell: index, finished: ++finished, total });
          wake();
        },
      });
      outcome.result = run.result;
      requireScore(run.result);
    } catch (error) {
      if (signal.aborted || !(error instanceof BenchwrightError) || ENDS_STUDY.includes(error.code)) throw error;
      const { status, code, message } = toErrorReport(error);
      outcome.error = { status, code, message };
      finished += left.get(index) ?? 0;
    }
    return outcome;
  }

  async function play(index: number, own?: EpisodePool): Promise<void> {
    left.set(index, episodesIn(plan, plan.cells[index]));
    try {
      results[index] = await runCell(index, own ?? pool).finally(() => own?.close());
      onCell?.(index, results[index]);
    } catch (error) {
      failed.abort(error);
    }
    left.delete(index);
    wake();
  }

  async function until(isReady: () => boolean): Promise<void> {
    while (!isReady()) await new Promise<void>((resolve) => (wake = resolve));
  }

  // All at once, or resuming this study would mix its episodes with those of older weights.
  for (const { setup, storeKey } of plan.cells)
    if (isOpaque(setup.policy) && !resume) await store.open(storeKey, { fresh: true });
  for (const [index, cell] of plan.cells.entries()) {
    // Two names for one policy share the episodes that the first plays.
    const hasTwin = (): boolean => [...left.keys()].some((other) => plan.cells[other].storeKey === cell.storeKey);
    await until(() => sum(left.values()) < pool.size && !hasTwin());
    if (signal.aborted) break;
    const own = options.ownPoolFor?.(cell);
    const played = play(index, own);
    if (own) await played;
  }
  await until(() => left.size === 0);
  signal.throwIfAborted();
  return results;
}
