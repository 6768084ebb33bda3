import { basename, dirname } from "pathe";
import type { Diagnostic, Finding } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import { isRecord, withoutSchemaKey } from "../core/values.ts";
import { parseDocument } from "../document/parse.ts";
import type { ParsedDocument } from "../document/parsed-document.ts";
import {
  decodeText,
  type FileMap,
  type FileSource,
  recordingSource,
  resolveFrom,
  sourceAt,
} from "../files/file-source.ts";
import type { WrittenSpec } from "../spec/written-spec.ts";
import { withInstalledFiles } from "./sources.ts";

/** A file that a user wrote, parsed. Paths count from its folder, so that a bundle is the same wherever that is. */
export interface AuthoredFile extends WrittenSpec {
  /** As the user gave it. */
  path: string;
  entry: string;
  document: ParsedDocument;
  /** All that has been read through `files`. */
  read: FileMap;
}

export function stemOf(path: string): string {
  return basename(path).replace(/(\.(suite|spec))?\.(ya?ml|json)$/i, "");
}

/** `name` goes before the file's own. Nothing where there is no such file. */
export async function readAuthoredFile(
  source: FileSource,
  path: string,
  name?: string,
): Promise<AuthoredFile | undefined> {
  const files = recordingSource(sourceAt(withInstalledFiles(source), dirname(path)));
  const entry = basename(path);
  const bytes = await files.read(entry);
  if (!bytes) return undefined;
  if (/\.(xml|mjcf|urdf)$/i.test(entry))
    throw new BenchwrightError(
      "wrong-kind",
      `${path} is a scene. Give a spec that has "scene: ${entry}" in its place.`,
    );
  if (/\.(ts|js|py|onnx)$/i.test(entry))
    throw new BenchwrightError(
      "wrong-kind",
      `${path} is not YAML, JSON or BDDL. To try a policy, give it to "run" as --policy.`,
    );
  if (/\.bwr$/i.test(entry))
    throw new BenchwrightError("wrong-kind", `${path} is a recording. Give it to "replay", "compare" or "export".`);
  const document = parseDocument(decodeText(bytes), path);
  const value = isRecord(document.value) ? withoutSchemaKey(document.value) : {};
  const ownName = typeof value.name === "string" ? value.name : stemOf(path);
  return { path, entry, document, value, name: name ?? ownName, fileOf: () => entry, files, read: files.files };
}

export function noSuchFile(path: string): BenchwrightError {
  return new BenchwrightError("missing-file", `There is no file ${path}.`, { file: path });
}

/** Gives findings their positions, and names other files as the user would. */
export function placeFindings({ path, document }: AuthoredFile, findings: readonly Finding[]): Diagnostic[] {
  return document.place(
    findings.map((finding) =>
      finding.origin
        ? { ...finding, origin: { ...finding.origin, file: resolveFrom(path, finding.origin.file) } }
        : finding,
    ),
  );
}
