import { normalize } from "pathe";
import { BenchwrightError } from "../../core/error.ts";
import { digestFiles } from "../../files/digest.ts";
import type { FileMap } from "../../files/file-source.ts";
import { fileChoice, type PolicyChoice } from "../../policy/policy-choice.ts";
import type { Submission } from "../hosting/hosted.ts";

export const MOST_FILES = 10_000;
const BUILT_IN = ["zero", "random", "reference"] as const;
const ENTRIES = ["policy.ts", "policy.js", "policy.onnx"];

/** Files as a request carries them. */
export function toFileMap(files: Record<string, Uint8Array>): FileMap {
  const entries = Object.entries(files);
  if (entries.length > MOST_FILES) throw new BenchwrightError("size-limit", `Send at most ${MOST_FILES} files.`);
  const map = new Map(entries.map(([path, bytes]) => [normalize(path), new Uint8Array(bytes)]));
  if (map.size < entries.length) throw new BenchwrightError("bad-path", "Two of the files have the same path.");
  return map;
}

function badPolicy(message: string): BenchwrightError {
  return new BenchwrightError("bad-policy", message);
}

/** The policy that a submission holds. Only these kinds ever meet a hidden seed. */
export function policyOf({ builtin, entry, files }: Submission): PolicyChoice {
  if (builtin) {
    const kind = BUILT_IN.find((name) => name === builtin);
    if (!kind) throw badPolicy(`${builtin} is not available officially. Send ${BUILT_IN.join(", ")} or a file.`);
    if (files.size > 0) throw badPolicy("Send a built-in policy or files, not both.");
    return { kind };
  }
  const found = (entry ? [normalize(entry)] : ENTRIES).filter((path) => files.has(path));
  if (found.length === 0) throw badPolicy(`The submission has no ${entry || ENTRIES.join(" or ")}.`);
  if (found.length > 1) throw badPolicy(`The submission has ${found.join(" and ")}. Name one as its entry.`);
  if (!/\.(m?[jt]s|onnx)$/i.test(found[0]))
    throw badPolicy(`An evaluator runs .ts, .js and .onnx files, not ${found[0]}.`);
  return fileChoice({ entry: found[0], files });
}

/** An adapter's pipeline gets the files in a folder, which none may leave. */
export function checkFolderFiles({ builtin, files }: Submission): void {
  if (builtin || files.size === 0) throw badPolicy("This benchmark scores submitted files with a pipeline of its own.");
  const stray = [...files.keys()].find((path) => /^(\/|[a-z]:|\.\.?(\/|$))|\/$|\0/i.test(path));
  if (stray !== undefined)
    throw new BenchwrightError("bad-path", `${JSON.stringify(stray)} is not a path inside a folder.`);
}

/** A benchmark's digest leaves its scripts out, so `reference` is named with the id of all its files. */
export function digestSubmission({ builtin, files }: Submission, bundleId: string | undefined): string {
  if (builtin === "reference") return `builtin:reference:${bundleId}`;
  return builtin ? `builtin:${builtin}` : digestFiles(files);
}
