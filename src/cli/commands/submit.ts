import { type Command, InvalidArgumentError, Option } from "commander";
import { withConnectionFlags } from "../official/connection.ts";
import type { SubmitFlags } from "../official/submit.ts";

/** `run` takes the flag, so it is tried here too. */
function refuseRobot(): never {
  throw new InvalidArgumentError(
    "A task names its robot in env_config. For a robot file of your own, list it under robots in the spec, and name that spec's file in the task.",
  );
}

export function register(program: Command): void {
  withConnectionFlags(program.command("submit"))
    .description("get an official score on hidden seeds")
    .argument("<task>", "a task file, or the name of a challenge")
    .requiredOption(
      "--policy <policy>",
      "zero, random, reference, a .ts, .js or .onnx file, FILE.py:CLASS, lerobot:PATH, a folder, or a ws:// address",
    )
    .option("--policy-config <file>", "settings of an ONNX model, a Python class or a policy server")
    .addOption(
      new Option("--mode <mode>", "interactive plays the policy here (default: batch where it can be)").choices([
        "batch",
        "interactive",
      ]),
    )
    .option("--receipt <file>", "save the signed receipt")
    .option("--request-id <id>", "the same command with the same id shows the first one's attempt, and spends no other")
    .addOption(new Option("--robot <robot>").hideHelp().argParser(refuseRobot))
    .option("--no-wait", "return once a batch is accepted")
    .action(async (task: string, flags: SubmitFlags) => (await import("../official/submit.ts")).submit(task, flags));
}
