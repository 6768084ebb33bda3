import { own } from "../core/values.ts";
import type { EnvConfig } from "../manifest/manifest.ts";

/** For each suite, the fields that it got after the first release, with the value that gives that release's episodes. */
const LATER_FIELDS: Record<string, EnvConfig> = {
  libero: { obs_mode: "low_dim" },
  metaworld: { use_one_hot: false, obs_mode: "low_dim" },
  robosuite: { obs_mode: "low_dim", dataset_path: "" },
};

/**
 * The part of a resolved env_config that tells runs of a benchmark apart. The choice of a headline metric changes no
 * episode, and neither does a field's having been added.
 */
export function episodeConfig(benchmark: string, envConfig: EnvConfig): EnvConfig {
  // A user's own LIBERO task may have any name.
  const suite = Object.hasOwn(envConfig, "settle_steps") ? "libero" : benchmark.split("/")[0];
  const later = own(LATER_FIELDS, suite) ?? {};
  return Object.fromEntries(
    Object.entries(envConfig).filter(([key, value]) => key !== "metric" && value !== own(later, key)),
  );
}
