import { CirclePlay } from "lucide-react";
import { type ReactNode, useState } from "react";
import { formatQuantity } from "../../core/format-quantity.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import { succeeded } from "../../scoring/aggregate.ts";
import { usePlayer } from "../preview/player-store.ts";
import { Button } from "../ui/Button.tsx";
import { Checkbox } from "../ui/inputs.tsx";
import { type Run, replayEpisode } from "./practice-store.ts";

const PAGE = 50;

function OutcomeLabel({ episode }: { episode: PracticeEpisode | undefined }): ReactNode {
  if (!episode) return null;
  const { fault, success, failure } = episode;
  if (fault)
    return (
      <span className="bad" title={fault.message}>
        {fault.code}
      </span>
    );
  return (
    <span className={success ? "good" : failure ? "bad" : "warn"}>
      {success ? "success" : failure ? "failure" : "no success"}
    </span>
  );
}

function startOf({ benchmark, seed }: PracticeEpisode): string {
  return `${seed} ${benchmark}`;
}

/** A run's episodes, each of which a click replays. With a `baseline`, its outcome on the same start stands beside. */
export function EpisodeTable({ run, baseline }: { run: Run; baseline?: Run }): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const [onlyFailed, setOnlyFailed] = useState(false);
  const replayed = usePlayer((state) => state.replay?.episode.outcome);
  const partners = new Map(baseline?.result.episodes.map((episode) => [startOf(episode), episode]));
  const rows = [...run.result.episodes.entries()].filter(([, episode]) => !(onlyFailed && succeeded(episode)));
  return (
    <>
      <table className="table practice-episodes" aria-label="Episodes">
        <thead>
          <tr>
            <th>Episode</th>
            <th className="number practice-wide">Seed</th>
            {baseline && <th>A</th>}
            <th>{baseline ? "B" : "Outcome"}</th>
            <th className="number">Steps</th>
            <th className="number">Reward</th>
            <th className="number">
              <Checkbox label="Failed only" checked={onlyFailed} onChange={setOnlyFailed} />
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map(([index, episode]) => (
            <tr key={index} className="choice" aria-current={episode === replayed}>
              <td>
                <button
                  type="button"
                  className="row"
                  aria-label={`Replay ${episode.benchmark ?? "episode"} ${episode.episode}`}
                  onClick={() => replayEpisode(run, index)}
                >
                  <CirclePlay />
                  {episode.benchmark} {episode.episode}
                </button>
              </td>
              <td className="number practice-wide">{episode.seed}</td>
              {baseline && (
                <td>
                  <OutcomeLabel episode={partners.get(startOf(episode))} />
                </td>
              )}
              <td>
                <OutcomeLabel episode={episode} />
              </td>
              <td className="number">{episode.steps}</td>
              <td className="number">{formatQuantity(episode.cumulative_reward)}</td>
              <td className="number mono muted" title="The start of its state_hash">
                {episode.state_hash.slice(0, 8)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + 4 * PAGE)}>
          Show more ({rows.length - shown} left)
        </Button>
      )}
    </>
  );
}
