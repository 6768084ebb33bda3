import { BenchwrightError } from "../../core/error.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import type { StudyCell } from "../../studies/study.ts";
import { createBrowserPool } from "../practice/browser-pool.ts";
import { playReplay } from "../preview/player-store.ts";

const pool = createBrowserPool(1);
let latest: AbortController | undefined;

/** A study keeps no states, so the episode is played again. It is shown only if that gives the one that was counted. */
export async function watchEpisode({ setup }: StudyCell, outcome: PracticeEpisode, cellTitle: string): Promise<void> {
  latest?.abort();
  latest = new AbortController();
  const { signal } = latest;
  const { bundle, envConfig, plan } = setup;
  const { benchmark, episode, seed } = outcome;
  const scenario = plan.isSuite ? plan.scenarios.findIndex(({ name }) => name === benchmark) : 0;
  const again = await pool
    .run(setup, { scenario, episode, seed, hidden: false, keep: "states" }, signal)
    .catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
  if (!again?.trace || signal.aborted) return;
  if (again.outcome.state_hash !== outcome.state_hash)
    throw new BenchwrightError(
      "replay-differs",
      `The policy acted otherwise when episode ${episode} was played again, so the one that was counted cannot be shown.`,
    );
  playReplay({
    title: [cellTitle, benchmark, `episode ${episode}`].filter(Boolean).join(", "),
    subject: { bundle, digest: plan.digest, envConfig, scenario },
    episode: { seed, trace: again.trace, outcome },
  });
}
