import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { encodeText, type FileSource, memorySource } from "../files/file-source.ts";
import { IMPOSED_ROBOT, type ImposedRobot } from "../spec/validate/imposed-robot.ts";
import { type AuthoredFile, readAuthoredFile } from "./authored-file.ts";
import type { Choices } from "./env-config.ts";
import { openBenchmark } from "./open.ts";
import { findOwnRobot, type OwnRobot } from "./own-robots.ts";
import { openBenchmarkFile } from "./spec-benchmark.ts";

async function withRobot({ bundle, checked, summary }: Benchmark, robot: OwnRobot): Promise<Benchmark> {
  const misfit = (reason: string, details?: Record<string, unknown>): BenchwrightError =>
    new BenchwrightError("unsupported-robot", `${summary.name} cannot run with ${robot.name}:${reason}`, details);
  if (!bundle || !checked) throw misfit(" only a spec or a suite of specs takes a robot of your own.");

  const choice: ImposedRobot = { format: 1, name: robot.name, file: robot.entry };
  const files = new Map([...bundle.files, ...robot.files, [IMPOSED_ROBOT, encodeText(JSON.stringify(choice))]]);
  const [entry, member] = bundle.entry.split("/");
  const name = member === undefined ? summary.name : summary.name.slice(0, -member.length - 1);
  try {
    const opened = await openBenchmarkFile((await readAuthoredFile(memorySource(files), entry, name)) as AuthoredFile);
    return opened.members?.get(member) ?? opened;
  } catch (error) {
    if (!(error instanceof BenchwrightError) || error.code !== "invalid-benchmark") throw error;
    // The spec is valid by itself, which the first line would deny.
    throw misfit(error.message.slice(error.message.indexOf("\n")), error.details);
  }
}

/**
 * `benchmark` itself, unless `choices` name a robot file among `files` or a registered robot. With that as its only
 * robot it is another benchmark, whose digest and bundle cover the robot's files.
 */
export async function withChosenRobot(benchmark: Benchmark, files: FileSource, choices: Choices): Promise<Benchmark> {
  const chosen = choices.robot ?? choices.envConfig?.robot;
  const robot = typeof chosen === "string" ? await findOwnRobot(chosen, files) : undefined;
  return robot ? withRobot(benchmark, robot) : benchmark;
}

/** `openBenchmark` for a user's `choices`, whose robot may be the user's own. */
export async function openChosen(nameOrPath: string, files: FileSource, choices: Choices): Promise<Benchmark> {
  return withChosenRobot(await openBenchmark(nameOrPath, files), files, choices);
}
