import { parseDocument } from "../../document/parse.ts";
import type { Scalar } from "../../manifest/manifest.ts";

/** A value as it must be written to be read back as itself, in a block or between brackets. */
export function spell(value: Scalar, isJson: boolean): string {
  if (typeof value !== "string") return String(value);
  if (isJson || !/^[\p{L}\p{N}_$][\p{L}\p{N}_$./ -]*(?<! )$/u.test(value)) return JSON.stringify(value);
  const mayBeOther = /^(\d|true$|false$|null$)/i.test(value);
  return mayBeOther && parseDocument(value, ".yaml").value !== value ? JSON.stringify(value) : value;
}
