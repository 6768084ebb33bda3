import { isRecord, own } from "../core/values.ts";
import { isLegal } from "./field-values.ts";
import { GateGraph, gateValues } from "./gates.ts";
import type { EnvConfig, FieldSpec, Manifest, Scalar } from "./manifest.ts";

/** Where a field stands under some choices. */
export type Selection =
  /** `parent` is hidden too, or has a value that `when` does not list. */
  | { state: "hidden"; parent: string }
  /** A parent has no legal value yet. */
  | { state: "undecided" }
  | {
      state: "visible";
      /** Empty for a free field. */
      menu: Scalar[];
      /** The parent whose value picked the menu. */
      branchOf?: string;
      /** The legal choice or, without one, the default where it is legal. */
      value?: Scalar | Scalar[];
      /** Whether a choice was made that is not legal. */
      isRefused: boolean;
    };

function gateOf({ when = {} }: FieldSpec, selections: ReadonlyMap<string, Selection>): Selection | undefined {
  let gate: Selection | undefined;
  for (const [parent, values] of Object.entries(when)) {
    const selection = selections.get(parent);
    if (selection?.state === "hidden") return { state: "hidden", parent };
    if (selection?.state !== "visible" || selection.value === undefined) gate = { state: "undecided" };
    else if (!gateValues(values).includes(selection.value as Scalar)) return { state: "hidden", parent };
  }
  return gate;
}

/**
 * Each field of a valid manifest under `choices`, in the manifest's order. The form and the resolver share this walk,
 * and differ only in whether the default takes the place of a choice that is not legal.
 */
export function select(
  manifest: Manifest,
  choices: EnvConfig,
  illegal: "fall-back" | "leave-open",
): [name: string, field: FieldSpec, selection: Selection][] {
  const graph = new GateGraph(new Map(Object.entries(manifest.env_config_schema)));
  const selections = new Map<string, Selection>();

  function visible(name: string, field: FieldSpec): Selection {
    const branchOf = isRecord(field.values) ? graph.mapParentOf(name) : undefined;
    const parent = branchOf === undefined ? undefined : selections.get(branchOf);
    const branch = parent?.state === "visible" ? String(parent.value) : "";
    const menu = (isRecord(field.values) ? own(field.values, branch) : field.values) ?? [];
    const choice = own(choices, name);
    const isRefused = choice !== undefined && !isLegal(field, menu, choice);
    const wanted = choice === undefined || (isRefused && illegal === "fall-back") ? field.default : choice;
    const value = isLegal(field, menu, wanted) ? (wanted as Scalar | Scalar[]) : undefined;
    return { state: "visible", menu, branchOf, value: Array.isArray(value) ? [...value] : value, isRefused };
  }

  for (const name of graph.order()) {
    const field = manifest.env_config_schema[name];
    selections.set(name, gateOf(field, selections) ?? visible(name, field));
  }
  return [...graph.fields].map(([name, field]) => [name, field, selections.get(name) ?? { state: "undecided" }]);
}
