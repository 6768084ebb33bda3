// The benchmarks that are timed.
import { localFiles } from "#local-files";
import { BUNDLED_SPECS } from "../../../src/catalog/built-in.ts";
import { openBenchmark } from "../../../src/catalog/open.ts";
import type { BenchmarkBundle } from "../../../src/env/benchmark.ts";
import { installedPackNames } from "../../../src/files/packs/installed.ts";
import { TASK_NAMES } from "../../../src/suites/libero/task-names.ts";

export const SPECS = [...BUNDLED_SPECS.keys()];
export const META_WORLD = ["reach", "pick-place", "drawer-open", "door-open", "assembly"].map(
  (task) => `metaworld/${task}-v3`,
);
export const WALKERS = ["go1", "spot", "g1", "h1"].map((robot) => `playground/${robot}-joystick`);
export const ROBOSUITE_AND_LIBERO = [
  "robosuite/Lift",
  `libero/libero_spatial/${TASK_NAMES.libero_spatial[0]}`,
  `libero/libero_10/${TASK_NAMES.libero_10[0]}`,
];

/** Whether it runs on robosuite's controller, whose steps take so long that its episodes are cut short. */
export function usesRobosuite(name: string): boolean {
  return /^(robosuite|libero)\//.test(name);
}

export function mostSteps(name: string): number {
  return usesRobosuite(name) ? 50 : Infinity;
}

export function shortName(name: string): string {
  return name.startsWith("libero/") ? `${name.slice(0, 32)}…` : name;
}

/** Leaves out, and says so, those whose asset pack is missing. */
export async function installedAmong(names: readonly string[]): Promise<string[]> {
  const packs = await installedPackNames();
  const lacking = ["metaworld", "robosuite", "libero", "playground"].filter(
    (pack) => !packs.includes(pack) && names.some((name) => name.startsWith(`${pack}/`)),
  );
  for (const pack of lacking) console.log(`Not measured: ${pack}, which needs \`benchwright assets add ${pack}\`.`);
  return names.filter((name) => !lacking.some((pack) => name.startsWith(`${pack}/`)));
}

export async function bundleOf(name: string): Promise<BenchmarkBundle> {
  return (await openBenchmark(name, localFiles())).bundle as BenchmarkBundle;
}
