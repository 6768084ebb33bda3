import type { ComponentProps, ReactNode } from "react";

/** A label above the one control inside it. */
export function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label className="stack field">
      <span>{label}</span>
      {children}
    </label>
  );
}

export function Input(props: Omit<ComponentProps<"input">, "className">): ReactNode {
  return <input className="input" spellCheck={false} autoComplete="off" {...props} />;
}

export function Select(props: Omit<ComponentProps<"select">, "className">): ReactNode {
  return <select className="input" {...props} />;
}

interface CheckboxProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
