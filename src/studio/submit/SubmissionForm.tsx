import type { JsonObject } from "@bufbuild/protobuf";
import { Send } from "lucide-react";
import { type FormEvent, type ReactNode, useEffect, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { counted } from "../../core/counted.ts";
import { BenchwrightError } from "../../core/error.ts";
import { taskForm } from "../../manifest/form.ts";
import { MOST_EPISODES } from "../../manifest/keys.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { readPolicy } from "../../policy/read-policy.ts";
import type { EvaluatorClient } from "../../wire/client.ts";
import type { Challenge } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { toBenchmarkFiles, toSubmittedPolicy } from "../../wire/submission.ts";
import { settled, useAnalysis } from "../language/analysis-store.ts";
import { ManifestForm } from "../manifest-form/ManifestForm.tsx";
import { isPolicyFile, usePolicy } from "../practice/policy-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { Field, Select } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";
import { useWorkspace, workspaceSource } from "../workspace/workspace-store.ts";
import { advise, type Connection, follow, useEvaluator } from "./evaluator-store.ts";
import { formatTime } from "./format.ts";
import { listSubjects, type Subject } from "./subject.ts";

const GROUPS = { edited: "In the editor", challenge: "Challenges", served: "The evaluator's benchmarks" };
const BUILT_IN = ["reference", "zero", "random"];

interface Terms {
  nEpisodes?: number;
  target?: number;
  baseline?: number;
}

/** Makes the score the success rate itself. No other metric has a target that goes without saying. */
function usualTarget(subject: Subject | undefined, choices: EnvConfig): number | undefined {
  if (!subject || subject.kind === "challenge") return undefined;
  const { manifest } = subject;
  return (taskForm(manifest, choices).config.metric ?? manifest.metric_name) === "success_rate" ? 1 : undefined;
}

type SubjectMessage = Parameters<EvaluatorClient["submit"]>[0]["subject"];

async function toMessage(subject: Subject, terms: Terms, choices: EnvConfig): Promise<SubjectMessage> {
  if (subject.kind === "challenge") return { case: "challenge", value: subject.challenge.name };
  if (subject.kind === "served") {
    const envConfig = taskForm(subject.manifest, choices).config as JsonObject;
    return { case: "task", value: { ...terms, benchmark: subject.title, envConfig } };
  }
  // The last keystroke may not have been checked yet, and an older version must never be scored in its place.
  await settled();
  const { benchmark, stale, envConfig } = usePreview.getState();
  if (!benchmark || stale) throw new BenchwrightError("invalid", "The benchmark has errors. Mend them, then submit.");
  const source =
    benchmark.bundle.provider === "spec"
      ? { benchmarkFiles: toBenchmarkFiles(benchmark.bundle) }
      : { benchmark: benchmark.summary.name };
  return { case: "task", value: { ...terms, ...source, envConfig: envConfig as JsonObject } };
}

function ChallengeTerms({ challenge }: { challenge: Challenge }): ReactNode {
  const { task, quota, attemptsUsed, opensAt, closesAt } = challenge;
  const terms = [
    `${counted(task?.nEpisodes ?? 0, "episode")} of ${task?.benchmark} (${challenge.origin})`,
    task?.target !== undefined && `target ${task.target}`,
    quota > 0 && `${attemptsUsed} of ${quota} attempts used`,
    opensAt && `opens ${formatTime(opensAt)}`,
    closesAt && `closes ${formatTime(closesAt)}`,
    !challenge.open && "not open now",
  ];
  return <p className="muted">{terms.filter(Boolean).join(" · ")}</p>;
}

interface SubmissionFormProps {
  connection: Connection;
  subject: Subject | undefined;
  onChoose(id: string): void;
}

export function SubmissionForm({ connection, subject, onChoose }: SubmissionFormProps): ReactNode {
  const edited = usePreview((state) => state.benchmark);
  const editedConfig = usePreview((state) => state.envConfig);
  const task = useAnalysis((state) => state.checked.get(state.subject ?? "")?.task);
  const policyFiles = useWorkspace(useShallow(({ files }) => [...files.keys()].filter(isPolicyFile)));
  // What was practised is what is offered, so that the reference is not scored in its place by oversight.
  const practised = usePolicy((state) => state.name);
  const [policy, setPolicy] = useState(practised);
  const [typedTerms, setTerms] = useState<Terms>({ nEpisodes: 20 });
  const [choices, setChoices] = useState<EnvConfig>({});
  const [sending, setSending] = useState(false);
  const [failure, setFailure] = useState<string>();
  const subjects = listSubjects(connection, edited);
  // A challenge takes the reference only from its organiser, as a baseline.
  const takesReference = subject?.kind !== "challenge" || connection.info.role === "harness";
  const policies = [...BUILT_IN.filter((name) => takesReference || name !== "reference"), ...policyFiles];
  const terms = { target: usualTarget(subject, subject?.kind === "edited" ? editedConfig : choices), ...typedTerms };

  useEffect(() => setPolicy(practised), [practised]);
  useEffect(
    () => task && setTerms({ nEpisodes: task.n_episodes, target: task.target, baseline: task.baseline }),
    [task],
  );

  async function submit(event: FormEvent): Promise<void> {
    event.preventDefault();
    if (!subject) return;
    setSending(true);
    setFailure(undefined);
    try {
      const { attempt } = await connection.client.submit({
        subject: await toMessage(subject, terms, choices),
        policy: toSubmittedPolicy(await readPolicy(policy, workspaceSource())),
      });
      if (attempt) {
        useEvaluator.setState(({ policies }) => ({
          shownId: attempt.id,
          policies: { ...policies, [attempt.id]: policy },
        }));
        follow(connection.client, attempt);
      }
    } catch (error) {
      setFailure(advise(error));
    }
    setSending(false);
  }

  return (
    <form className="stack" aria-label="Submission" onSubmit={submit}>
      <div className="submit-fields">
        <Field label="Score on">
          <Select required value={subject?.id ?? ""} onChange={(event) => onChoose(event.target.value)}>
            {!subject && <option value="">Choose…</option>}
            {Object.entries(GROUPS).map(([kind, label]) => {
              const members = subjects.filter((each) => each.kind === kind);
              const options = members.map(({ id, title }) => (
                <option key={id} value={id}>
                  {title}
                </option>
              ));
              return (
                members.length > 0 && (
                  <optgroup key={kind} label={label}>
                    {options}
                  </optgroup>
                )
              );
            })}
          </Select>
        </Field>
        <Field label="Policy">
          <Select
            required
            value={policies.includes(policy) ? policy : ""}
            onChange={(event) => setPolicy(event.target.value)}
          >
            <option value="" hidden>
              Choose…
            </option>
            {policies.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      </div>
      {subject?.kind === "challenge" && <ChallengeTerms challenge={subject.challenge} />}
      {subject && subject.kind !== "challenge" && (
        <>
          <div className="submit-fields">
            <Field label="Episodes">
              <NumberInput
                required
                whole
                min={1}
                max={MOST_EPISODES}
                value={terms.nEpisodes}
                onChange={(nEpisodes) => setTerms({ ...typedTerms, nEpisodes })}
              />
            </Field>
            <Field label="Target">
              <NumberInput
                placeholder="none"
                value={terms.target}
                onChange={(target) => setTerms({ ...typedTerms, target })}
              />
            </Field>
            <Field label="Baseline">
              <NumberInput
                placeholder="0"
                value={terms.baseline}
                onChange={(baseline) => setTerms({ ...typedTerms, baseline })}
              />
            </Field>
          </div>
          <details open={subject.kind === "served"}>
            <summary>Parameters and metric</summary>
            {subject.kind === "edited" ? (
              <ManifestForm
                manifest={subject.manifest}
                value={editedConfig}
                onChange={(envConfig) => usePreview.setState({ envConfig })}
              />
            ) : (
              <ManifestForm key={subject.id} manifest={subject.manifest} value={choices} onChange={setChoices} />
            )}
          </details>
        </>
      )}
      {failure && <Notice tone="bad">{failure}</Notice>}
      <Button type="submit" variant="primary" icon={Send} disabled={sending}>
        Submit for an official score
      </Button>
    </form>
  );
}
