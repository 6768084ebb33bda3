// openpi's encoding: msgpack, in which a NumPy value is a map whose keys are binary, not text.
import { decode, encode } from "@msgpack/msgpack";
import { concatBytes } from "@noble/hashes/utils.js";
import { isRecord, own } from "../../document/values.ts";
import { decodeText, encodeText } from "../../files/file-source.ts";
import { elementCount } from "../observation-layout.ts";

const ARRAY_TYPES = {
  "<f8": Float64Array,
  "<f4": Float32Array,
  "<i8": BigInt64Array,
  "<i4": Int32Array,
  "<i2": Int16Array,
  "|i1": Int8Array,
  "|u1": Uint8Array,
  "|b1": Uint8Array,
};

export class NdArray {
  /** NumPy's type string. */
  readonly dtype: string;
  readonly shape: readonly number[];
  readonly bytes: Uint8Array;

  constructor(dtype: string, shape: readonly number[], bytes: Uint8Array) {
    this.dtype = dtype;
    this.shape = shape;
    this.bytes = bytes;
  }

  /** In C order. */
  numbers(): Float64Array {
    const type = own(ARRAY_TYPES, this.dtype);
    if (!type)
      throw new Error(`an array has the type "${this.dtype}", which is none of ${Object.keys(ARRAY_TYPES).join(" ")}`);
    if (this.bytes.length !== elementCount(this.shape) * type.BYTES_PER_ELEMENT)
      throw new Error(`an array of shape [${this.shape.join(", ")}] has ${this.bytes.length} bytes`);
    // A copy, since the bytes need not be aligned within their frame.
    return Float64Array.from(new type(Uint8Array.from(this.bytes).buffer) as ArrayLike<number | bigint>, Number);
  }
}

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
  const fields = { __ndarray__: true, data: value.bytes, dtype: value.dtype, shape: value.shape };
  return encodeMap(Object.entries(fields).map(([key, field]) => [encodeText(key), encode(field)]));
}

export function encodeFrame(values: Readonly<Record<string, NdArray | string>>): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(encodeMap(Object.entries(values).map(([key, value]) => [key, encodeValue(value)])));
}

function revive(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(revive);
  if (!isRecord(value) || value instanceof Uint8Array) return value;
  if (value.__npgeneric__) return value.data;
  if (!value.__ndarray__) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
  const { dtype, shape, data } = value;
  if (typeof dtype === "string" && Array.isArray(shape) && data instanceof Uint8Array)
    return new NdArray(dtype, shape, data);
  throw new Error("an array lacks its dtype, shape or data");
}

/** Arrays become `NdArray`s and NumPy's scalars plain values. */
export function decodeFrame(frame: Uint8Array): unknown {
  return revive(
    decode(frame, { mapKeyConverter: (key) => (key instanceof Uint8Array ? decodeText(key) : String(key)) }),
  );
}
