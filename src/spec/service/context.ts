import { isRecord } from "../../core/values.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { FILE_SCHEMAS } from "./file-schemas.ts";
import { taskSchema } from "./manifest-schema.ts";
import { childOf, type Schema } from "./schema.ts";

/** A file being edited, with what is known of the files that it refers to. */
export interface EditedFile {
  path: string;
  text: string;
  kind: keyof typeof FILE_SCHEMAS;
  /** A spec's scene, or a robot file's model. */
  scene?: SceneFacts;
  /** A spec's own, or that of a task's benchmark. */
  manifest?: Manifest;
  /** The names that a task may give as its benchmark. */
  benchmarks?: readonly string[];
}

export function schemaOfFile({ kind, manifest }: EditedFile, value: unknown): Schema {
  if (kind !== "task") return FILE_SCHEMAS[kind];
  const choices = childOf(value, "env_config");
  return taskSchema(manifest, isRecord(choices) ? choices : {});
}
