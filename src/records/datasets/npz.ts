// NumPy's format: a zip of NAME.npy, each a padded Python dict and then the values, little-endian, row after row.
import { concatBytes } from "@noble/hashes/utils.js";
import { zipSync } from "fflate";
import { allocate, DTYPES, type Dtype, sizeOf, toBytes } from "../../core/array.ts";
import { encodeText } from "../../files/file-source.ts";

export interface NpyArray {
  /** NumPy's type string. */
  descr: string;
  shape: readonly number[];
  data: Uint8Array;
}

/** "\x93NUMPY", then version 1.0. */
const MAGIC = Uint8Array.of(0x93, ...encodeText("NUMPY"), 1, 0);
const ALIGNMENT = 64;

/** One row of `shape` for each item. */
export function stack<T>(
  items: readonly T[],
  shape: readonly number[],
  dtype: Dtype,
  rowOf: (item: T) => ArrayLike<number>,
): NpyArray {
  const width = sizeOf(shape);
  const values = allocate(dtype, items.length * width);
  for (const [index, item] of items.entries()) values.set(rowOf(item), index * width);
  return { descr: DTYPES[dtype].numpy, shape: [items.length, ...shape], data: toBytes(dtype, values) };
}

/** Text that loads without pickle. */
export function textArray(text: string): NpyArray {
  const codes = Array.from(text, (character) => character.codePointAt(0) ?? 0);
  return { descr: `<U${codes.length}`, shape: [], data: toBytes("int32", codes) };
}

function encodeNpy({ descr, shape, data }: NpyArray): Uint8Array {
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.map((size) => `${size},`).join("")})}`;
  const lead = MAGIC.length + Uint16Array.BYTES_PER_ELEMENT;
  const length = Math.ceil((lead + fields.length + 1) / ALIGNMENT) * ALIGNMENT - lead;
  const header = encodeText(`${fields.padEnd(length - 1)}\n`);
  return concatBytes(MAGIC, Uint8Array.of(length, length >> 8), header, data);
}

export function encodeNpz(arrays: Readonly<Record<string, NpyArray>>): Uint8Array {
  const entries = Object.entries(arrays).map(([name, array]) => [`${name}.npy`, encodeNpy(array)]);
  return zipSync(Object.fromEntries(entries), { level: 1 });
}
