import { isRecord } from "./values.ts";

/** An array's numbers, row after row. */
export type FlatArray = Float64Array | Float32Array | Int32Array | Uint8Array;

export type Dtype = "float64" | "float32" | "int32" | "int64" | "uint8" | "bool";

export interface NdArray {
  dtype: Dtype;
  shape: readonly number[];
  data: FlatArray;
}

interface DtypeFacts {
  /** What holds it in memory. An int64 is held as a double, so that every element is a `number`. */
  array: {
    readonly name: string;
    readonly BYTES_PER_ELEMENT: number;
    new (source: number | ArrayLike<number>): FlatArray & { buffer: ArrayBuffer };
    new (buffer: ArrayBuffer, offset?: number, length?: number): FlatArray;
  };
  /** NumPy's type string. */
  numpy: string;
  /** The least and greatest value, where it holds only whole numbers. */
  range?: readonly [number, number];
}

export const DTYPES: Record<Dtype, DtypeFacts> = {
  float64: { array: Float64Array, numpy: "<f8" },
  float32: { array: Float32Array, numpy: "<f4" },
  int32: { array: Int32Array, numpy: "<i4", range: [-0x8000_0000, 0x7fff_ffff] },
  int64: { array: Float64Array, numpy: "<i8", range: [-0x20_0000_0000_0000, 0x20_0000_0000_0000] },
  uint8: { array: Uint8Array, numpy: "|u1", range: [0, 255] },
  bool: { array: Uint8Array, numpy: "|b1", range: [0, 1] },
};

export const DTYPE_NAMES = Object.keys(DTYPES) as Dtype[];

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** Zeros. */
export function allocate(dtype: Dtype, length: number): FlatArray {
  return new DTYPES[dtype].array(length);
}

export function isNdArray(value: unknown): value is NdArray {
  return isRecord(value) && ArrayBuffer.isView(value.data) && Array.isArray(value.shape);
}

/** A copy of `values` as little-endian bytes, which is how every host that runs WebAssembly keeps them. */
export function toBytes(dtype: Dtype, values: ArrayLike<number>): Uint8Array<ArrayBuffer> {
  const array = dtype === "int64" ? BigInt64Array.from(Array.from(values), BigInt) : new DTYPES[dtype].array(values);
  return new Uint8Array(array.buffer);
}

/** The bytes must be a whole number of values. They are copied, since a view into a message need not be aligned. */
export function fromBytes(dtype: Dtype, bytes: Uint8Array): FlatArray {
  const { buffer } = new Uint8Array(bytes);
  return dtype === "int64" ? Float64Array.from(new BigInt64Array(buffer), Number) : new DTYPES[dtype].array(buffer);
}
