import { isRecord, own } from "../core/values.ts";

/** A value that is only `before` was removed; one that is only `after` was added. */
export interface ManifestChange {
  path: string;
  before?: string;
  after?: string;
}

/** What a new benchmark's manifest is compared with, so that each field and metric is a change of its own. */
export const NO_MANIFEST = { env_config_schema: {}, metric_menu: {} };

/** What differs between two manifests, each at the innermost key that both have. */
export function manifestChanges(before: unknown, after: unknown, path: readonly string[] = []): ManifestChange[] {
  if (isRecord(before) && isRecord(after))
    return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap((key) =>
      manifestChanges(own(before, key), own(after, key), [...path, key]),
    );
  const change = { path: path.join("."), before: JSON.stringify(before), after: JSON.stringify(after) };
  return change.before === change.after ? [] : [change];
}
