import { FolderOpen, Play, Square } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { attempt } from "../ui/toasts.ts";
import { PolicyPicker } from "./PolicyPicker.tsx";
import { CORES, MOST_EPISODES, type RunOptions, startRun, usePractice } from "./practice-store.ts";
import { openRecording, RECORDING_EXTENSION } from "./run-files.ts";

function setOption(option: keyof RunOptions, value: number): void {
  usePractice.setState(({ options }) => ({ options: { ...options, [option]: value } }));
}

function OpenRecording(): ReactNode {
  const chooser = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={FolderOpen} label="Open a recording" onClick={() => chooser.current?.click()} />
      <input
        ref={chooser}
        type="file"
        accept={RECORDING_EXTENSION}
        hidden
        onChange={({ target }) => {
          for (const file of target.files ?? []) attempt(() => openRecording(file));
          target.value = "";
        }}
      />
    </>
  );
}

export function RunForm(): ReactNode {
  const options = usePractice((state) => state.options);
  const cancel = usePractice((state) => state.active?.cancel);
  const hasBenchmark = usePreview((state) => state.benchmark !== undefined);
  return (
    <form
      className="practice-form"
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
      <OpenRecording />
    </form>
  );
}
