// Writes small ONNX models, by the field numbers of onnx.proto.
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

type Field = [number: number, value: number | string | Uint8Array];

function message(...fields: Field[]) {
  const writer = new BinaryWriter();
  for (const [number, value] of fields) {
    if (typeof value === "number") writer.tag(number, WireType.Varint).int64(value);
    else if (typeof value === "string") writer.tag(number, WireType.LengthDelimited).string(value);
    else writer.tag(number, WireType.LengthDelimited).bytes(value);
  }
  return writer.finish();
}

export const TYPES = { float32: 1, uint8: 2, int64: 7, string: 8, bool: 9, float16: 10, float64: 11, bfloat16: 16 };
const each = <T extends Field[1]>(number: number, values: T[]) => values.map((value): Field => [number, value]);

type Dims = (number | string)[];
/** float32 unless it says otherwise. */
type Value = Dims | { dims: Dims; type: keyof typeof TYPES } | "sequence";
/** With a `file`, the values are left for that file to hold. */
type Weights = { dims: number[]; values: number[]; file?: string; isBool?: boolean };
/** An operator of the model's own is `local.NAME`. */
type Node = [operator: string, inputs: string[], output: string | string[], Record<string, number | Weights | Graph>?];

interface Graph {
  inputs: Record<string, Value>;
  outputs: Record<string, Value>;
  nodes: Node[];
  weights?: Record<string, Weights>;
}

interface Model extends Graph {
  functions?: Record<string, { inputs: string[]; outputs: string[]; nodes: Node[] }>;
  irVersion?: number;
  opset?: number;
}

function typeOf(value: Value): Uint8Array {
  if (value === "sequence") return message([4, message([1, message([1, message([1, TYPES.float32])])])]);
  const { dims, type } = Array.isArray(value) ? { dims: value, type: "float32" } : value;
  const sizes = dims.map((size) => message([typeof size === "number" ? 1 : 2, size]));
  return message([1, message([1, TYPES[type]], [2, message(...each(1, sizes))])]);
}

function tensor([name, { dims, values, file, isBool }]: [string, Weights]) {
  const bytes = isBool ? Uint8Array.from(values) : new Uint8Array(Float32Array.from(values).buffer);
  const place = Object.entries({ location: file ?? "", length: String(bytes.length) });
  const entries = place.map(([key, value]) => message([1, key], [2, value]));
  const data: Field[] = file ? [...each(13, entries), [14, 1]] : [[9, bytes]];
  return message(...each(1, dims), [2, isBool ? TYPES.bool : TYPES.float32], [8, name], ...data);
}

function attribute([name, value]: [string, number | Weights | Graph]) {
  if (typeof value === "number") return message([1, name], [3, value], [20, 2]);
  if ("nodes" in value) return message([1, name], [6, graph(value)], [20, 5]);
  return message([1, name], [5, tensor(["", value])], [20, 4]);
}

function node([operator, from, to, attributes = {}]: Node) {
  const [name, domain = ""] = operator.split(".").reverse();
  const settings = each(5, Object.entries(attributes).map(attribute));
  return message(...each(1, from), ...each(2, [to].flat()), [4, name], ...settings, [7, domain]);
}

function graph({ inputs, outputs, nodes, weights = {} }: Graph): Uint8Array {
  const values = (named: Graph["inputs"]) =>
    Object.entries(named).map(([name, value]) => message([1, name], [2, typeOf(value)]));
  return message(
    ...each(1, nodes.map(node)),
    [2, "test"],
    ...each(5, Object.entries(weights).map(tensor)),
    ...each(11, values(inputs)),
    ...each(12, values(outputs)),
  );
}

export function onnxModel({ functions = {}, irVersion = 8, opset = 17, ...main }: Model) {
  const opsets = [message([2, opset]), message([1, "local"], [2, 1])];
  const bodies = Object.entries(functions).map(([name, { inputs, outputs, nodes }]) =>
    message([1, name], ...each(4, inputs), ...each(5, outputs), ...each(7, nodes.map(node)), ...each(9, opsets), [
      10,
      "local",
    ]),
  );
  return message([1, irVersion], [7, graph(main)], ...each(8, opsets), ...each(25, bodies));
}

/** actions = obs · W, with W in rows. */
export function linearModel(rows: number[][], file?: string) {
  return onnxModel({
    inputs: { obs: ["batch", rows.length] },
    outputs: { actions: ["batch", rows[0].length] },
    nodes: [["MatMul", ["obs", "W"], "actions"]],
    weights: { W: { dims: [rows.length, rows[0].length], values: rows.flat(), file } },
  });
}
