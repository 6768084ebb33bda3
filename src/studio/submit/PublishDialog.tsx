import { type ReactNode, useState } from "react";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { toast } from "../ui/toasts.ts";
import { advise, type Connection, refreshOffers } from "./evaluator-store.ts";
import { manifestChanges } from "./manifest-changes.ts";

const NO_MANIFEST = { env_config_schema: {}, metric_menu: {} };

export function PublishDialog({ connection, onClose }: { connection: Connection; onClose(): void }): ReactNode {
  const benchmark = usePreview((state) => state.benchmark);
  const stale = usePreview((state) => state.stale);
  const isChecking = useAnalysis((state) => state.busy);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  if (!benchmark) return null;
  const { bundle, summary, manifest, digest } = benchmark;
  const served = connection.benchmarks.find(({ name }) => name === summary.name);
  const changes = manifestChanges(served ? JSON.parse(served.manifestJson) : NO_MANIFEST, manifest);

  async function publish(): Promise<void> {
    setBusy(true);
    try {
      await connection.client.publishBenchmark({ benchmark: toBenchmarkFiles(bundle), extend: served !== undefined });
      await refreshOffers();
      toast("good", `Published ${summary.name}.`);
      onClose();
    } catch (error) {
      setFailure(advise(error));
      setBusy(false);
    }
  }

  return (
    <Dialog title={`Publish ${summary.name}`} width={720} onClose={onClose}>
      <p>
        {!served && `${connection.url} has no benchmark of this name yet.`}
        {served?.digest === digest && `${connection.url} already serves exactly this version.`}
        {served &&
          served.digest !== digest &&
          `This replaces the version that ${connection.url} serves. Results of the two are never pooled.`}
      </p>
      {changes.length === 0 ? (
        <p className="muted">The manifest does not change.</p>
      ) : (
        <table className="table changes" aria-label="Changes to the manifest">
          <thead>
            <tr>
              <th>Manifest key</th>
              <th>Served now</th>
              <th>After publishing</th>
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
      )}
      {stale && <Notice tone="warn">The text has errors. Mend them first.</Notice>}
      {failure && <Notice tone="bad">{failure}</Notice>}
      <div className="row end">
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={busy || stale || isChecking} onClick={publish}>
          Publish
        </Button>
      </div>
    </Dialog>
  );
}
