import { BenchwrightError } from "../core/error.ts";
import { digestBytes } from "../files/digest.ts";
import { decodeText, encodeText, type FileMap } from "../files/file-source.ts";
import { isModule } from "../files/script-imports.ts";

/** One reference policy, as a digest of each of its files, its entry first. */
export interface ReferenceDigests {
  fileDigests: string[];
}

/** Leaves out what saving a copy may change: its name, a BOM, line ends and the final newline. */
export function digestScript(bytes: Uint8Array): string {
  return digestBytes(encodeText(decodeText(bytes).replace(/\r\n?/g, "\n").trim()));
}

/** The path of a reference's entry, where `files` hold all of that reference. A helper alone may be used freely. */
export function findReference(files: FileMap, references: readonly ReferenceDigests[]): string | undefined {
  const scripts = [...files].filter(([path]) => references.length > 0 && isModule(path));
  const paths = new Map(scripts.map(([path, bytes]) => [digestScript(bytes), path]));
  const held = references.find(({ fileDigests }) => fileDigests.every((digest) => paths.has(digest)));
  return held && paths.get(held.fileDigests[0]);
}

/** `copy` is the submitted file that is the reference, unless it was asked for by name. */
export function refuseReference(challenge: string, copy?: string): BenchwrightError {
  const what = copy === undefined ? "The reference policy" : `${copy} is a copy of the reference policy, which`;
  const remedy = "Submit a policy of your own. The organiser can enter it in a batch, as an unranked baseline.";
  return new BenchwrightError(
    "reference-policy",
    `${what} comes with the benchmark, so ${challenge} refuses it. ${remedy}`,
  );
}
