// A member of a suite: what its entry names, and the fields that it fixes.
import type { Path } from "../../core/diagnostic.ts";
import { isRecord, quote } from "../../core/values.ts";
import type { Checker } from "../../manifest/checker.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { checkEnvConfig } from "../../manifest/resolve.ts";

/** Of an entry in either form, valid or not. */
export function referenceOf(entry: unknown): unknown {
  return isRecord(entry) ? entry.benchmark : entry;
}

/** What a task may still choose: neither a fixed field, nor one that depends on such a field. */
export function withoutFixed(manifest: Manifest, fixed: EnvConfig): Manifest {
  const fields = manifest.env_config_schema;
  const closed = new Set(Object.keys(fixed));
  if (closed.size === 0) return manifest;
  for (const parent of closed)
    for (const [name, { when }] of Object.entries(fields)) if (Object.hasOwn(when ?? {}, parent)) closed.add(name);
  return {
    ...manifest,
    env_config_schema: Object.fromEntries(Object.entries(fields).filter(([name]) => !closed.has(name))),
  };
}

/** Gives the member's resolved env_config, unless it is not legal or a task has yet to choose some of it. */
export function checkFixed(manifest: Manifest, fixed: unknown, path: Path, check: Checker): EnvConfig | undefined {
  if (!check.isMap(fixed, path, "env_config")) return undefined;
  if (Object.hasOwn(fixed, "metric"))
    return check.error("unknown-key", [...path, "metric"], "A task chooses one metric for the whole suite.", {
      at: "key",
    });
  if (Object.keys(manifest.env_config_schema).length === 0)
    for (const key of Object.keys(fixed))
      check.error("no-effect", [...path, key], `This benchmark has no parameters, so ${quote(key)} changes nothing.`, {
        at: "key",
      });
  const open = withoutFixed(manifest, fixed).env_config_schema;
  return checkEnvConfig(manifest, fixed, path, (finding) => {
    if (finding.code !== "missing-value" || !Object.hasOwn(open, finding.path[path.length])) check.add(finding);
  });
}
