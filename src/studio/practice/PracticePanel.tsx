import { Square } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useLayout } from "../app/layout-store.ts";
import { type Command, useCommands } from "../commands/commands.ts";
import { Button } from "../ui/Button.tsx";
import { Notice, Progress } from "../ui/feedback.tsx";
import { usePolicy } from "./policy-store.ts";
import { startRun, usePractice } from "./practice-store.ts";
import { RunForm } from "./RunForm.tsx";
import { RunView } from "./RunView.tsx";
import { useRuns, watchRuns } from "./runs-store.ts";
import "./practice.css";

/** Whichever panel is on show has the Run button that the shortcut stands for. */
async function runOnShow(): Promise<void> {
  if (useLayout.getState().panel !== "study") return startRun();
  return (await import("../study/study-store.ts")).startStudy();
}

const COMMANDS: Command[] = [
  { title: "Run practice episodes, or the study on show", shortcut: "Mod+Enter", run: runOnShow },
];
const WHILE_RUNNING: Command[] = [
  ...COMMANDS,
  { title: "Cancel the practice run", run: () => usePractice.getState().active?.cancel() },
];

function RunProgress(): ReactNode {
  const active = usePractice((state) => state.active);
  if (!active) return null;
  const { finished, total, successes, cancel } = active;
  return (
    <div className="row practice-progress">
      <Progress label="Practice episodes" done={finished} total={total} />
      <span className="muted">
        {finished} of {total} done, {successes} succeeded
      </span>
      <Button icon={Square} onClick={cancel}>
        Cancel
      </Button>
    </div>
  );
}

function PolicyOutput(): ReactNode {
  const logs = usePractice((state) => state.logs);
  if (logs.length === 0) return null;
  return (
    <details>
      <summary className="muted">What the policy printed</summary>
      <pre>{logs.join("\n")}</pre>
    </details>
  );
}

export default function PracticePanel(): ReactNode {
  const run = useRuns((state) => state.shown);
  const failure = useRuns((state) => state.failure);
  const runProblem = usePractice((state) => state.problem);
  const problem = usePolicy((state) => state.problem) ?? runProblem;
  useCommands(usePractice(({ active }) => (active ? WHILE_RUNNING : COMMANDS)));
  useEffect(watchRuns, []);
  return (
    <div className="practice stack">
      <RunForm />
      <RunProgress />
      {problem && <Notice tone="bad">{problem}</Notice>}
      <PolicyOutput />
      {failure && <p className="warn">Earlier runs cannot be read. {failure}</p>}
      {run ? (
        <RunView run={run} />
      ) : (
        <p className="muted">
          Practice runs in this browser, on seeds that you choose. An official score comes only from an evaluator.
        </p>
      )}
    </div>
  );
}
