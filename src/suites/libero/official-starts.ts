import { unzipSync } from "fflate";
import { BenchwrightError } from "../../core/error.ts";
import { decodeText } from "../../files/file-source.ts";

export const OFFICIAL_STARTS = 50;

const PICKLE = "archive/data.pkl";
/** The opcode of a string with a four-byte length. */
const BINUNICODE = 0x58;

/** The one string of the pickle that has `length` characters, each of which stands for a byte. */
function bytesOfString(pickle: Uint8Array, length: number): Uint8Array | undefined {
  const view = new DataView(pickle.buffer, pickle.byteOffset, pickle.byteLength);
  for (let at = 0; at + 5 + length <= pickle.length; at++) {
    const size = pickle[at] === BINUNICODE ? view.getUint32(at + 1, true) : 0;
    const text =
      size >= length && at + 5 + size <= pickle.length ? decodeText(pickle.subarray(at + 5, at + 5 + size)) : "";
    if (text.length === length) return Uint8Array.from(text, (character) => character.charCodeAt(0));
  }
  return undefined;
}

/**
 * The states of a `.pruned_init` file, which is a pickled array with a row of time, qpos and qvel for each. Only the
 * array's bytes are looked for: no opcode is carried out.
 */
export function readOfficialStarts(
  file: string,
  archive: Uint8Array,
  nq: number,
  nv: number,
): { qpos: number[]; qvel: number[] }[] {
  const width = 1 + nq + nv;
  const pickle = unzipSync(archive, { filter: ({ name }) => name === PICKLE })[PICKLE];
  const bytes = pickle && bytesOfString(pickle, 8 * width * OFFICIAL_STARTS);
  if (!bytes)
    throw new BenchwrightError("bad-pack", `${file} does not hold ${OFFICIAL_STARTS} states of this scene.`, { file });
  const view = new DataView(bytes.buffer);
  return Array.from({ length: OFFICIAL_STARTS }, (_, start) => {
    const row = Array.from({ length: width }, (_, column) => view.getFloat64(8 * (start * width + column), true));
    return { qpos: row.slice(1, 1 + nq), qvel: row.slice(1 + nq) };
  });
}
