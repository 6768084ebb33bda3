import type { ReactNode } from "react";
import { MOST_EPISODES } from "../../manifest/keys.ts";
import { ManifestForm } from "../manifest-form/ManifestForm.tsx";
import { Field } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";
import type { Subject } from "./subject.ts";
import type { TaskTermsState } from "./task-terms.ts";

interface TaskFieldsProps extends TaskTermsState {
  subject: Exclude<Subject, { kind: "challenge" }>;
}

export function TaskFields({ subject, terms, metric, scale, change }: TaskFieldsProps): ReactNode {
  const rate = metric === "success_rate" ? { min: 0, max: 1 } : {};
  return (
    <>
      <div className="submit-fields">
        <Field label="Episodes">
          <NumberInput
            required
            whole
            min={1}
            max={MOST_EPISODES}
            value={terms.nEpisodes}
            onChange={(nEpisodes) => change({ nEpisodes })}
          />
        </Field>
        <Field label="Target">
          <NumberInput
            key={scale}
            {...rate}
            placeholder="none"
            value={terms.target}
            onChange={(target) => change({ target })}
          />
        </Field>
        <Field label="Baseline">
          <NumberInput
            key={scale}
            {...rate}
            placeholder="0"
            value={terms.baseline}
            onChange={(baseline) => change({ baseline })}
          />
        </Field>
      </div>
      {metric && (
        <p className="muted">
          {terms.target === undefined ? "With no target there is no score, only" : "The target is a value of"}{" "}
          <code>{metric}</code>.
        </p>
      )}
      {/* A browser cannot point at a wrong field that is folded away. */}
      <details
        open={subject.kind === "served"}
        onInvalidCapture={({ currentTarget }) => currentTarget.setAttribute("open", "")}
      >
        <summary>Parameters and metric</summary>
        <ManifestForm
          key={subject.id}
          manifest={subject.manifest}
          value={terms.envConfig}
          onChange={(envConfig) => change({ envConfig })}
        />
      </details>
    </>
  );
}
