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

const FLOAT = 1;
const each = <T extends Field[1]>(number: number, values: T[]) => values.map((value): Field => [number, value]);

function valueInfo([name, dims]: [string, (number | string)[]]) {
  const shape = message(
    ...each(
      1,
      dims.map((size) => message([typeof size === "number" ? 1 : 2, size])),
    ),
  );
  return message([1, name], [2, message([1, message([1, FLOAT], [2, shape])])]);
}

interface Graph {
  inputs: Record<string, (number | string)[]>;
  outputs: Record<string, (number | string)[]>;
  nodes: [operator: string, inputs: string[], output: string][];
  /** With a `file`, the values are left for that file to hold. */
  weights?: Record<string, { dims: number[]; values: number[]; file?: string }>;
}

export function onnxModel({ inputs, outputs, nodes, weights = {} }: Graph) {
  const tensors = Object.entries(weights).map(([name, { dims, values, file }]) => {
    const data: Field[] = file
      ? [
          [13, message([1, "location"], [2, file])],
          [14, 1],
        ]
      : [[9, new Uint8Array(Float32Array.from(values).buffer)]];
    return message(...each(1, dims), [2, FLOAT], [8, name], ...data);
  });
  const graph = message(
    ...each(
      1,
      nodes.map(([operator, from, to]) => message(...each(1, from), [2, to], [4, operator])),
    ),
    [2, "test"],
    ...each(5, tensors),
    ...each(11, Object.entries(inputs).map(valueInfo)),
    ...each(12, Object.entries(outputs).map(valueInfo)),
  );
  return message([1, 8], [7, graph], [8, message([2, 17])]);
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
