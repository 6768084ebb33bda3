import { Download, Trophy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { counted } from "../../core/counted.ts";
import { type EvaluatorClient, explainCallFailure } from "../../wire/client.ts";
import { type Board, type Challenge, type GetLeaderboardResponse, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { termsOfLeaderboard } from "../../wire/terms.ts";
import { IconButton } from "../ui/Button.tsx";
import { download } from "../ui/download.ts";
import { Badge, Notice } from "../ui/feedback.tsx";
import { Select } from "../ui/inputs.tsx";
import { advise, type Connection } from "./evaluator-store.ts";
import { formatInterval, formatNumber, formatTime, shortenPolicy } from "./format.ts";
import { TermsList } from "./TermsList.tsx";

function nameSeeds({ retiredAt, results }: Board): string {
  return `${retiredAt ? `Seeds retired ${formatTime(retiredAt)}` : "Current seeds"} (${counted(results, "result")})`;
}

/** Without a `seedSet`, the newest board that has results, so that a rotation does not leave it blank. */
async function readBoard(
  client: EvaluatorClient,
  request: { challenge: string; mode: Mode; seedSet: string },
  signal: AbortSignal,
): Promise<GetLeaderboardResponse> {
  const board = await client.getLeaderboard(request, { signal });
  const seedSet = request.seedSet || board.boards.find(({ results }) => results > 0)?.seedSet;
  return seedSet && seedSet !== board.seedSet ? client.getLeaderboard({ ...request, seedSet }, { signal }) : board;
}

function whyUnread(error: unknown, { closesAt }: Challenge): string {
  const isWithheld = explainCallFailure(error).code === "results-withheld";
  return isWithheld ? `Results show once the challenge closes, on ${formatTime(closesAt)}.` : advise(error);
}

/** It is read again whenever `challenge` is, which is after each attempt. */
export function Leaderboard({
  connection: { client, info },
  challenge,
  initialMode,
}: {
  connection: Connection;
  challenge: Challenge;
  initialMode: Mode;
}): ReactNode {
  const [mode, setMode] = useState(initialMode);
  const [seedSet, setSeedSet] = useState("");
  const [reply, setReply] = useState<{ of: string; board?: GetLeaderboardResponse; failure?: string }>();
  const of = `${mode} ${seedSet}`;
  const { board, failure } = reply?.of === of ? reply : {};
  const rows = [...(board?.entries ?? []), ...(board?.baselines ?? [])];
  const boards = reply?.board?.boards ?? [];
  const isRetired = boards.some((each) => each.seedSet === board?.seedSet && each.retiredAt);

  useEffect(() => {
    const stop = new AbortController();
    readBoard(client, { challenge: challenge.name, mode, seedSet }, stop.signal).then(
      (board) => setReply({ of, board }),
      (error) => stop.signal.aborted || setReply({ of, failure: whyUnread(error, challenge) }),
    );
    return () => stop.abort();
  }, [client, challenge, mode, seedSet, of]);

  return (
    <section className="official stack" aria-label="Leaderboard">
      <div className="row">
        <Badge tone="official">
          <Trophy />
          Official leaderboard
        </Badge>
        <Select aria-label="Mode" value={mode} onChange={(event) => setMode(Number(event.target.value))}>
          <option value={Mode.BATCH}>Batch</option>
          <option value={Mode.INTERACTIVE}>Interactive</option>
        </Select>
        <IconButton
          icon={Download}
          label="Save as CSV"
          disabled={!board}
          onClick={() => download(`${challenge.name}.csv`, board?.csv ?? "")}
        />
      </div>
      {boards.length > 1 && (
        <Select
          aria-label="Seeds"
          value={seedSet || reply?.board?.seedSet}
          onChange={(event) => setSeedSet(event.target.value)}
        >
          {boards.map((each) => (
            <option key={each.seedSet} value={each.seedSet}>
              {nameSeeds(each)}
            </option>
          ))}
        </Select>
      )}
      {isRetired && (
        <Notice tone="info">
          The seeds have been rotated since these results. New attempts go on a new leaderboard.
        </Notice>
      )}
      {board && rows.length > 0 ? (
        <table className="table">
          <thead>
            <tr>
              <th>Rank</th>
              <th>Submitter</th>
              <th className="number">Score</th>
              <th className="number">
                {board.metricName} <div className="muted">{board.metricDirection} is better</div>
              </th>
              <th className="number">Attempts</th>
            </tr>
          </thead>
          <tbody>
            {rows.map((entry) => (
              <tr key={entry.attemptId} aria-current={entry.rank > 0 && entry.submitter === info.name}>
                <td>{entry.rank || "–"}</td>
                <td>
                  {entry.rank > 0 ? entry.submitter : "Baseline"}
                  <div className="muted" title={entry.policyDigest}>
                    {shortenPolicy(entry.policyDigest)}
                  </div>
                </td>
                <td className="number">{formatNumber(entry.score)}</td>
                <td className="number">
                  {formatNumber(entry.value)}
                  <div className="muted">{formatInterval(entry.interval)}</div>
                </td>
                <td className="number">{entry.attempts}</td>
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p className="muted">{failure ?? (board ? "No results yet." : "Loading…")}</p>
      )}
      {board && <TermsList terms={termsOfLeaderboard(challenge.name, board)} />}
    </section>
  );
}
