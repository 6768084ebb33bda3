import { FolderOpen, Play } from "lucide-react";
import type { ReactNode } from "react";
import { usePreview } from "../preview/preview-store.ts";
import { Button, IconButton } from "../ui/Button.tsx";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { dropSecondClick } from "../ui/second-click.ts";
import { attempt } from "../ui/toasts.ts";
import { pickFiles } from "../workspace/dropped-files.ts";
import { PolicyPicker } from "./PolicyPicker.tsx";
import { CORES, MOST_EPISODES, type RunOptions, startRun, usePractice } from "./practice-store.ts";
import { openRunFiles, RECORDING_EXTENSION } from "./run-files.ts";

function setOption(option: keyof RunOptions, value: number): void {
  usePractice.setState(({ options }) => ({ options: { ...options, [option]: value } }));
}

async function pickRuns(): Promise<void> {
  const picked = await pickFiles({ accept: `${RECORDING_EXTENSION},.json` });
  await attempt(() => openRunFiles(picked.map(([, file]) => file)));
}

export function RunForm(): ReactNode {
  const options = usePractice((state) => state.options);
  const isRunning = usePractice((state) => state.active !== undefined);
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
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        disabled={!hasBenchmark || isRunning}
        onClickCapture={dropSecondClick}
      >
        Run
      </Button>
      <span className="grow" />
      <IconButton icon={FolderOpen} label="Open results or recordings" onClick={pickRuns} />
    </form>
  );
}
