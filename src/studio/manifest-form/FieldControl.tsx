import type { AriaAttributes, ReactNode } from "react";
import type { FormField } from "../../manifest/form.ts";
import type { Scalar } from "../../manifest/manifest.ts";
import { Checkbox, Input, Select } from "../ui/inputs.tsx";
import { NumberInput } from "../ui/NumberInput.tsx";

const SLIDER_STEPS = 100;

interface FieldControlProps {
  field: FormField;
  labels: AriaAttributes;
  /** `undefined` goes back to the default. */
  onChange(value: unknown): void;
}

/** A menu's values keep their types: options stand for them by their place. */
export function FieldControl({
  field: { type, menu = [], range, value },
  labels,
  onChange,
}: FieldControlProps): ReactNode {
  if (type === "enum")
    return (
      <Select
        {...labels}
        required
        value={value === undefined ? "" : menu.indexOf(value as Scalar)}
        onChange={(event) => onChange(menu[Number(event.target.value)])}
      >
        {value === undefined && <option value="">Choose…</option>}
        {menu.map((choice, place) => (
          <option key={JSON.stringify(choice)} value={place}>
            {String(choice)}
          </option>
        ))}
      </Select>
    );

  if (type === "multi") {
    const chosen = Array.isArray(value) ? value : [];
    return (
      <fieldset {...labels} className="row wrap">
        {menu.map((choice) => (
          <Checkbox
            key={JSON.stringify(choice)}
            label={String(choice)}
            checked={chosen.includes(choice)}
            onChange={(checked) =>
              onChange(menu.filter((other) => (other === choice ? checked : chosen.includes(other))))
            }
          />
        ))}
      </fieldset>
    );
  }

  if (type === "str")
    return <Input {...labels} value={String(value ?? "")} onChange={(event) => onChange(event.target.value)} />;

  const number = value as number | undefined;
  const isWhole = type === "int";
  return (
    <div className="row wrap">
      <NumberInput {...labels} value={number} whole={isWhole} min={range?.[0]} max={range?.[1]} onChange={onChange} />
      {range && range[0] < range[1] && (
        // For the pointer only: the box beside it takes the keyboard.
        <input
          type="range"
          className="grow"
          aria-hidden
          tabIndex={-1}
          min={range[0]}
          max={range[1]}
          step={isWhole ? 1 : Number(((range[1] - range[0]) / SLIDER_STEPS).toPrecision(1))}
          value={number ?? range[0]}
          onChange={(event) => onChange(event.target.valueAsNumber)}
        />
      )}
    </div>
  );
}
