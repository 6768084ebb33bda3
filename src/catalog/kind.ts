import { closest } from "../core/suggest.ts";
import { isRecord } from "../core/values.ts";
import { FIELD_TYPES, MANIFEST_KEYS, STUDY_KEYS, TASK_KEYS } from "../manifest/keys.ts";
import { robotFileSchema } from "../robots/description/robot-file.ts";
import { SPEC_FIELDS, SUITE_FIELDS } from "../spec/grammar.ts";

export const FILE_KINDS = ["spec", "suite", "task", "study", "robot", "manifest", "bddl"] as const;
export type FileKind = (typeof FILE_KINDS)[number];
/** The kinds that are written in YAML or JSON. */
export type DataKind = Exclude<FileKind, "bddl">;

const KEYS: Record<DataKind, string[]> = {
  spec: Object.keys(SPEC_FIELDS),
  suite: Object.keys(SUITE_FIELDS),
  task: Object.keys(TASK_KEYS),
  study: Object.keys(STUDY_KEYS),
  robot: Object.keys(robotFileSchema.shape),
  manifest: Object.keys(MANIFEST_KEYS),
};

/** A bare manifest may call its fields `scene` or `benchmark`. */
function resemblesField(value: unknown): boolean {
  if (!isRecord(value)) return false;
  return (
    FIELD_TYPES.some((type) => type === value.type) ||
    ["desc", "values", "range", "default", "when"].some((key) => Object.hasOwn(value, key))
  );
}

/** The kind whose keys the file has most of; a manifest on a tie with it. A misspelt key counts a little. */
export function detectKind(value: unknown): DataKind {
  const keys = isRecord(value)
    ? Object.keys(value)
        .filter((key) => !resemblesField(value[key]))
        .slice(0, 100)
    : [];
  const fit = (kind: DataKind): number =>
    keys.reduce((total, key) => total + (KEYS[kind].includes(key) ? 1 : closest(key, KEYS[kind]) ? 0.25 : 0), 0);
  return (Object.keys(KEYS) as DataKind[]).reduce((best, kind) => (fit(kind) > fit(best) ? kind : best), "manifest");
}
