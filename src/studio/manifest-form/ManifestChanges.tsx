import { breakAfter } from "../ui/break-after.tsx";
import "./manifest-form.css";
import type { ReactNode } from "react";
import { isRecord } from "../../core/values.ts";
import { manifestChanges, NO_MANIFEST } from "../../manifest/changes.ts";
import type { Manifest } from "../../manifest/manifest.ts";

/** A field or a metric reads as it is written in a spec, and wraps between its keys. */
function describeValue(value: unknown): string {
  if (!isRecord(value)) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, each]) => `${key}:\u00a0${describeValue(each)}`);
  return `{\u00a0${entries.join(", ")}\u00a0}`;
}

/** `before` is what an evaluator serves, and absent for a new benchmark. */
export function ManifestChanges({ before, after }: { before?: Manifest; after: Manifest }): ReactNode {
  const changes = manifestChanges(before ?? NO_MANIFEST, after);
  if (changes.length === 0) return <p className="muted">The manifest does not change.</p>;
  return (
    <table className="table changes" aria-label="Changes to the manifest">
      <thead>
        <tr>
          <th>Manifest key</th>
          <th>Before</th>
          <th>After</th>
        </tr>
      </thead>
      <tbody>
        {changes.map(({ path, before, after }) => (
          <tr key={path} className="mono">
            <td>{breakAfter(path, ".")}</td>
            <td className={before ? "bad" : "muted"}>{before ? describeValue(JSON.parse(before)) : "absent"}</td>
            <td className={after ? "good" : "muted"}>{after ? describeValue(JSON.parse(after)) : "removed"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
