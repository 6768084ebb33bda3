import type { ReactNode } from "react";
import { MOST_EPISODES } from "../../manifest/keys.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { ManifestForm } from "../manifest-form/ManifestForm.tsx";
import { Field, Input } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";
import { type Draft, editDraft } from "./contribute-store.ts";

const MOST_QUOTA = 1_000_000;

export function TaskFields({ draft, manifest }: { draft: Draft; manifest: Manifest }): ReactNode {
  const metricOf = (config: EnvConfig): unknown => config.metric ?? manifest.metric_name;
  // A target means nothing under another metric.
  const choose = (envConfig: EnvConfig): void =>
    editDraft({
      envConfig,
      ...(metricOf(envConfig) !== metricOf(draft.envConfig) && { target: undefined, baseline: undefined }),
    });
  return (
    <>
      <Field label="Challenge name">
        <Input value={draft.challenge} onChange={(event) => editDraft({ challenge: event.target.value })} />
      </Field>
      <ManifestForm key={draft.benchmark} manifest={manifest} value={draft.envConfig} onChange={choose} />
      <div className="proposal-numbers">
        <Field label="Episodes">
          <NumberInput
            required
            whole
            min={1}
            max={MOST_EPISODES}
            value={draft.nEpisodes}
            onChange={(nEpisodes) => editDraft({ nEpisodes })}
          />
        </Field>
        <Field label="Target">
          <NumberInput placeholder="none" value={draft.target} onChange={(target) => editDraft({ target })} />
        </Field>
        <Field label="Baseline">
          <NumberInput placeholder="0" value={draft.baseline} onChange={(baseline) => editDraft({ baseline })} />
        </Field>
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
