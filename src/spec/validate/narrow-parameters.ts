import { isRecord, own } from "../../core/values.ts";
import { GateGraph, gateValues } from "../../manifest/gates.ts";
import type { FieldSpec, Scalar } from "../../manifest/manifest.ts";
import type { Parameters } from "../bind/context.ts";

/** What a task can still choose once it has given the enum `parent` this value. Only its own children are narrowed. */
export function narrowParameters(parameters: Parameters, parent: string, value: Scalar): Parameters {
  const graph = new GateGraph(new Map(Object.entries(parameters.fields)));

  function narrow(name: string, field: FieldSpec): FieldSpec {
    if (name === parent) return { ...field, values: [value], default: value };
    const gate = own(field.when ?? {}, parent);
    if (gate === undefined || field.default === undefined) return field;
    // Hidden, so only its default is left.
    if (!gateValues(gate).includes(value)) return { ...field, values: undefined, range: undefined };
    if (!isRecord(field.values) || graph.mapParentOf(name) !== parent) return field;
    const values = own(field.values, String(value)) ?? [];
    if (values.length === 0) return field;
    const isDefaultLegal = [field.default].flat().every((item) => values.includes(item));
    return { ...field, values, ...(!isDefaultLegal && { default: field.type === "multi" ? values : values[0] }) };
  }

  const fields = Object.fromEntries([...graph.fields].map(([name, field]) => [name, narrow(name, field)]));
  return { ...parameters, fields };
}
