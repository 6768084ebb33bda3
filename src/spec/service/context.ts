import { isRecord } from "../../core/values.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { FILE_SCHEMAS } from "./file-schemas.ts";
import { taskSchema } from "./manifest-schema.ts";
import { childOf, type Schema } from "./schema.ts";
import { studySchema } from "./study-schema.ts";

/** A file being edited, with what is known of the files that it refers to. */
export interface EditedFile {
  path: string;
  text: string;
  kind: keyof typeof FILE_SCHEMAS;
  /** A spec's scene, or a robot file's model. */
  scene?: SceneFacts;
  /** A spec's own, or that of a task's benchmark. */
  manifest?: Manifest;
  /** Those of a study's benchmarks, in its order. */
  manifests?: readonly (Manifest | undefined)[];
  /** The names that a task, a suite or a study may give as a benchmark. */
  benchmarks?: readonly string[];
}

export function schemaOfFile({ kind, manifest, manifests }: EditedFile, value: unknown): Schema {
  if (kind === "study") return studySchema(manifests);
  if (kind !== "task") return FILE_SCHEMAS[kind];
  const choices = childOf(value, "env_config");
  return taskSchema(manifest, isRecord(choices) ? choices : {});
}
