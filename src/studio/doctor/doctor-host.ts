import { openBundle } from "../../catalog/open.ts";
import { type CheckResult, checkOpened } from "../../doctor/check.ts";
import type { Depth } from "../../doctor/examine.ts";
import type { Progress } from "../../doctor/pace.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";

export interface CheckRequest {
  bundle: BenchmarkBundle;
  /** The bundle's entry file in the workspace. */
  file: string | undefined;
  envConfig: EnvConfig;
  depth: Depth;
}

/** What the doctor's worker exposes. Each check cancels the one before. */
export class DoctorHost {
  private latest = new AbortController();

  async check(
    { bundle, file, ...options }: CheckRequest,
    onProgress?: (progress: Progress) => void,
  ): Promise<CheckResult> {
    this.latest.abort();
    this.latest = new AbortController();
    const { signal } = this.latest;
    return checkOpened(await openBundle(bundle), file, { ...options, signal, onProgress });
  }
}
