import { type AriaAttributes, type ReactNode, useState } from "react";
import { Input } from "./inputs.tsx";

interface NumberInputProps extends AriaAttributes {
  value: number | undefined;
  whole?: boolean;
  min?: number;
  max?: number;
  placeholder?: string;
  required?: boolean;
  /** Hears only of legal numbers, and of `undefined` for an empty box. */
  onChange(value: number | undefined): void;
}

/** Text that is not a legal number stays, marked, and keeps its form from being submitted. */
export function NumberInput({ value, whole, min, max, onChange, ...rest }: NumberInputProps): ReactNode {
  const [draft, setDraft] = useState<string>();

  function faultOf(text: string): string {
    const number = /^\s*[-+]?[\d.]+(e[-+]?\d+)?\s*$/i.test(text) ? Number(text) : Number.NaN;
    const isLegal =
      (whole ? Number.isSafeInteger(number) : Number.isFinite(number)) &&
      number >= (min ?? number) &&
      number <= (max ?? number);
    if (isLegal || text.trim() === "") return "";
    const bounds = min === undefined || max === undefined ? "" : ` from ${min} to ${max}`;
    return `Give a ${whole ? "whole " : ""}number${bounds}${text.includes(",") ? ", with a point for decimals" : ""}.`;
  }

  // A legal draft yields to a value that was set from elsewhere, such as a slider.
  const fault = faultOf(draft ?? "");
  const isDraftShown = draft !== undefined && (fault !== "" || draft.trim() === "" || Number(draft) === value);
  return (
    <Input
      {...rest}
      ref={(input) => input?.setCustomValidity(fault)}
      inputMode={whole ? "numeric" : "decimal"}
      aria-invalid={fault !== ""}
      title={fault || undefined}
      value={isDraftShown ? draft : (value ?? "")}
      onChange={({ target: { value: text } }) => {
        setDraft(text);
        if (faultOf(text) === "") onChange(text.trim() === "" ? undefined : Number(text));
      }}
      onBlur={() => fault || setDraft(undefined)}
    />
  );
}
