import "./manifest-form.css";
import type { ReactNode } from "react";
import { manifestChanges, NO_MANIFEST } from "../../manifest/changes.ts";
import type { Manifest } from "../../manifest/manifest.ts";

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
            <td>{path}</td>
            <td className={before ? "bad" : "muted"}>{before ?? "absent"}</td>
            <td className={after ? "good" : "muted"}>{after ?? "removed"}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
