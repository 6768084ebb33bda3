import { type ReactNode, useCallback, useEffect, useMemo, useState } from "react";
import { digestFiles } from "../../files/digest.ts";
import type { BenchmarkInfo } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { useAnalysis } from "../language/analysis-store.ts";
import { ManifestChanges } from "../manifest-form/ManifestChanges.tsx";
import { type PreviewedBenchmark, usePreview } from "../preview/preview-store.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/feedback.tsx";
import { dropSecondClick } from "../ui/second-click.ts";
import { attempt, toast } from "../ui/toasts.ts";
import { advise, type Connection, refreshOffers } from "./evaluator-store.ts";
import { isKnownVersion, notePublished } from "./known-versions.ts";

interface PublishProps {
  connection: Connection;
  onClose(): void;
}

function describeEffect(url: string, served: BenchmarkInfo | undefined, digest: string, version: string): string {
  if (!served) return `${url} has no benchmark of this name yet.`;
  if (served.version === version) return `${url} already serves exactly this version.`;
  return served.digest === digest
    ? `This replaces the files that ${url} serves, such as the reference policy. Its episodes stay the same.`
    : `This replaces the version that ${url} serves. Its digest changes, so results of the two are never pooled.`;
}

function Publish({
  connection: { client, url },
  benchmark,
  onClose,
}: PublishProps & { benchmark: PreviewedBenchmark }): ReactNode {
  const { bundle, summary, manifest, digest } = benchmark;
  const { name } = summary;
  const version = useMemo(() => digestFiles(bundle.files), [bundle]);
  const stale = usePreview((state) => state.stale);
  const isChecking = useAnalysis((state) => state.busy);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  // What is compared with is read now, and is the only version that the evaluator may replace.
  const [base, setBase] = useState<{ served?: BenchmarkInfo }>();
  const served = base?.served;
  const isAnothers = served && served.version !== version && !isKnownVersion(url, served);

  const readBase = useCallback(async () => {
    try {
      setBase({ served: (await client.listBenchmarks({})).benchmarks.find((each) => each.name === name) });
    } catch (error) {
      setFailure(advise(error));
    }
  }, [client, name]);
  useEffect(() => void readBase(), [readBase]);

  async function publish(): Promise<void> {
    setBusy(true);
    setFailure(undefined);
    try {
      const request = {
        benchmark: toBenchmarkFiles(bundle),
        extend: served !== undefined,
        baseVersion: served?.version,
      };
      const { benchmark: published } = await client.publishBenchmark(request);
      if (published) notePublished(url, published);
      toast("good", `Published ${name}.`);
      onClose();
      attempt(refreshOffers);
    } catch (error) {
      setFailure(advise(error));
      await readBase();
      setBusy(false);
    }
  }

  return (
    <Dialog title={`Publish ${name}`} width={720} onClose={onClose}>
      {base && (
        <>
          <p>{describeEffect(url, served, digest, version)}</p>
          <ManifestChanges before={served && JSON.parse(served.manifestJson)} after={manifest} />
        </>
      )}
      {!base && !failure && <p className="muted">Reading what {url} serves…</p>}
      <div className="stack dialog-foot">
        {isAnothers && (
          <Notice tone="warn">
            The version that is served now was published from elsewhere. Replacing it undoes all that was changed there,
            also outside the manifest.
          </Notice>
        )}
        {stale && <Notice tone="warn">The text has errors. Mend them first.</Notice>}
        {failure && <Notice tone="bad">{failure}</Notice>}
        <div className="row end" onClickCapture={dropSecondClick}>
          <Button onClick={onClose}>Cancel</Button>
          <Button
            variant={isAnothers ? "danger" : "primary"}
            disabled={!base || busy || stale || isChecking}
            onClick={publish}
          >
            {isAnothers ? "Replace their version" : "Publish"}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}

export function PublishDialog(props: PublishProps): ReactNode {
  const benchmark = usePreview((state) => state.benchmark);
  return benchmark && <Publish key={benchmark.summary.name} {...props} benchmark={benchmark} />;
}
