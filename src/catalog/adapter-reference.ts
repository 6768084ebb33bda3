import type { Benchmark, BenchmarkBundle } from "../env/benchmark.ts";

/** The `engine` of an adapter's results, and the `provider` of its bundle. */
export const ADAPTER = "adapter";

/** That of an adapter has only its name. Its code never travels. */
export function bundleOf({ bundle, summary }: Benchmark): BenchmarkBundle {
  return bundle ?? { provider: ADAPTER, entry: summary.name, files: new Map() };
}

/** `file` is empty for an id of Gymnasium's, which stands in `className`. Nothing where it names no adapter. */
export function parseAdapterReference(reference: string): { file: string; className: string } | undefined {
  const envId = /^gymnasium:(.+)$/.exec(reference)?.[1];
  if (envId) return { file: "", className: envId };
  const [, file, className] = /^(.+\.(?:py|m?[jt]s)):([\p{L}_$][\p{L}\p{N}_$]*)$/u.exec(reference) ?? [];
  return file ? { file, className } : undefined;
}
