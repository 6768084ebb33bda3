// A frame is MARK, the lengths of its text and of its data as uint32, JSON text, then the bytes of the arrays that the
// text names. The other end is src/python/ale_gym/_frames.py.
import { DTYPES, type Dtype, fromBytes, isNdArray, toBytes } from "../core/array.ts";
import { isRecord } from "../core/values.ts";

/** No text holds it, since it is not UTF-8. */
const MARK = Buffer.from("\xffALE", "latin1");
const LENGTHS = Buffer.alloc(8);
const HEAD = MARK.length + LENGTHS.length;

export function encodeFrame(message: unknown): Buffer {
  const arrays: Uint8Array[] = [];
  let size = 0;
  function tag(_: string, given: unknown): unknown {
    if (typeof given === "bigint") return { __int__: String(given) };
    if (typeof given === "number" && !Number.isFinite(given)) return { __float__: String(given) };
    const value = given instanceof Float64Array ? { dtype: "float64", shape: [given.length], data: given } : given;
    if (!isNdArray(value)) return value;
    const { dtype, shape, data } = value;
    const isExact = dtype !== "int64" && data instanceof DTYPES[dtype].array;
    const bytes = isExact ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength) : toBytes(dtype, data);
    arrays.push(bytes);
    size += bytes.length;
    return { __array__: [dtype, shape, size - bytes.length, size] };
  }
  return joinFrame(JSON.stringify(message, tag), arrays);
}

export function joinFrame(text: string, data: readonly Uint8Array[]): Buffer {
  const bytes = Buffer.from(text);
  const frame = Buffer.concat([MARK, LENGTHS, bytes, ...data]);
  frame.writeUInt32LE(bytes.length, 4);
  frame.writeUInt32LE(frame.length - HEAD - bytes.length, 8);
  return frame;
}

function decode(text: string, data: Uint8Array): unknown {
  return JSON.parse(text, (_, value) => {
    if (!isRecord(value)) return value;
    if (typeof value.__int__ === "string") return BigInt(value.__int__);
    if (typeof value.__float__ === "string") return Number(value.__float__);
    if (!Array.isArray(value.__array__)) return value;
    const [dtype, shape, start, end] = value.__array__ as [Dtype, number[], number, number];
    return { dtype, shape, data: fromBytes(dtype, data.subarray(start, end)) };
  });
}

/** Gives a function that takes a stream's chunks. It skips what a wrapper script or a site hook prints between frames. */
export function frameSplitter(onFrame: (text: string, data: Buffer) => void): (chunk: Buffer) => void {
  let [chunks, held, needed] = [[] as Buffer[], 0, HEAD];
  return (chunk) => {
    chunks.push(chunk);
    held += chunk.length;
    if (held < needed) return;
    let rest = held === chunk.length ? chunk : Buffer.concat(chunks);
    while (rest.length >= needed) {
      const start = rest.indexOf(MARK);
      if (start !== 0) rest = rest.subarray(start < 0 ? -MARK.length : start);
      needed = HEAD + (rest.length < HEAD ? 0 : rest.readUInt32LE(4) + rest.readUInt32LE(8));
      if (rest.length < needed) break;
      const textEnd = HEAD + rest.readUInt32LE(4);
      onFrame(rest.toString("utf8", HEAD, textEnd), rest.subarray(textEnd, needed));
      [rest, needed] = [rest.subarray(needed), HEAD];
    }
    [chunks, held] = [[rest], rest.length];
  };
}

export function frameReader(onMessage: (message: unknown) => void): (chunk: Buffer) => void {
  return frameSplitter((text, data) => onMessage(decode(text, data)));
}
