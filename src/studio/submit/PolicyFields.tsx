import type { ReactNode } from "react";
import { useShallow } from "zustand/react/shallow";
import { BUNDLED_RECIPES } from "../../policy/recipes/bundled.ts";
import { isPolicyFile, SERVER } from "../practice/policy-store.ts";
import { Field, Input, Select } from "../ui/inputs.tsx";
import { useWorkspace } from "../workspace/workspace-store.ts";

const BUILT_IN = ["reference", "zero", "random"];

/** A policy server, as typed. */
export interface ServerChoice {
  address: string;
  /** A bundled recipe, a file of the workspace, or empty. */
  config: string;
}

interface PolicySelectProps {
  value: string;
  takesReference: boolean;
  onChange(name: string): void;
}

export function PolicySelect({ value, takesReference, onChange }: PolicySelectProps): ReactNode {
  const files = useWorkspace(useShallow(({ files }) => [...files.keys()].filter(isPolicyFile).sort()));
  const names = [...BUILT_IN.filter((name) => takesReference || name !== "reference"), ...files, SERVER];
  return (
    <Field label="Policy">
      <Select required value={names.includes(value) ? value : ""} onChange={(event) => onChange(event.target.value)}>
        <option value="" hidden>
          Choose…
        </option>
        {names.map((name) => (
          <option key={name} value={name}>
            {name === SERVER ? "openpi server…" : name}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function ServerFields({
  value,
  onChange,
}: {
  value: ServerChoice;
  onChange(value: ServerChoice): void;
}): ReactNode {
  const files = useWorkspace(
    useShallow(({ files }) => [...files.keys()].filter((path) => /\.(ya?ml|json)$/i.test(path)).sort()),
  );
  return (
    <>
      <div className="submit-fields server">
        <Field label="Address">
          <Input
            required
            pattern="\s*wss?://.+"
            placeholder="ws://localhost:8000"
            value={value.address}
            onChange={({ target }) => onChange({ ...value, address: target.value })}
          />
        </Field>
        <Field label="Settings">
          <Select value={value.config} onChange={({ target }) => onChange({ ...value, config: target.value })}>
            <option value="">none</option>
            {[...new Set([...BUNDLED_RECIPES.keys(), ...files, value.config])].filter(Boolean).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      </div>
      <p className="muted">
        This page plays an interactive session between the evaluator and the server, so it must stay open.
      </p>
    </>
  );
}
