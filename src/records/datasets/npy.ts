// NumPy's file of one array: a padded Python dict and then the values, little-endian, row after row.
import { concatBytes } from "@noble/hashes/utils.js";
import { DTYPES, type Dtype, toBytes } from "../../core/array.ts";
import { encodeText } from "../../files/file-source.ts";

/** "\x93NUMPY", then version 1.0. */
const MAGIC = Uint8Array.of(0x93, ...encodeText("NUMPY"), 1, 0);
const ALIGNMENT = 64;

/** `descr` is NumPy's type string. */
export function npyHeader(descr: string, shape: readonly number[]): Uint8Array {
  const fields = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape.map((size) => `${size},`).join("")})}`;
  const lead = MAGIC.length + Uint16Array.BYTES_PER_ELEMENT;
  const length = Math.ceil((lead + fields.length + 1) / ALIGNMENT) * ALIGNMENT - lead;
  return concatBytes(MAGIC, Uint8Array.of(length, length >> 8), encodeText(`${fields.padEnd(length - 1)}\n`));
}

export function npyOfNumbers(dtype: Dtype, values: readonly number[]): Uint8Array {
  return concatBytes(npyHeader(DTYPES[dtype].numpy, [values.length]), toBytes(dtype, values));
}

/** Text that loads without pickle. */
export function npyOfTexts(texts: readonly string[], shape: readonly number[]): Uint8Array {
  const width = texts.reduce((most, text) => Math.max(most, [...text].length), 1);
  const codes = new Int32Array(texts.length * width);
  for (const [row, text] of texts.entries())
    codes.set(
      Array.from(text, (character) => character.codePointAt(0) ?? 0),
      row * width,
    );
  return concatBytes(npyHeader(`<U${width}`, shape), new Uint8Array(codes.buffer));
}
