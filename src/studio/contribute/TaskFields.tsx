import type { ReactNode } from "react";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { ManifestForm } from "../manifest-form/ManifestForm.tsx";
import { TaskNumbers } from "../manifest-form/TaskNumbers.tsx";
import { Field, Input } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";
import { type Draft, editDraft } from "./contribute-store.ts";

const MOST_QUOTA = 1_000_000;

export function TaskFields({ draft, manifest }: { draft: Draft; manifest: Manifest }): ReactNode {
  const metricOf = (config: EnvConfig): unknown => config.metric ?? manifest.metric_name;
  const metric = metricOf(draft.envConfig);
  // A target means nothing under another metric.
  const choose = (envConfig: EnvConfig): void =>
    editDraft({
      envConfig,
      ...(metricOf(envConfig) !== metric && { target: undefined, baseline: undefined }),
    });
  return (
    <>
      <Field label="Challenge name">
        <Input value={draft.challenge} onChange={(event) => editDraft({ challenge: event.target.value })} />
      </Field>
      <ManifestForm key={draft.benchmark} manifest={manifest} value={draft.envConfig} onChange={choose} />
      <div className="proposal-numbers">
        <TaskNumbers numbers={draft} metric={metric} scale={`${draft.benchmark} ${metric}`} change={editDraft} />
        <Field label="Quota">
          <NumberInput
            whole
            min={1}
            max={MOST_QUOTA}
            placeholder="none"
            value={draft.quota}
            onChange={(quota) => editDraft({ quota })}
          />
        </Field>
      </div>
    </>
  );
}
