import type { EpisodeOutcome } from "../../scoring/episode.ts";
import { explainOutcome } from "./explain.ts";
import type { Cause } from "./finding.ts";

/** As results keep it, for each practice episode without success. */
export interface EpisodeCause extends Cause {
  /** The step that shows it best. */
  step: number;
}

interface Ended extends Pick<EpisodeOutcome, "steps" | "success" | "failure" | "fault"> {
  /** The member that it belongs to, in a suite. */
  benchmark?: string;
  cause?: EpisodeCause;
}

export interface CauseGroup<Episode> extends Cause {
  benchmark?: string;
  episodes: Episode[];
}

/** Of an episode without success. One from an older result, or whose worker was ended, has only its outcome to go by. */
export function causeOf(episode: Ended): EpisodeCause {
  const { key, summary } = explainOutcome(episode);
  return episode.cause ?? { key, summary, step: episode.steps };
}

/** The episodes without success, by member and cause, the largest group first. */
export function groupByCause<Episode extends Ended>(episodes: Iterable<Episode>): CauseGroup<Episode>[] {
  const groups = new Map<string, CauseGroup<Episode>>();
  for (const episode of episodes) {
    if (episode.success) continue;
    const { key, summary } = causeOf(episode);
    const id = JSON.stringify([episode.benchmark, key]);
    const group = groups.get(id) ?? { benchmark: episode.benchmark, key, summary, episodes: [] };
    group.episodes.push(episode);
    groups.set(id, group);
  }
  return [...groups.values()].sort((a, b) => b.episodes.length - a.episodes.length);
}
