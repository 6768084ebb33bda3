import "./audit.css";
import { proxy } from "comlink";
import { CircleAlert, CircleCheck, Play } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { messageOf } from "../../core/error.ts";
import { own } from "../../core/values.ts";
import { nameWithOrigin } from "../../records/terms.ts";
import type { Check } from "../../records/verify.ts";
import { LanguageWorker } from "../language/language-client.ts";
import { playReplay, type Replay } from "../preview/player-store.ts";
import { evaluatorKey } from "../submit/evaluator-store.ts";
import { formatNumber, formatTime } from "../submit/format.ts";
import { TermsList } from "../submit/TermsList.tsx";
import { useWorst } from "../submit/use-worst.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice, Progress } from "../ui/feedback.tsx";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { type AuditedFile, useAudit } from "./audit-store.ts";
import type { Inspection, Keys } from "./inspect-official.ts";

const CHECKS: Record<Check["name"], string> = {
  signature: "The signature covers the receipt",
  key: "The expected evaluator signed it",
  score: "The score follows from the metrics",
  commitment: "The seeds are those that were committed to",
  actions: "The actions are those that were played",
  benchmark: "The benchmark is the one named",
  episodes: "Each episode simulates again to the same state",
  metrics: "The metrics follow from the episodes",
};

const KEY = /^[0-9a-f]{64}$/;

interface Outcome {
  progress?: { done: number; total: number };
  inspection?: Inspection;
  failure?: string;
}

/** A long check is not repeated when its dialog opens again. */
const finished = new WeakMap<AuditedFile, Keys & { inspection: Inspection }>();

function close(): void {
  useAudit.setState({ isOpen: false });
}

/** Verifies in a worker of its own, so that the editor's stays free. */
function useInspection(file: AuditedFile, { typed, connected }: Keys, isReady: boolean): Outcome {
  const [outcome, setOutcome] = useState<Outcome>({});
  useEffect(() => {
    const earlier = finished.get(file);
    const isKnown = earlier !== undefined && earlier.typed === typed && earlier.connected === connected;
    setOutcome(isKnown ? earlier : {});
    if (isKnown || !isReady) return;
    const worker = new LanguageWorker();
    let isWanted = true;
    const onProgress = proxy((done: number, total: number) =>
      setOutcome((now) => ({ ...now, progress: { done, total } })),
    );
    worker
      .about(new Map())("inspectOfficial", file, { typed, connected }, onProgress)
      .then((inspection) => {
        finished.set(file, { typed, connected, inspection });
        if (isWanted) setOutcome({ inspection });
      })
      .catch((error) => isWanted && setOutcome({ failure: messageOf(error) }))
      .finally(() => worker.stop("It had finished."));
    return () => {
      isWanted = false;
      worker.stop("The dialog closed.");
    };
  }, [file, typed, connected, isReady]);
  return outcome;
}

function Verdict({
  inspection: { status, resimulated, receipt, checks, notes, replays },
  isConnected,
}: {
  inspection: Inspection;
  isConnected: boolean;
}): ReactNode {
  const worst = useWorst(receipt);
  // The score's check is left out where this release works the result out differently.
  const differs = !checks.some(({ name }) => name === "score");
  const isVouchedFor = status !== "consistent";
  const [verdict, shown] = resimulated
    ? ["Verified.", "Every episode was simulated again, and agrees."]
    : [
        "The signature holds.",
        differs ? "Simulation could not confirm the result." : "The episodes were not simulated again.",
      ];
  const unconfirmed = isConnected
    ? "Consistent, but not signed by the evaluator that you are connected to."
    : "Consistent, but the signer is unconfirmed.";
  const isOnlyKey = checks.every(({ name, problems }) => name === "key" || problems.length === 0);
  return (
    <>
      {status === "failed" ? (
        <Notice tone="bad">
          Not verified.{" "}
          {isOnlyKey
            ? "The file is intact, but the key above did not sign it."
            : "Do not rely on what this file states."}
        </Notice>
      ) : (
        <Notice tone={isVouchedFor ? "good" : "warn"}>
          {isVouchedFor ? verdict : unconfirmed} {shown}
          {!isVouchedFor && " Anyone can sign a file: get the key from the evaluator's operator, and paste it above."}
        </Notice>
      )}
      <p>
        It states that {receipt.submitter} got {receipt.metric_name}{" "}
        {formatNumber(own(receipt.metrics, receipt.metric_name))}
        {receipt.score !== undefined && ` and the score ${formatNumber(receipt.score)}`} over {receipt.n_episodes}{" "}
        episodes of {nameWithOrigin(receipt)}, on {formatTime(receipt.time)}.
      </p>
      {replays.length > 0 && <Watch replays={replays} />}
      <TermsList terms={receipt} worst={worst} />
      <ul className="audit-checks" aria-label="Checks">
        {checks.map(({ name, problems }) => (
          <li key={name}>
            {problems.length === 0 ? (
              <CircleCheck className="good" aria-label="Holds" />
            ) : (
              <CircleAlert className="bad" aria-label="Fails" />
            )}
            <span className="grow">
              {CHECKS[name]}
              {problems.length > 0 && <span className="bad">. No: {problems.join("; ")}.</span>}
            </span>
          </li>
        ))}
      </ul>
      {notes.map((note) => (
        <p key={note} className="muted">
          {note}
        </p>
      ))}
    </>
  );
}

function Watch({ replays }: { replays: Replay[] }): ReactNode {
  const [place, setPlace] = useState(0);
  return (
    <div className="row">
      <Select
        aria-label="Episode"
        style={{ flex: 1 }}
        value={place}
        onChange={(event) => setPlace(Number(event.target.value))}
      >
        {replays.map(({ title, episode }, index) => (
          <option key={title} value={index}>
            {title}, {episode.outcome.steps} steps
          </option>
        ))}
      </Select>
      <Button
        variant="primary"
        icon={Play}
        onClick={() => {
          playReplay(replays[place]);
          close();
        }}
      >
        Watch
      </Button>
    </div>
  );
}

/** Each of several files has a verdict of its own. */
function FileChoice({ file }: { file: AuditedFile }): ReactNode {
  const files = useAudit((state) => state.files);
  if (files.length < 2) return null;
  return (
    <Field label={`File (each of the ${files.length} is verified by itself)`}>
      <Select
        value={files.indexOf(file)}
        onChange={({ target }) => useAudit.setState({ file: files[Number(target.value)] })}
      >
        {files.map(({ name }, place) => (
          <option key={place} value={place}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export default function AuditDialog({ file }: { file: AuditedFile }): ReactNode {
  const [key, setKey] = useState(finished.get(file)?.typed ?? "");
  const [evaluator, setEvaluator] = useState<Keys>();
  const isKey = key === "" || KEY.test(key);
  const keys = { typed: key || undefined, connected: evaluator?.connected };
  const { progress, inspection, failure } = useInspection(file, keys, isKey && evaluator !== undefined);
  useEffect(() => {
    evaluatorKey().then((connected) => setEvaluator({ connected }));
  }, []);
  return (
    <Dialog title={`Verify ${file.name}`} width={640} onClose={close}>
      <FileChoice file={file} />
      <Field label="The public key of the evaluator that should have signed it">
        <Input
          type="text"
          placeholder={keys.connected && "Leave empty to use the connected evaluator's key"}
          aria-invalid={!isKey}
          value={key}
          onChange={(event) => setKey(event.target.value.trim().toLowerCase())}
        />
      </Field>
      {failure && <Notice tone="bad">{failure}</Notice>}
      {!isKey && <Notice tone="warn">A public key is 64 hexadecimal digits, and this is not one.</Notice>}
      {isKey && !failure && !inspection && (
        <>
          <Progress label="Verifying" done={progress?.done ?? 0} total={progress?.total ?? 1} />
          <p className="muted">Verifying…{progress && ` ${progress.done} of ${progress.total} episodes.`}</p>
        </>
      )}
      {inspection && <Verdict inspection={inspection} isConnected={keys.connected !== undefined} />}
    </Dialog>
  );
}
