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

/**
 * Text that is not a legal number stays, with the reason, and keeps its form from being submitted.
 * The value then goes back to what it was before the typing began, so 5000 does not leave the 500 that it passed through.
 */
export function NumberInput({ value, whole, min, max, onChange, ...rest }: NumberInputProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; before: number | undefined }>();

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

  // A draft yields to a value that was set from elsewhere, such as a slider.
  const fault = faultOf(draft?.text ?? "");
  const isDraftCurrent = !draft?.text.trim() || value === (fault ? draft.before : Number(draft.text));
  if (!isDraftCurrent) setDraft(undefined);

  function type(text: string): void {
    const before = draft ? draft.before : value;
    setDraft({ text, before });
    if (faultOf(text) === "") onChange(text.trim() === "" ? undefined : Number(text));
    else if (value !== before) onChange(before);
  }

  return (
    <>
      <Input
        {...rest}
        ref={(input) => input?.setCustomValidity(fault)}
        inputMode={whole ? "numeric" : "decimal"}
        aria-invalid={fault !== ""}
        value={draft?.text ?? value ?? ""}
        onChange={(event) => type(event.target.value)}
        onBlur={() => fault || setDraft(undefined)}
      />
      {fault && (
        <small className="number-fault bad">
          {fault}
          {value !== undefined && ` It is still ${value}.`}
        </small>
      )}
    </>
  );
}
