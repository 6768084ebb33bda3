import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { runDigest } from "../../env/renderer-facts.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { EpisodeTable } from "./EpisodeTable.tsx";
import { type Run, titleOf, usePractice } from "./practice-store.ts";
import { RunComparison } from "./RunComparison.tsx";
import { RunSummary } from "./RunSummary.tsx";
import { exportRun } from "./run-files.ts";

const EXPORTS = [
  ["json", "JSON"],
  ["csv", "CSV"],
  ["recording", "Recording"],
] as const;

function optionsOf(runs: readonly Run[]): ReactNode {
  return runs.map((run) => (
    <option key={run.id} value={run.id}>
      {titleOf(run)}
    </option>
  ));
}

/** Says so where a run is not of what the editor now holds. */
function Provenance({ run: { result } }: { run: Run }): ReactNode {
  const edited = usePreview((state) => state.benchmark);
  if (edited && runDigest(edited.digest, result.renderer) === result.digest && edited.revision === result.revision)
    return null;
  const name = edited?.summary.name;
  const subject = name === result.benchmark ? `another version of ${name}` : result.benchmark;
  return <p className="warn">This run is of {subject}, not of what the editor now holds.</p>;
}

export function RunView({ run }: { run: Run }): ReactNode {
  const runs = usePractice((state) => state.runs);
  const baseline = usePractice((state) => state.runs.find(({ id }) => id === state.baseline));
  const settings = Object.entries(run.result.env_config).map(([key, value]) => `${key}: ${value}`);
  return (
    <>
      <div className="row practice-run">
        <Select
          aria-label="Shown run"
          value={run.id}
          onChange={({ target }) => usePractice.setState({ selected: Number(target.value), baseline: undefined })}
        >
          {optionsOf(runs)}
        </Select>
        {runs.length > 1 && (
          <Select
            aria-label="Compare with"
            value={baseline?.id ?? 0}
            onChange={({ target }) => usePractice.setState({ baseline: Number(target.value) })}
          >
            <option value={0}>Compare with…</option>
            {optionsOf(runs.filter((each) => each !== run))}
          </Select>
        )}
        <span className="grow truncate muted" title={settings.join("\n")}>
          {settings.join(", ")}
        </span>
        <span className="practice-exports">
          <Download className="muted" />
          {EXPORTS.map(([format, title]) => (
            <Button
              key={format}
              variant="quiet"
              aria-label={`Export ${title}`}
              onClick={() => attempt(() => exportRun(run, format))}
            >
              {title}
            </Button>
          ))}
        </span>
      </div>
      <Provenance run={run} />
      {baseline ? <RunComparison a={baseline} b={run} /> : <RunSummary result={run.result} />}
      <EpisodeTable key={run.id} run={run} baseline={baseline} />
    </>
  );
}
