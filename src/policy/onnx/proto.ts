// The field numbers of onnx.proto, for what the runtime does not tell of a model.
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { decodeText } from "../../files/file-source.ts";

export const MODEL = { graph: 7, functions: 25 };
export const GRAPH = { node: 1, initializer: 5, output: 12, sparseInitializer: 15 };
export const FUNCTION = { name: 1, output: 5, node: 7, domain: 10, attributeDefault: 11, overload: 13 };
export const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7, overload: 8 };
export const ATTRIBUTE = { tensor: 5, graph: 6, tensors: 10, graphs: 11, sparseTensor: 22, sparseTensors: 23 };
export const TENSOR = { floats: 4, int32s: 5, name: 8, raw: 9, doubles: 10, externalData: 13, dataLocation: 14 };
export const SPARSE_TENSOR = { values: 1, indices: 2 };
const ENTRY = { key: 1, value: 2 };
export const VALUE_NAME = 1;

/** The strings, messages and packed lists under any of these field numbers. They are views, so no weight is copied. */
export function* fields(message: Uint8Array, ...numbers: number[]): Generator<Uint8Array> {
  const reader = new BinaryReader(message);
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (type === WireType.LengthDelimited && numbers.includes(number)) yield reader.bytes();
    else reader.skip(type, number);
  }
}

export function texts(message: Uint8Array, number: number): string[] {
  return Array.from(fields(message, number), decodeText);
}

export function text(message: Uint8Array, number: number): string {
  return texts(message, number).at(-1) ?? "";
}

/** Where a tensor's values lie, if outside the model. Without a `length`, they reach to the file's end. */
export function externalPlace(tensor: Uint8Array): { location: string; offset: number; length?: number } | undefined {
  const entries = fields(tensor, TENSOR.externalData);
  const place = new Map(Array.from(entries, (entry) => [text(entry, ENTRY.key), text(entry, ENTRY.value)]));
  const location = place.get("location");
  if (location === undefined) return undefined;
  return { location, offset: Number(place.get("offset")) || 0, length: Number(place.get("length")) || undefined };
}
