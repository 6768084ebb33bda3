import type { ReactNode } from "react";
import type { Challenge } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { termsOfLeaderboard } from "../../wire/terms.ts";
import { formatTime } from "./format.ts";
import { TermsList } from "./TermsList.tsx";

/** All that an entrant agrees to. */
export function ChallengeTerms({ challenge }: { challenge: Challenge }): ReactNode {
  const { name, metricName, metricDirection, quota, attemptsUsed, opensAt, closesAt } = challenge;
  const rules = [
    metricName && `Scored on ${metricName} (${metricDirection} is better)`,
    quota > 0 ? `${attemptsUsed} of ${quota} attempts used` : "no limit on attempts",
    opensAt && `opens ${formatTime(opensAt)}`,
    closesAt && `closes ${formatTime(closesAt)}`,
    challenge.withholdResults && "results show once it closes",
    !challenge.open && "not open now",
  ];
  return (
    <>
      <p>{rules.filter(Boolean).join(" · ")}</p>
      <TermsList terms={termsOfLeaderboard(name, challenge)} except={["challenge", "digest"]} />
    </>
  );
}
