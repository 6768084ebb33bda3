import { Check, CircleDashed, Send } from "lucide-react";
import { type FormEvent, type ReactNode, useMemo, useState } from "react";
import { counted } from "../../core/counted.ts";
import type { Proposal } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { CHECKLISTS, LONGEST_REMARK } from "../../wire/proposal.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { ManifestChanges } from "../manifest-form/ManifestChanges.tsx";
import { advise, type Connection } from "../submit/evaluator-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Checkbox, Field, Select } from "../ui/inputs.tsx";
import { type Draft, editDraft, useContribute } from "./contribute-store.ts";
import { Findings } from "./Findings.tsx";
import { checkDraft, type Edited, manifestText, servedManifest } from "./live-check.ts";
import { TaskFields } from "./TaskFields.tsx";

const FORMS: Record<Draft["form"], string> = {
  benchmark: "A new benchmark, from the editor",
  extension: "An extension, from the editor",
  manifest: "An extension of a manifest's fields",
  task: "A task",
};

function useEdited(): Edited | undefined {
  const file = useAnalysis((state) => state.subject ?? "");
  const checked = useAnalysis((state) => state.checked.get(file));
  return useMemo(() => checked && { ...checked, file }, [checked, file]);
}

interface PartProps {
  draft: Draft;
  connection: Connection;
  edited?: Edited;
}

/** Offered where the editor has a task on the very benchmark that is served. */
function OpenTaskButton({ connection, edited }: Omit<PartProps, "draft">): ReactNode {
  const { task, benchmark, file } = edited ?? {};
  const served = connection.benchmarks.find(({ name }) => name === benchmark?.summary.name);
  if (!task || !served || served.digest !== benchmark?.digest) return null;
  const { env_config: envConfig, n_episodes: nEpisodes, target, baseline } = task;
  const fill = (): void => editDraft({ benchmark: served.name, envConfig, nEpisodes, target, baseline });
  return <Button onClick={fill}>Fill in from {file}</Button>;
}

function Subject({ draft, connection, edited }: PartProps): ReactNode {
  const { form, benchmark, manifests } = draft;
  if (form === "benchmark" || form === "extension") {
    const { bundle, summary } = edited?.benchmark ?? {};
    const size = counted(bundle?.files.size ?? 0, "file");
    return bundle && <p className="muted">{`${summary?.name}, from ${edited?.file}: ${size} in all.`}</p>;
  }
  const manifest = servedManifest(connection, benchmark);
  const choose = (name: string): void =>
    editDraft({ benchmark: name, envConfig: {}, target: undefined, baseline: undefined, ticked: [] });
  return (
    <>
      {form === "task" && <OpenTaskButton connection={connection} edited={edited} />}
      <Field label="Benchmark">
        <Select value={manifest ? benchmark : ""} onChange={(event) => choose(event.target.value)}>
          <option value="" hidden>
            Choose…
          </option>
          {connection.benchmarks.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Field>
      {manifest && form === "task" && <TaskFields draft={draft} manifest={manifest} />}
      {manifest && form === "manifest" && (
        <Field label="env_config_schema, as JSON or YAML">
          <textarea
            className="input mono"
            spellCheck={false}
            value={manifestText(draft, manifest)}
            onChange={(event) => editDraft({ manifests: { ...manifests, [benchmark]: event.target.value } })}
          />
        </Field>
      )}
    </>
  );
}

interface ProposalFormProps {
  connection: Connection;
  onProposed(proposal: Proposal): void;
}

export function ProposalForm({ connection, onProposed }: ProposalFormProps): ReactNode {
  const draft = useContribute((state) => state.draft);
  const edited = useEdited();
  const { form, descriptions, ticked } = draft;
  const description = descriptions[form] ?? "";
  // Until the last keystroke has been checked, `edited` is an older version.
  const isBehind = useAnalysis((state) => state.busy) && (form === "benchmark" || form === "extension");
  const [sending, setSending] = useState(false);
  const [refusal, setRefusal] = useState<{ of: Draft; edited?: Edited; text: string }>();
  const { findings, content, manifests } = checkDraft(draft, connection, edited);
  const checklist = CHECKLISTS[form === "manifest" ? "extension" : form];
  const isConfirmed = checklist.every(({ text, isChecked }) => isChecked || ticked.includes(text));

  async function send(event: FormEvent): Promise<void> {
    event.preventDefault();
    setSending(true);
    setRefusal(undefined);
    try {
      const { proposal } = await connection.client.propose({ content, description, checklistConfirmed: isConfirmed });
      // The rest stays, for a proposal that comes back.
      editDraft({ ticked: [] });
      if (proposal) onProposed(proposal);
    } catch (error) {
      setRefusal({ of: draft, edited, text: advise(error) });
    }
    setSending(false);
  }

  return (
    <form className="stack" aria-label="New proposal" onSubmit={send}>
      <h2 className="heading">New proposal</h2>
      <Field label="What you propose">
        <Select value={form} onChange={({ target }) => editDraft({ form: target.value as Draft["form"], ticked: [] })}>
          {Object.entries(FORMS).map(([id, title]) => (
            <option key={id} value={id}>
              {title}
            </option>
          ))}
        </Select>
      </Field>
      <Subject draft={draft} connection={connection} edited={edited} />
      <div role="status" aria-label="Live check" className="stack">
        {content && <p className="good">{isBehind ? "Checking…" : "Valid. The evaluator uses the same validator."}</p>}
        {findings.length > 0 && <Findings findings={findings} />}
      </div>
      {manifests?.before && <ManifestChanges {...manifests} />}
      <Field label="What it is for">
        <textarea
          className="input"
          required
          maxLength={LONGEST_REMARK}
          value={description}
          onChange={(event) => editDraft({ descriptions: { ...descriptions, [form]: event.target.value } })}
        />
      </Field>
      <div className="stack field">
        <span>Tick each box to confirm it</span>
        <ul className="proposal-checklist" aria-label="Checklist">
          {checklist.map(({ text, isChecked }) => (
            <li key={text}>
              {isChecked ? (
                <span className="checkbox muted">
                  {content ? (
                    <Check className="good" aria-label="Met" />
                  ) : (
                    <CircleDashed aria-label="Waits for the live check" />
                  )}
                  {text}
                </span>
              ) : (
                <Checkbox
                  label={text}
                  checked={ticked.includes(text)}
                  onChange={(isOn) =>
                    editDraft({ ticked: isOn ? [...ticked, text] : ticked.filter((t) => t !== text) })
                  }
                />
              )}
            </li>
          ))}
        </ul>
      </div>
      {refusal?.of === draft && refusal.edited === edited && <Notice tone="bad">{refusal.text}</Notice>}
      <Button type="submit" variant="primary" icon={Send} disabled={sending || isBehind || !content || !isConfirmed}>
        {sending ? "The evaluator is validating it…" : "Send the proposal"}
      </Button>
    </form>
  );
}
