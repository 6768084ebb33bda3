import { runDigest } from "../../env/renderer-facts.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { Receipt } from "../../records/receipt.ts";
import { worstOf } from "../../scoring/counted-value.ts";
import { isMeasured } from "../../scoring/no-success.ts";
import { usePreview } from "../preview/preview-store.ts";
import { useEvaluator } from "./evaluator-store.ts";

/** The caps on a receipt's metrics. It holds none itself, so they come from a served or edited benchmark of its digest. */
export function useWorst(receipt: Receipt | undefined): string | undefined {
  const served = useEvaluator((state) => state.connection?.benchmarks);
  const edited = usePreview((state) => state.benchmark);
  // The first release, whose receipts have no origin, let an episode pass the worst.
  if (!receipt?.origin) return undefined;
  const isScored = ({ digest }: { digest: string }): boolean =>
    [digest, runDigest(digest, receipt.renderer)].includes(receipt.benchmark_digest);
  const manifest: Manifest | null =
    edited && isScored(edited) ? edited.manifest : JSON.parse(served?.find(isScored)?.manifestJson ?? "null");
  const caps = Object.keys(receipt.metrics).flatMap((name) => {
    const worst = manifest && isMeasured(receipt, name) ? worstOf(manifest, name) : undefined;
    return worst === undefined ? [] : `${name} ${worst}`;
  });
  return caps.length > 0 ? `no episode counts as worse than ${caps.join(", ")}` : undefined;
}
