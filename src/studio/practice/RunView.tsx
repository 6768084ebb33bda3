import { Download, FileText, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { counted } from "../../core/counted.ts";
import { runDigest } from "../../env/renderer-facts.ts";
import { isByHand } from "../../records/by-hand.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Badge, Notice } from "../ui/feedback.tsx";
import { Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { removeDemonstration } from "./demonstrations.ts";
import { EpisodeTable } from "./EpisodeTable.tsx";
import { RunComparison } from "./RunComparison.tsx";
import { DeleteDialog, filesOf, RenameDialog, TextDialog } from "./RunDialogs.tsx";
import { RunSummary } from "./RunSummary.tsx";
import { type Run, type RunEntry, titleOf } from "./run.ts";
import { exportRun, formatsOf } from "./run-files.ts";
import { replayEpisode, showRun, useRuns } from "./runs-store.ts";

const FORMAT_TITLES = { json: "JSON", csv: "CSV", recording: "Recording" };
const DIALOGS = { rename: RenameDialog, delete: DeleteDialog, text: TextDialog };

function optionsOf(entries: readonly RunEntry[]): ReactNode {
  return entries.map((entry) => (
    <option key={entry.id} value={entry.id}>
      {titleOf(entry)}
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

function RunBar({ run, baseline }: { run: Run; baseline?: Run }): ReactNode {
  const entries = useRuns((state) => state.entries);
  // It keeps the run that it was opened on, whichever is shown meanwhile.
  const [dialog, setDialog] = useState<{ name: keyof typeof DIALOGS; run: Run }>();
  const OpenDialog = dialog && DIALOGS[dialog.name];
  const rivals = run.isByHand ? [] : entries.filter((entry) => entry.id !== run.id && !entry.isByHand);
  return (
    <div className="row practice-run">
      <Select aria-label="Shown run" value={run.id} onChange={({ target }) => attempt(() => showRun(target.value))}>
        {optionsOf(entries)}
      </Select>
      <span className="practice-buttons">
        <IconButton icon={Pencil} label="Name the run" onClick={() => setDialog({ name: "rename", run })} />
        {filesOf(run).length > 0 && (
          <IconButton icon={FileText} label="Show what it ran" onClick={() => setDialog({ name: "text", run })} />
        )}
        <IconButton icon={Trash2} label="Delete the run" onClick={() => setDialog({ name: "delete", run })} />
      </span>
      {rivals.length > 0 && (
        <Select
          aria-label="Compare with"
          value={baseline?.id ?? ""}
          onChange={({ target }) => attempt(() => showRun(run.id, target.value || undefined))}
        >
          <option value="">Compare with…</option>
          {optionsOf(rivals)}
        </Select>
      )}
      <span className="practice-buttons practice-exports">
        <Download className="muted" />
        {formatsOf(run).map((format) => (
          <Button
            key={format}
            variant="quiet"
            aria-label={`Export ${FORMAT_TITLES[format]}`}
            onClick={() => attempt(() => exportRun(run, format))}
          >
            {FORMAT_TITLES[format]}
          </Button>
        ))}
      </span>
      {OpenDialog && <OpenDialog run={dialog.run} onClose={() => setDialog(undefined)} />}
    </div>
  );
}

function Figures({ run, baseline }: { run: Run; baseline?: Run }): ReactNode {
  const { result } = run;
  if (isByHand(result))
    return (
      <section className="row" aria-label="Demonstrations">
        <strong>{counted(result.episodes.length, "demonstration")}</strong>
        <Badge tone="warn">By hand</Badge>
        <span className="muted">They count as no score.</span>
      </section>
    );
  if (!baseline || isByHand(baseline.result)) return <RunSummary result={result} />;
  return <RunComparison a={baseline.result} b={result} titles={[titleOf(baseline), titleOf(run)]} />;
}

export function RunView({ run }: { run: Run }): ReactNode {
  const baseline = useRuns((state) => state.baseline);
  const unsaved = useRuns((state) => state.unsaved.get(run.id));
  const { result } = run;
  const facts = [
    result.benchmark,
    ...Object.entries(result.env_config).map(([key, value]) => `${key}: ${value}`),
    new Date(run.created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
  ];
  return (
    <>
      <RunBar run={run} baseline={baseline} />
      {unsaved && (
        <Notice tone="bad">
          {unsaved.cause} This run will be gone when the page closes: export it, and delete runs to make room.
        </Notice>
      )}
      <Provenance run={run} />
      <Figures run={run} baseline={baseline} />
      <p className="muted truncate practice-facts" title={facts.join("\n")}>
        {facts.join(" · ")}
      </p>
      {!run.bundle && <p className="muted">A result holds no states. To watch its episodes, open its recording.</p>}
      <EpisodeTable
        key={run.id}
        episodes={result.episodes}
        judged={result}
        baseline={baseline?.result}
        onWatch={run.bundle && ((index) => replayEpisode(run, index))}
        onRemove={run.isByHand && !unsaved ? ({ episode }) => removeDemonstration(run, episode) : undefined}
      />
    </>
  );
}
