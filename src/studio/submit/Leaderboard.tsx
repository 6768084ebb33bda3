import { Download, Trophy } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type Challenge, type GetLeaderboardResponse, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { termsOfLeaderboard } from "../../wire/terms.ts";
import { IconButton } from "../ui/Button.tsx";
import { download } from "../ui/download.ts";
import { Badge } from "../ui/feedback.tsx";
import { Select } from "../ui/inputs.tsx";
import { advise, type Connection } from "./evaluator-store.ts";
import { formatInterval, formatNumber } from "./format.ts";
import { TermsList } from "./TermsList.tsx";

/** A built-in policy's name, or enough of a digest to tell it from others. */
function shortenPolicy(digest: string): string {
  return digest.split(":")[1] ?? digest.slice(0, 8);
}

/** It is read again whenever `challenge` is, which is after each attempt. */
export function Leaderboard({
  connection: { client, info },
  challenge,
}: {
  connection: Connection;
  challenge: Challenge;
}): ReactNode {
  const [mode, setMode] = useState(Mode.BATCH);
  const [reply, setReply] = useState<{ of: string; board?: GetLeaderboardResponse; failure?: string }>();
  const of = `${mode} ${challenge.name}`;
  const { board, failure } = reply?.of === of ? reply : {};
  const rows = [...(board?.entries ?? []), ...(board?.baselines ?? [])];

  useEffect(() => {
    const stop = new AbortController();
    client.getLeaderboard({ challenge: challenge.name, mode }, { signal: stop.signal }).then(
      (board) => setReply({ of, board }),
      (error) => stop.signal.aborted || setReply({ of, failure: advise(error) }),
    );
    return () => stop.abort();
  }, [client, challenge, mode, of]);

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
      {board && rows.length > 0 ? (
        <table className="table">
          <thead>
            <tr>
              <th>Rank</th>
              <th>Submitter</th>
              <th className="number">Score</th>
              <th className="number">{board.metricName}</th>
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
