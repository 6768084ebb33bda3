import type { Report } from "../core/diagnostic.ts";
import { isRecord, own, quote, withoutSchemaKey } from "../core/values.ts";
import { manifestChanges } from "./changes.ts";
import { Checker } from "./checker.ts";
import { lossesOfExtension } from "./extension.ts";
import type { Manifest } from "./manifest.ts";
import { checkManifest, isWrapped } from "./validate.ts";

const REMEDY = "Propose the benchmark's files for that.";

/** `served` with the fields of `edit`, a bare or wrapped manifest, in place of its own. Nothing unless that extends it. */
export function checkManifestEdit(served: Manifest, edit: unknown, report: Report): Manifest | undefined {
  const check = new Checker(report);
  if (!check.isMap(edit, [], "A manifest")) return undefined;
  const given = withoutSchemaKey(edit);
  const { env_config_schema: fields = {}, ...others } = isWrapped(given) ? given : { env_config_schema: given };
  const schema = isRecord(fields) ? { ...served.env_config_schema, ...fields } : fields;
  const next = checkManifest({ ...served, ...others, env_config_schema: schema }, check.add);
  if (!next) return undefined;

  for (const key of Object.keys(next.env_config_schema)) {
    if (own(served.env_config_schema, key)) continue;
    const message = `${quote(key)} is a new field, which does nothing until the spec uses it. ${REMEDY}`;
    check.error("new-field", ["env_config_schema", key], message);
  }
  const changes = manifestChanges(served, next);
  const other = changes.find(({ path }) => !path.startsWith("env_config_schema."));
  if (other) check.error("not-a-field", [], `${other.path} follows from the spec's metrics. ${REMEDY}`);
  if (changes.length === 0) check.error("no-change", [], "This is the manifest that is served. Change a field.");
  for (const loss of lossesOfExtension(served, next))
    check.error("not-an-extension", [], `Tasks that were written before must keep working, but this ${loss}.`);
  return check.errors === 0 ? next : undefined;
}
