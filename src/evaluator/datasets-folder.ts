import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import { withDataset } from "../catalog/dataset-config.ts";
import { BenchwrightError } from "../core/error.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import type { HostedBenchmark } from "./hosting/hosted.ts";
import { isInside } from "./official/submissions-volume.ts";

async function locate(folder: string | undefined, path: string): Promise<string> {
  if (folder === undefined) {
    const message =
      "This evaluator was started without --datasets, so it takes no dataset_path. Choose a task and a robot.";
    throw new BenchwrightError("bad-env-config", message);
  }
  const root = await realpath(folder);
  const asked = resolve(folder, path);
  // Judged before and after its links are followed, so that the answer never depends on what lies outside.
  const isNamedInside = isInside(resolve(folder), asked) || isInside(root, asked);
  const found = isNamedInside && (await realpath(asked).catch(() => undefined));
  if (found && isInside(root, found)) return found;
  throw new BenchwrightError(
    "bad-path",
    `${JSON.stringify(path)} must be a file inside the evaluator's folder of datasets.`,
  );
}

/** A caller's env_config, with what its `dataset_path` selects from the operator's `folder`. */
export async function withServedDataset(
  folder: string | undefined,
  benchmark: HostedBenchmark,
  envConfig: EnvConfig | undefined,
): Promise<EnvConfig | undefined> {
  return (await withDataset(benchmark, { envConfig }, (path) => locate(folder, path))).envConfig;
}
