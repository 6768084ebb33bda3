import { Square, Stethoscope } from "lucide-react";
import { basename } from "pathe";
import { type ReactNode, useState } from "react";
import type { CheckResult } from "../../doctor/check.ts";
import { countFindings, describeProgress, hasUnsolved, POLICY_TITLES } from "../../doctor/describe.ts";
import type { Depth } from "../../doctor/examine.ts";
import type { Problem } from "../language/problems.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice, Progress, SeverityIcon } from "../ui/feedback.tsx";
import { Checkbox } from "../ui/inputs.tsx";
import { MemberName } from "../ui/MemberName.tsx";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";
import { obstacleTo, runCheck, useDoctor } from "./doctor-store.ts";
import "./doctor.css";

const SCOPES: Record<Depth, string> = {
  starts: "in the starts and the clauses. No episode has been played yet.",
  quick: "in the check without the planner.",
  full: "in the full check.",
};

function Controls(): ReactNode {
  const running = useDoctor((state) => state.running);
  const isBlocked = usePreview((state) => obstacleTo(state) !== undefined);
  const [mayPlan, setMayPlan] = useState(true);
  if (running) {
    const { progress, cancel } = running;
    return (
      <div className="row">
        <Button icon={Square} onClick={cancel}>
          Cancel the check
        </Button>
        <div className="grow doctor-progress">
          <span className="muted truncate">
            {progress ? describeProgress(progress) : "Loading the scene"}
            {progress?.stage === "planner" && `, step ${progress.step}`}
          </span>
          <Progress label="Check progress" done={progress?.done ?? 0} total={progress?.total ?? 1} />
        </div>
      </div>
    );
  }
  return (
    <div className="row wrap">
      <Button
        variant="primary"
        icon={Stethoscope}
        disabled={isBlocked}
        onClick={() => runCheck(mayPlan ? "full" : "quick")}
      >
        Check the benchmark
      </Button>
      <Checkbox label="Plan where nothing else succeeds" checked={mayPlan} onChange={() => setMayPlan(!mayPlan)} />
    </div>
  );
}

function FindingRow({ problem }: { problem: Problem }): ReactNode {
  const { severity, code, message, file, line } = problem;
  const hasFile = useWorkspace((state) => state.files.has(file));
  return (
    <li>
      <SeverityIcon severity={severity} />
      <div className="grow">
        <div className="row">
          <strong className="mono grow">{code}</strong>
          {hasFile ? (
            <Button variant="quiet" onClick={() => openFile(file, problem)}>
              {basename(file)}:{line}
            </Button>
          ) : (
            <span className="muted">{file}</span>
          )}
        </div>
        <p>{message}</p>
      </div>
    </li>
  );
}

function Trials({ trials }: Pick<CheckResult, "trials">): ReactNode {
  const isSuite = trials.some(({ benchmark }) => benchmark !== trials[0].benchmark);
  return (
    <table className="table" aria-label="Episodes played">
      <thead>
        <tr>
          {isSuite && <th>Benchmark</th>}
          <th>Policy</th>
          <th className="number">Succeeded</th>
        </tr>
      </thead>
      <tbody>
        {trials.map(({ benchmark, policy, n_episodes, n_success, success_rule }) => (
          <tr key={`${benchmark} ${policy}`}>
            {isSuite && (
              <td>
                <MemberName name={benchmark} among={trials} />
              </td>
            )}
            <td>{POLICY_TITLES[policy]}</td>
            <td className="number">
              {success_rule === "none"
                ? `${n_episodes} played; no success is defined`
                : `${n_success} of ${n_episodes}`}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export default function DoctorPanel(): ReactNode {
  const result = useDoctor((state) => state.result);
  const notice = useDoctor((state) => state.notice);
  const obstacle = usePreview(obstacleTo);
  const problems = result?.problems ?? [];
  const isInDoubt = result?.depth === "quick" && hasUnsolved(result.trials);
  const isClean = result?.depth !== "starts" && problems.length === 0 && !isInDoubt;
  return (
    <div className="stack padded doctor">
      <Controls />
      {notice && <Notice tone={notice.tone}>{notice.text}</Notice>}
      <p role="status" aria-label="Doctor's verdict" className={result && isClean ? "good" : "muted"}>
        {result
          ? `${countFindings(problems)} ${SCOPES[result.depth]}`
          : (obstacle ?? "The doctor looks for ways in which a benchmark measures nothing.")}
      </p>
      {isInDoubt && (
        <Notice tone="info">Where nothing succeeded, only the planner can tell whether it is solvable.</Notice>
      )}
      {problems.length > 0 && (
        <ul aria-label="Findings" className="doctor-findings">
          {problems.map((problem) => (
            <FindingRow key={`${problem.file} ${problem.line} ${problem.message}`} problem={problem} />
          ))}
        </ul>
      )}
      {result && result.trials.length > 0 && <Trials trials={result.trials} />}
    </div>
  );
}
