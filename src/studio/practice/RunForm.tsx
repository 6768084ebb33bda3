import { FolderOpen, Play, Square } from "lucide-react";
import type { ReactNode } from "react";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { pickFiles } from "../workspace/dropped-files.ts";
import { PolicyPicker } from "./PolicyPicker.tsx";
import { CORES, MOST_EPISODES, type RunOptions, startRun, usePractice } from "./practice-store.ts";
import { openRecording, RECORDING_EXTENSION } from "./run-files.ts";

function setOption(option: keyof RunOptions, value: number): void {
  usePractice.setState(({ options }) => ({ options: { ...options, [option]: value } }));
}

async function pickRecordings(): Promise<void> {
  for (const [, file] of await pickFiles({ accept: RECORDING_EXTENSION })) await attempt(() => openRecording(file));
}

export function RunForm(): ReactNode {
  const options = usePractice((state) => state.options);
  const cancel = usePractice((state) => state.active?.cancel);
  const hasBenchmark = usePreview((state) => state.benchmark !== undefined);
  return (
    <form
      className="row practice-form"
      onSubmit={(event) => {
        event.preventDefault();
        startRun();
      }}
    >
      <PolicyPicker />
      <Field label="Episodes">
        <Input
          type="number"
          required
          min={1}
          max={MOST_EPISODES}
          defaultValue={options.episodes}
          onChange={({ target }) => setOption("episodes", target.valueAsNumber)}
        />
      </Field>
      <Field label="First seed">
        <Input
          type="number"
          required
          min={0}
          defaultValue={options.seed}
          onChange={({ target }) => setOption("seed", target.valueAsNumber)}
        />
      </Field>
      <Field label="Workers">
        <Select value={options.workers} onChange={({ target }) => setOption("workers", Number(target.value))}>
          {Array.from({ length: Math.max(2, CORES) }, (_, place) => place + 1).map((count) => (
            <option key={count}>{count}</option>
          ))}
        </Select>
      </Field>
      {cancel ? (
        <Button key="cancel" icon={Square} onClick={cancel}>
          Cancel
        </Button>
      ) : (
        <Button key="run" type="submit" variant="primary" icon={Play} disabled={!hasBenchmark}>
          Run
        </Button>
      )}
      <span className="grow" />
      <IconButton icon={FolderOpen} label="Open a recording" onClick={pickRecordings} />
    </form>
  );
}
