import { base64Decode, base64Encode } from "@bufbuild/protobuf/wire";
import { BenchwrightError } from "../../core/error.ts";
import type { FileMap } from "../../files/file-source.ts";
import { MIB } from "./import-limits.ts";
import { packZip, unpackZip } from "./zip.ts";

const FORMAT = "1";
const SOURCE = "The link";
/** Well below what any browser accepts in an address. */
const LONGEST_PAYLOAD = 500_000;
const MOST_BYTES = 16 * MIB;

/** The fragment of a link that carries `files` and opens the one at `open`. A fragment never reaches a server. */
export function shareFragment(files: FileMap, open: string): string {
  const share = base64Encode(packZip(files), "url");
  const size = [...files.values()].reduce((total, bytes) => total + bytes.length, 0);
  if (share.length > LONGEST_PAYLOAD || size > MOST_BYTES)
    throw new BenchwrightError("too-large", "These files are too large for a link. Export a zip instead.");
  return `#${new URLSearchParams({ format: FORMAT, open, share })}`;
}

export function readShareFragment(fragment: URLSearchParams): { files: FileMap; open: string } {
  const [share, open] = [fragment.get("share") ?? "", fragment.get("open") ?? ""];
  if (fragment.get("format") !== FORMAT)
    throw new BenchwrightError("newer-format", `${SOURCE} was made by a newer Benchwright. Open it with that version.`);
  if (share.length > LONGEST_PAYLOAD) throw new BenchwrightError("too-large", `${SOURCE} is too long to open.`);
  const damaged = new BenchwrightError("bad-link", `${SOURCE} is damaged. Check that all of it was copied.`);
  try {
    const files = unpackZip(SOURCE, base64Decode(share), { mostBytes: MOST_BYTES });
    if (files.has(open)) return { files, open };
  } catch (error) {
    if (error instanceof BenchwrightError && error.code === "too-large") throw error;
  }
  throw damaged;
}
