import { type ReactNode, useState } from "react";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { ManifestChanges } from "../manifest-form/ManifestChanges.tsx";
import { usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { toast } from "../ui/toasts.ts";
import { advise, type Connection, refreshOffers } from "./evaluator-store.ts";

export function PublishDialog({ connection, onClose }: { connection: Connection; onClose(): void }): ReactNode {
  const benchmark = usePreview((state) => state.benchmark);
  const stale = usePreview((state) => state.stale);
  const isChecking = useAnalysis((state) => state.busy);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  if (!benchmark) return null;
  const { bundle, summary, manifest, digest } = benchmark;
  const served = connection.benchmarks.find(({ name }) => name === summary.name);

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
      <ManifestChanges before={served && JSON.parse(served.manifestJson)} after={manifest} />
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
