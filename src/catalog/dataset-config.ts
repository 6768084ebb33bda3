import { readEnvArgs } from "#env-args";
import { BenchwrightError } from "../core/error.ts";
import { quote } from "../core/values.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { SUITE, summaryOf, type TaskName } from "../suites/robosuite/names.ts";
import type { Choices } from "./env-config.ts";

/**
 * Replaces robosuite's `dataset_path` by the task and the robot that its file selects, so that no result, seed set or
 * recording depends on the file. Only a caller that may read the disk for this user calls it; `select` refuses the key.
 * `locate` gives the file that a path stands for, or throws.
 */
export async function withDataset<Given extends Choices>(
  { bundle, summary }: Pick<Benchmark, "bundle" | "summary">,
  choices: Given,
  locate: (path: string) => Promise<string> | string = (path) => path,
): Promise<Given> {
  const { dataset_path: path, ...others } = choices.envConfig ?? {};
  if (bundle?.provider !== SUITE || typeof path !== "string" || path === "") return choices;
  const { configOfEnvMeta } = await import("../suites/robosuite/env-meta.ts");
  const { task, robot } = configOfEnvMeta(await readEnvArgs(await locate(path), path), path);
  const isOneTask = summary.name !== SUITE;
  const clash = [
    isOneTask ? [summary.name, summaryOf(task as TaskName).name] : [others.task, task],
    [others.robot, robot],
    [choices.robot, robot],
  ].find(([given, selected]) => given !== undefined && given !== selected);
  if (clash) {
    const message = `${path} selects ${quote(clash[1])}, but ${quote(clash[0])} is chosen too. Give one or the other.`;
    throw new BenchwrightError("bad-env-config", message);
  }
  return { ...choices, envConfig: { ...others, ...(!isOneTask && { task }), robot } };
}
