import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import type { FileMap } from "../../files/file-source.ts";
import { ATTRIBUTE, externalPlace, FUNCTION, GRAPH, MODEL, NODE, TENSOR } from "./proto.ts";
import { MEMORY_MIB } from "./runtime.ts";

type Part = "model" | "function" | "graph" | "subgraph" | "node" | "attribute" | "tensor";

/** The ways from a model to the initializers of its subgraphs. */
const INNER: Record<Part, Record<number, Part | undefined>> = {
  model: { [MODEL.graph]: "graph", [MODEL.functions]: "function" },
  function: { [FUNCTION.node]: "node" },
  graph: { [GRAPH.node]: "node" },
  subgraph: { [GRAPH.node]: "node", [GRAPH.initializer]: "tensor" },
  node: { [NODE.attribute]: "attribute" },
  attribute: { [ATTRIBUTE.graph]: "subgraph", [ATTRIBUTE.graphs]: "subgraph" },
  tensor: {},
};

/** The runtime looks for a subgraph's external weights on a disk that it does not have, so they go into the model. */
export function embedNestedWeights(model: Uint8Array, weights: FileMap): Uint8Array {
  let room = MEMORY_MIB * 1024 * 1024;
  function rewrite(message: Uint8Array, part: Part): Uint8Array {
    const [reader, writer] = [new BinaryReader(message), new BinaryWriter()];
    const place = part === "tensor" ? externalPlace(message) : undefined;
    while (reader.pos < reader.len) {
      const [number, type] = reader.tag();
      const inner = type === WireType.LengthDelimited ? INNER[part][number] : undefined;
      if (inner) writer.tag(number, type).bytes(rewrite(reader.bytes(), inner));
      else if (place && [TENSOR.externalData, TENSOR.dataLocation].includes(number)) reader.skip(type, number);
      else writer.tag(number, type).raw(reader.skip(type, number));
    }
    const values = place && weights.get(place.location)?.subarray(place.offset).subarray(0, place.length);
    if (!values) return writer.finish();
    room -= values.length;
    if (room < 0) throw new RangeError("Failed to allocate the weights.");
    return writer.tag(TENSOR.raw, WireType.LengthDelimited).bytes(values).finish();
  }
  return rewrite(model, "model");
}
