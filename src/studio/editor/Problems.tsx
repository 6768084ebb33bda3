import { CircleAlert, CircleCheck, CircleDashed, TriangleAlert } from "lucide-react";
import { basename } from "pathe";
import type { ReactNode } from "react";
import { countBySeverity } from "../../core/counted.ts";
import { hasErrors } from "../../core/diagnostic.ts";
import { isCurrent, useAnalysis } from "../language/analysis-store.ts";
import { languageOf } from "../language/languages.ts";
import { atOrigin, type Problem, useProblems } from "../language/problems.ts";
import { SeverityIcon } from "../ui/feedback.tsx";
import { openFile, useWorkspace } from "../workspace/workspace-store.ts";

const MOST_LISTED = 200;

/** Green only while the text on screen is exactly what was checked, and `lint` would accept it. */
function Verdict({ path }: { path: string }): ReactNode {
  const files = useWorkspace((state) => state.files);
  const sources = useProblems((state) => state.sources);
  const { checked, subject = "", busy, failure } = useAnalysis();
  const { role } = languageOf(path);
  const isPart = role === "model" && checked.get(subject)?.inputs.has(path);
  const check = checked.get(isPart ? subject : path);
  const isHere = ({ file, origin }: Problem): boolean => file === path || origin?.file === path;
  const { lint = [], ...others } = sources;
  const own = lint.filter(isHere);
  // What other checks find does not make a file invalid, so it is counted apart.
  const asides = Object.entries(others)
    .filter(([, problems]) => problems.some(isHere))
    .map(([source, problems]) => `${source}: ${countBySeverity(problems.filter(isHere)).join(", ")}`);

  let [tone, Icon, words] = ["muted", CircleDashed, [role === "script" ? "Script policy" : "Not checked"]];
  if (failure) [tone, Icon, words] = ["bad", CircleAlert, [`Not checked. ${failure} Edit or reload to try again.`]];
  else if (check ? !isCurrent(check, files) : busy && role !== "script") words = ["Checking…"];
  else if (check && !hasErrors(check.diagnostics))
    [tone, Icon, words] = [
      "good",
      CircleCheck,
      [`Valid ${role === "model" ? "model" : check.kind.replace("bddl", "BDDL")}`, ...countBySeverity(own)],
    ];
  else if (own.some(({ severity }) => severity === "error"))
    [tone, Icon, words] = ["bad", CircleAlert, countBySeverity(own)];
  else if (check) words = [`${basename(subject)} has errors`];

  return (
    <div className="verdict-bar">
      <p className={`row grow verdict ${tone}`} role="status" aria-label="Validity">
        <Icon />
        <span className="grow">{words.join(" · ")}</span>
      </p>
      {asides.length > 0 && (
        <p className="row verdict warn">
          <TriangleAlert />
          {asides.join(" · ")}
        </p>
      )}
    </div>
  );
}

function ProblemRow({ problem }: { problem: Problem }): ReactNode {
  const isReachable = useWorkspace((state) => state.files.has(problem.origin?.file ?? ""));
  const place = isReachable ? atOrigin(problem) : problem;
  const where = `${basename(place.file)}:${place.line}:${place.column}`;
  // A model's fault begins with its place, which the row shows anyway.
  const [opening, ...rest] = problem.message.split(": ");
  const message = basename(opening) === where ? rest.join(": ") : problem.message;
  return (
    <li>
      <button type="button" className="choice" title={problem.code} onClick={() => openFile(place.file, place)}>
        <SeverityIcon severity={problem.severity} />
        <span className="grow">
          {message} <span className="muted place">{where}</span>
        </span>
      </button>
    </li>
  );
}

export function Problems({ path }: { path: string }): ReactNode {
  const sources = useProblems((state) => state.sources);
  const problems = Object.values(sources)
    .flat()
    .sort((a, b) => Number(b.file === path) - Number(a.file === path));
  return (
    <div className="problems">
      {problems.length > 0 && (
        <ul aria-label="Problems">
          {problems.slice(0, MOST_LISTED).map((problem, place) => (
            <ProblemRow key={place} problem={problem} />
          ))}
          {problems.length > MOST_LISTED && <li className="muted padded">and {problems.length - MOST_LISTED} more</li>}
        </ul>
      )}
      <Verdict path={path} />
    </div>
  );
}
