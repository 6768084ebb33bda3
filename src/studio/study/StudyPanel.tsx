import { Download, Play, Square } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { sum } from "../../math/portable.ts";
import { episodesIn } from "../../studies/study.ts";
import { useLayout } from "../app/layout-store.ts";
import { type Command, useCommands } from "../commands/commands.ts";
import { Button } from "../ui/Button.tsx";
import { Badge, Notice, Progress } from "../ui/feedback.tsx";
import { attempt } from "../ui/toasts.ts";
import { StudyView } from "./StudyView.tsx";
import { followStudy, forgetEpisodes, type ShownStudy, startStudy, useStudy } from "./study-store.ts";
import "../../studies/report/chart.css";
import "./study.css";

const COMMANDS: Command[] = [
  { title: "Run the study", run: startStudy },
  { title: "Forget the stored episodes of all studies", run: forgetEpisodes },
];
const WHILE_RUNNING: Command[] = [
  ...COMMANDS,
  { title: "Cancel the study", run: () => useStudy.getState().cancel?.() },
];

function StudyBar({ study: { file, plan, results, finished } }: { study: ShownStudy }): ReactNode {
  const cancel = useStudy((state) => state.cancel);
  const isRefused = useStudy((state) => state.refusal !== undefined);
  const [done, total] = [sum(finished), sum(plan.cells.map((cell) => episodesIn(plan, cell)))];
  const ended = results.filter((result) => result !== undefined);
  const save = async (): Promise<void> => (await import("./export-study.ts")).exportStudy(plan, ended);
  return (
    <>
      <div className="row">
        <Button variant="primary" icon={Play} disabled={isRefused || !!cancel} onClick={() => attempt(startStudy)}>
          Run the study
        </Button>
        <span className="truncate" title={file}>
          {file}
        </span>
        <Badge>Practice</Badge>
        <span className="grow" />
        <Button
          variant="quiet"
          icon={Download}
          disabled={isRefused || ended.length < results.length}
          title="The tables and the report, as a zip"
          onClick={() => attempt(save)}
        >
          Export
        </Button>
      </div>
      {cancel && (
        <div className="row practice-progress">
          <Progress label="Episodes of the study" done={done} total={total} />
          <span className="muted">
            {done} of {total} done
          </span>
          <Button icon={Square} onClick={({ detail }) => detail < 2 && cancel()}>
            Cancel
          </Button>
        </div>
      )}
    </>
  );
}

export default function StudyPanel(): ReactNode {
  const { study, refusal, problem, cancel } = useStudy();
  useCommands(cancel ? WHILE_RUNNING : COMMANDS);
  // Planning opens every benchmark, so a hidden table waits.
  const isShown = useLayout(({ panel }) => panel === "study");
  useEffect(() => (isShown ? followStudy() : undefined), [isShown]);
  return (
    <div className="practice stack">
      {study && <StudyBar study={study} />}
      {refusal && <Notice tone="warn">{study ? `${refusal} This is its last valid version.` : refusal}</Notice>}
      {problem && <Notice tone="bad">{problem}</Notice>}
      {study && <StudyView study={study} />}
      {!study && !refusal && (
        <p className="muted">
          A study runs several policies on several benchmarks, on the same seeds. Open a study file, or start one from
          the gallery's templates.
        </p>
      )}
    </div>
  );
}
