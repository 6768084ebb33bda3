import { CirclePlay, X } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { formatQuantity } from "../../core/format-quantity.ts";
import { type CauseGroup, groupByCause } from "../../runs/cause/group.ts";
import type { PracticeEpisode } from "../../runs/practice-result.ts";
import { succeeded } from "../../scoring/aggregate.ts";
import { type Judged, lacksSuccess } from "../../scoring/no-success.ts";
import { usePlayer } from "../preview/player-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Checkbox } from "../ui/inputs.tsx";
import { MemberName } from "../ui/MemberName.tsx";
import { attempt } from "../ui/toasts.ts";
import { Causes } from "./Causes.tsx";

const PAGE = 50;

/** Whether it simply ran to its end, on a benchmark that defines no success. */
function hasOnlyEnded(judged: Judged, { benchmark, success, failure, fault }: PracticeEpisode): boolean {
  const member = judged.benchmarks?.find((each) => each.benchmark === benchmark);
  return !success && !failure && !fault && lacksSuccess(member ?? judged);
}

function OutcomeLabel({ judged, episode }: { judged: Judged; episode: PracticeEpisode | undefined }): ReactNode {
  if (!episode) return null;
  if (hasOnlyEnded(judged, episode)) return <span className="muted">ended</span>;
  const { fault, success, failure } = episode;
  if (fault)
    return (
      <span className="bad" title={fault.message}>
        {fault.code}
      </span>
    );
  return (
    <span className={success ? "good" : failure ? "bad" : "warn"} title={episode.cause?.summary}>
      {success ? "success" : failure ? "failure" : "no success"}
    </span>
  );
}

function startOf({ benchmark, seed }: PracticeEpisode): string {
  return `${seed} ${benchmark}`;
}

interface EpisodeTableProps {
  episodes: readonly PracticeEpisode[];
  /** The result that they belong to. */
  judged: Judged;
  /** Its outcome on the same start stands beside each. */
  baseline?: Judged & { episodes: readonly PracticeEpisode[] };
  /** A click on a row. `index` is its place among `episodes`. */
  onWatch?(index: number): Promise<void>;
  onRemove?(episode: PracticeEpisode): Promise<void>;
}

/** A run's episodes, under the causes of those that failed. */
export function EpisodeTable({ episodes, judged, baseline, onWatch, onRemove }: EpisodeTableProps): ReactNode {
  const [shown, setShown] = useState(PAGE);
  const [onlyFailed, setOnlyFailed] = useState(false);
  const [chosen, setChosen] = useState<CauseGroup<PracticeEpisode>>();
  const groups = useMemo(
    () => groupByCause(episodes.filter((each) => !hasOnlyEnded(judged, each))),
    [episodes, judged],
  );
  const cause = groups.find(({ key, benchmark }) => key === chosen?.key && benchmark === chosen.benchmark);
  const replayed = usePlayer((state) => state.replay?.episode.outcome);
  const partners = new Map(baseline?.episodes.map((episode) => [startOf(episode), episode]));
  const listed = new Set(cause?.episodes ?? episodes);
  const hasFailed = (episode: PracticeEpisode): boolean => !succeeded(episode) && !hasOnlyEnded(judged, episode);
  const rows = [...episodes.entries()].filter(([, each]) => listed.has(each) && (!onlyFailed || hasFailed(each)));
  return (
    <>
      <Causes groups={groups} members={judged.benchmarks} chosen={cause} onChoose={setChosen} />
      <table className="table practice-episodes" aria-label="Episodes">
        <thead>
          <tr>
            <th>Episode</th>
            <th className="number practice-wide">Seed</th>
            {baseline && <th>A</th>}
            <th>
              <div className="row practice-outcome">
                {baseline ? "B" : "Outcome"}
                <Checkbox label="Failed only" checked={onlyFailed} onChange={setOnlyFailed} />
              </div>
            </th>
            <th className="number">Steps</th>
            <th className="number">Reward</th>
            <th className="number">State hash</th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map(([index, episode]) => (
            <tr key={index} className={onWatch && "choice"} aria-current={episode === replayed}>
              <td>
                <button
                  type="button"
                  className="row practice-watch"
                  aria-label={`Replay ${episode.benchmark ?? "episode"} ${episode.episode}`}
                  disabled={!onWatch}
                  onClick={() => attempt(() => onWatch?.(index))}
                >
                  {onWatch && <CirclePlay />}
                  <span>
                    {episode.benchmark && <MemberName name={episode.benchmark} among={judged.benchmarks} />}{" "}
                    {episode.episode}
                  </span>
                </button>
              </td>
              <td className="number practice-wide">{episode.seed}</td>
              {baseline && (
                <td>
                  <OutcomeLabel judged={baseline} episode={partners.get(startOf(episode))} />
                </td>
              )}
              <td>
                <OutcomeLabel judged={judged} episode={episode} />
              </td>
              <td className="number">{episode.steps}</td>
              <td className="number">{formatQuantity(episode.cumulative_reward)}</td>
              <td className="number mono muted" title="The start of its state_hash">
                {episode.state_hash.slice(0, 8)}
                {onRemove && (
                  <IconButton
                    icon={X}
                    label={`Remove demonstration ${episode.episode}`}
                    // The next row moves under the pointer, and a double click must not take it too.
                    onClick={({ detail }) => detail < 2 && attempt(() => onRemove(episode))}
                  />
                )}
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
