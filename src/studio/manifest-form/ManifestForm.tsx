import "./manifest-form.css";
import { type ReactNode, useId } from "react";
import { type FormField, taskForm } from "../../manifest/form.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { Badge } from "../ui/feedback.tsx";
import { FieldControl } from "./FieldControl.tsx";

const MOST_FIELDS = 300;

export interface ManifestFormProps {
  manifest: Manifest;
  /** The user's choices, without defaults. */
  value: EnvConfig;
  /** Gets the choices after an edit, less those of fields that it hid. */
  onChange(value: EnvConfig): void;
}

function FieldRow({ field, onChange }: { field: FormField; onChange(value: unknown): void }): ReactNode {
  const id = useId();
  return (
    <div className="manifest-field">
      <div className="row wrap">
        <code id={`${id}-key`}>{field.key}</code>
        {field.required && <Badge tone="warn">required</Badge>}
      </div>
      <FieldControl
        field={field}
        labels={{ "aria-labelledby": `${id}-key`, "aria-describedby": `${id}-desc` }}
        onChange={onChange}
      />
      <p id={`${id}-desc`} className="muted">
        {field.desc}
      </p>
    </div>
  );
}

/** The task form that a manifest generates. */
export function ManifestForm({ manifest, value, onChange }: ManifestFormProps): ReactNode {
  const { fields, config } = taskForm(manifest, value);
  if (fields.length === 0) return <p className="muted">This manifest offers no choices.</p>;
  return (
    <div className="stack manifest-form">
      {fields.slice(0, MOST_FIELDS).map((field) => (
        <FieldRow
          key={`${field.type} ${field.key}`}
          field={field}
          onChange={(choice) => onChange(taskForm(manifest, { ...config, [field.key]: choice }).config)}
        />
      ))}
      {fields.length > MOST_FIELDS && (
        <p className="muted">{fields.length - MOST_FIELDS} more fields keep their defaults. Set them in a task file.</p>
      )}
    </div>
  );
}
