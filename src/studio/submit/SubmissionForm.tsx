import type { JsonObject } from "@bufbuild/protobuf";
import { Send } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { BenchwrightError } from "../../core/error.ts";
import { taskForm } from "../../manifest/form.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { readPolicy } from "../../policy/read-policy.ts";
import { isUnanswered } from "../../wire/client.ts";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { settled } from "../language/analysis-store.ts";
import { chooseOfficial, SERVER, usePolicy } from "../practice/policy-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Notice, type Tone } from "../ui/feedback.tsx";
import { Field, Select } from "../ui/inputs.tsx";
import { dropSecondClick } from "../ui/second-click.ts";
import { useWorkspace, workspaceSource } from "../workspace/workspace-store.ts";
import { ChallengeTerms } from "./ChallengeTerms.tsx";
import { Confirm } from "./Confirm.tsx";
import { advise, type Connection, refreshChallenges } from "./evaluator-store.ts";
import { PolicySelect, type ServerChoice, ServerFields } from "./PolicyFields.tsx";
import { type SubjectMessage, sendAttempt } from "./send-attempt.ts";
import { listSubjects, type Subject } from "./subject.ts";
import { TaskFields } from "./TaskFields.tsx";
import { type TaskTerms, useTaskTerms } from "./task-terms.ts";
import { useNotice } from "./use-notice.ts";

const GROUPS = { edited: "In the editor", challenge: "Challenges", served: "The evaluator's benchmarks" };

/** Less the choices that are the default anyway, so that two forms that read alike send the same request. */
function withoutDefaults(manifest: Manifest, choices: EnvConfig): JsonObject {
  const changes = Object.entries(choices).filter(([key, value]) => {
    const unset = taskForm(manifest, { ...choices, [key]: undefined }).fields.find((field) => field.key === key);
    return JSON.stringify(unset?.value) !== JSON.stringify(value);
  });
  return Object.fromEntries(changes) as JsonObject;
}

async function toMessage(
  subject: Subject,
  { envConfig: chosen, ...terms }: TaskTerms,
  metric?: string,
): Promise<SubjectMessage> {
  if (subject.kind === "challenge") return { case: "challenge", value: subject.challenge.name };
  if (subject.kind === "served")
    return {
      case: "task",
      value: { ...terms, benchmark: subject.title, envConfig: withoutDefaults(subject.manifest, chosen) },
    };
  // The last keystroke may not have been checked yet, and an older version must never be scored in its place.
  await settled();
  const { benchmark, stale, envConfig } = usePreview.getState();
  if (!benchmark || stale) throw new BenchwrightError("invalid", "The benchmark has errors. Mend them, then submit.");
  if ((envConfig.metric ?? benchmark.manifest.metric_name) !== metric)
    throw new BenchwrightError("invalid", "The last edit changed the metric. Check the target, then submit.");
  const source =
    benchmark.bundle.provider === "spec"
      ? { benchmarkFiles: toBenchmarkFiles(benchmark.bundle) }
      : { benchmark: benchmark.summary.name };
  return { case: "task", value: { ...terms, ...source, envConfig: withoutDefaults(benchmark.manifest, envConfig) } };
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

interface SubmissionFormProps {
  connection: Connection;
  subject: Subject | undefined;
  onChoose(id: string): void;
}

export function SubmissionForm({ connection, subject, onChoose }: SubmissionFormProps): ReactNode {
  const edited = usePreview((state) => state.benchmark);
  const files = useWorkspace((state) => state.files);
  // What was practised is what is offered, so that the reference is not scored in its place by oversight.
  const policy = usePolicy(({ official, name }) => official.name ?? name);
  const server: ServerChoice = usePolicy(
    useShallow(({ official, address }) => ({ address: official.address ?? address, config: official.config ?? "" })),
  );
  const task = useTaskTerms(subject);
  const [sending, setSending] = useState(false);
  const chosen = [subject?.id, policy, server, files];
  const [notice, setNotice] = useNotice<{ tone: Tone; text: string }>(...chosen, JSON.stringify(task.terms));
  const [isAsking, setAsking] = useNotice<boolean>(...chosen);
  const subjects = listSubjects(connection, edited);
  const challenge = subject?.kind === "challenge" ? subject.challenge : undefined;
  const left = challenge ? challenge.quota - challenge.attemptsUsed : 0;
  const policyName = policy === SERVER ? server.address.trim() : policy;

  async function send(): Promise<void> {
    if (!subject) return;
    setSending(true);
    try {
      const message = await toMessage(subject, task.terms, task.metric);
      const choice = await readPolicy(policyName, workspaceSource(), (policy === SERVER && server.config) || undefined);
      if (!(await sendAttempt(connection.client, message, choice)))
        setNotice({ tone: "info", text: "This was already submitted, so no second attempt was made." });
    } catch (error) {
      const remedy = isUnanswered(error) ? " If it did arrive, submitting the same again makes no second attempt." : "";
      setNotice({ tone: "bad", text: advise(error) + remedy });
    }
    setSending(false);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (sending) return;
    setNotice();
    // The reference is a baseline, which needs no quota.
    if (challenge && challenge.quota > 0 && policy !== "reference") {
      setAsking(true);
      refreshChallenges();
    } else send();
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
        {/* A challenge takes the reference only from its organiser. */}
        <PolicySelect
          value={policy}
          takesReference={!challenge || connection.info.role === "harness"}
          onChange={(name) => chooseOfficial({ name })}
        />
      </div>
      {policy === SERVER && <ServerFields value={server} onChange={chooseOfficial} />}
      {challenge && <ChallengeTerms challenge={challenge} />}
      {subject && subject.kind !== "challenge" && <TaskFields subject={subject} {...task} />}
      {notice && (
        <div ref={reveal}>
          <Notice tone={notice.tone}>{notice.text}</Notice>
        </div>
      )}
      {isAsking && left <= 0 && <Notice tone="bad">You have used all your attempts at {challenge?.name}.</Notice>}
      {isAsking && challenge && left > 0 ? (
        <Confirm
          yes="Use an attempt"
          no="Back"
          onAnswer={(isYes) => {
            setAsking(false);
            if (isYes) send();
          }}
        >
          Scoring the policy {policyName} uses one of your {challenge.quota} attempts at {challenge.name}, even if you
          cancel it later. You have {left} left.
        </Confirm>
      ) : (
        <Button type="submit" variant="primary" icon={Send} disabled={sending} onClickCapture={dropSecondClick}>
          Submit for an official score
        </Button>
      )}
    </form>
  );
}
