import type { ReactNode } from "react";
import { MOST_EPISODES } from "../../manifest/keys.ts";
import { Field } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";

interface Numbers {
  nEpisodes?: number;
  target?: number;
  baseline?: number;
}

interface TaskNumbersProps {
  numbers: Numbers;
  metric: unknown;
  /** Names what the target and the baseline are values of. Text typed for another scale is dropped. */
  scale: string;
  change(numbers: Numbers): void;
}

/** The fields for a task's episodes, target and baseline. */
export function TaskNumbers({ numbers, metric, scale, change }: TaskNumbersProps): ReactNode {
  const rate = metric === "success_rate" ? { min: 0, max: 1 } : {};
  return (
    <>
      <Field label="Episodes">
        <NumberInput
          required
          whole
          min={1}
          max={MOST_EPISODES}
          value={numbers.nEpisodes}
          onChange={(nEpisodes) => change({ nEpisodes })}
        />
      </Field>
      <Field label="Target">
        <NumberInput
          key={scale}
          {...rate}
          placeholder="none"
          value={numbers.target}
          onChange={(target) => change({ target })}
        />
      </Field>
      <Field label="Baseline">
        <NumberInput
          key={scale}
          {...rate}
          placeholder="0"
          value={numbers.baseline}
          onChange={(baseline) => change({ baseline })}
        />
      </Field>
    </>
  );
}
