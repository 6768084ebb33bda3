import { own } from "../core/values.ts";
import { hasMenu } from "./field-values.ts";
import type { EnvConfig, FieldSpec, Manifest, Scalar } from "./manifest.ts";
import { directionOf, selectableMetrics } from "./metrics.ts";
import { select } from "./selection.ts";

/** One control of the task form. */
export interface FormField {
  /** Its key in the env_config. The choice of metric comes last, as the enum `metric`. */
  key: string;
  type: NonNullable<FieldSpec["type"]>;
  desc: string;
  /** What an `enum` or `multi` offers under the present choices. */
  menu?: Scalar[];
  range?: [min: number, max: number];
  /** The choice, or else the default. */
  value?: Scalar | Scalar[];
  /** Whether it has no value, so that the config cannot resolve until one is chosen. */
  required: boolean;
}

interface TaskForm {
  /** Those that are visible, in the manifest's order. */
  fields: FormField[];
  /** The choices, less those that are hidden, unknown or not legal. Defaults are not filled in. */
  config: EnvConfig;
}

function metricField(manifest: Manifest, choice: unknown): FormField | undefined {
  const menu = selectableMetrics(manifest);
  if (menu.length === 0) return undefined;
  const value = menu.find((metric) => metric === choice) ?? manifest.metric_name;
  const about = value === undefined ? undefined : own(manifest.metric_menu ?? {}, value)?.desc;
  const direction = value === undefined ? "" : ` (${directionOf(manifest, value)} is better)`;
  const desc = (about ?? "What the task is scored on") + direction;
  return { key: "metric", type: "enum", desc, menu, value, required: value === undefined };
}

/** The form for a valid manifest. After an edit, call it with `{...form.config, [key]: value}`; `undefined` clears a choice. */
export function taskForm(manifest: Manifest, choices: EnvConfig): TaskForm {
  const fields: FormField[] = [];
  const kept: [string, unknown][] = [];
  for (const [key, field, selection] of select(manifest, choices, "fall-back")) {
    if (selection.state !== "visible") continue;
    const { type = "enum", desc, range } = field;
    const { menu, value, isRefused } = selection;
    fields.push({
      key,
      type,
      desc,
      menu: hasMenu(field) ? menu : undefined,
      range,
      value,
      required: value === undefined,
    });
    if (own(choices, key) !== undefined && !isRefused) kept.push([key, value]);
  }
  // A manifest without fields accepts any key that is not the harness's.
  if (Object.keys(manifest.env_config_schema).length === 0) {
    for (const [key, value] of Object.entries(choices))
      if (value !== undefined && key !== "metric" && !key.startsWith("_")) kept.push([key, value]);
  }
  const metric = metricField(manifest, choices.metric);
  if (metric) fields.push(metric);
  if (metric && choices.metric !== undefined && metric.value === choices.metric) kept.push(["metric", metric.value]);
  return { fields, config: Object.fromEntries(kept) };
}
