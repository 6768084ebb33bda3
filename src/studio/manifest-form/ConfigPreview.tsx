import type { ReactNode } from "react";
import { taskForm } from "../../manifest/form.ts";
import { resolveEnvConfig } from "../../manifest/resolve.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/feedback.tsx";
import { ManifestForm, type ManifestFormProps } from "./ManifestForm.tsx";

/** The task form, with the env_config that an evaluator would resolve from it. */
export function ConfigPreview({ manifest, value, onChange }: ManifestFormProps): ReactNode {
  const { config } = taskForm(manifest, value);
  const resolved = resolveEnvConfig(manifest, config);
  const safety = Object.entries(manifest.safety_metrics ?? {});
  return (
    <div className="config-preview">
      <div className="stack">
        <ManifestForm manifest={manifest} value={value} onChange={onChange} />
        {safety.map(([name, { limit, desc }]) => (
          <p key={name} className="muted">
            Safety: <code>{name}</code> scales the score, to zero at {limit}. {desc}
          </p>
        ))}
      </div>
      <section className="stack" aria-label="env_config">
        <div className="row">
          <code className="grow muted">env_config</code>
          <Button variant="quiet" disabled={Object.keys(config).length === 0} onClick={() => onChange({})}>
            Use defaults
          </Button>
        </div>
        {"env_config" in resolved ? (
          <pre>{JSON.stringify(resolved.env_config, null, 2)}</pre>
        ) : (
          <Notice tone="warn">{resolved.diagnostics.map(({ message }) => message).join("\n")}</Notice>
        )}
      </section>
    </div>
  );
}
