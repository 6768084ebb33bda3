// openpi's encoding: msgpack, in which a NumPy value is a map whose keys are binary, not text.
import { decode, encode } from "@msgpack/msgpack";
import { concatBytes } from "@noble/hashes/utils.js";
import { DTYPE_NAMES, DTYPES, fromBytes, type NdArray, sizeOf, toBytes } from "../../core/array.ts";
import { isRecord, own } from "../../core/values.ts";
import { decodeText, encodeText } from "../../files/file-source.ts";

/** NumPy's types that are read as int32. */
const NARROW_TYPES = { "<i2": Int16Array, "|i1": Int8Array };

const FIXMAP = 0x80;
const MAP_16 = 0xde;

/** The library writes only text keys, so maps are joined here from its encodings of their parts. */
function encodeMap(entries: readonly [key: string | Uint8Array, encoded: Uint8Array][]): Uint8Array {
  const size = entries.length;
  const head = size < 16 ? Uint8Array.of(FIXMAP + size) : Uint8Array.of(MAP_16, size >> 8, size);
  return concatBytes(head, ...entries.flatMap(([key, encoded]) => [encode(key), encoded]));
}

function encodeValue(value: NdArray | string): Uint8Array {
  if (typeof value === "string") return encode(value);
  const { dtype, shape, data } = value;
  const fields = { __ndarray__: true, data: toBytes(dtype, data), dtype: DTYPES[dtype].numpy, shape };
  return encodeMap(Object.entries(fields).map(([key, field]) => [encodeText(key), encode(field)]));
}

export function encodeFrame(values: Readonly<Record<string, NdArray | string>>): Uint8Array<ArrayBuffer> {
  return new Uint8Array(encodeMap(Object.entries(values).map(([key, value]) => [key, encodeValue(value)])));
}

/** An unknown type gives an error to throw on reading it: under a key that nobody reads, it is no fault. */
function toArray(type: string, shape: number[], bytes: Uint8Array): NdArray | Error {
  const narrow = own(NARROW_TYPES, type);
  const dtype = narrow ? "int32" : DTYPE_NAMES.find((name) => DTYPES[name].numpy === type);
  if (!dtype) return new Error(`an array has the type "${type}", which is not supported`);
  if (bytes.length !== sizeOf(shape) * (narrow ?? DTYPES[dtype].array).BYTES_PER_ELEMENT)
    throw new Error(`an array of shape [${shape.join(", ")}] has ${bytes.length} bytes`);
  const data = narrow ? new Int32Array(new narrow(new Uint8Array(bytes).buffer)) : fromBytes(dtype, bytes);
  return { dtype, shape, data };
}

function revive(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(revive);
  if (!isRecord(value) || value instanceof Uint8Array) return value;
  if (value.__npgeneric__) return value.data;
  if (!value.__ndarray__) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
  const { dtype, shape, data } = value;
  if (typeof dtype === "string" && Array.isArray(shape) && data instanceof Uint8Array)
    return toArray(dtype, shape, data);
  throw new Error("an array lacks its dtype, shape or data");
}

/** Arrays become `NdArray`s and NumPy's scalars plain values. */
export function decodeFrame(frame: Uint8Array): unknown {
  return revive(
    decode(frame, { mapKeyConverter: (key) => (key instanceof Uint8Array ? decodeText(key) : String(key)) }),
  );
}
