import type { ReactNode } from "react";
import { ManifestForm } from "../manifest-form/ManifestForm.tsx";
import { TaskNumbers } from "../manifest-form/TaskNumbers.tsx";
import type { Subject } from "./subject.ts";
import type { TaskTermsState } from "./task-terms.ts";

interface TaskFieldsProps extends TaskTermsState {
  subject: Exclude<Subject, { kind: "challenge" }>;
}

export function TaskFields({ subject, terms, metric, scale, change }: TaskFieldsProps): ReactNode {
  return (
    <>
      <div className="submit-fields">
        <TaskNumbers numbers={terms} metric={metric} scale={scale} change={change} />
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
