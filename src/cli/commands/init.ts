import { type Command, Option } from "commander";
import type { EvaluatorKind, Scaffold } from "../init/scaffold.ts";
import { printResult } from "../output.ts";

const KINDS: EvaluatorKind[] = ["python", "typescript", "declarative"];
const FOLDER = "where to write it; no file is overwritten";

function describe({ folder, files, next }: Scaffold): string {
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
  return [`Wrote, in ${folder}:`, ...indented(files), "Next, in that folder:", ...indented(next)].join("\n");
}

export function register(program: Command): void {
  const init = program.command("init").description("start a benchmark, an evaluator or a robot file");
  init
    .command("benchmark")
    .description("write a spec, a scene, a policy and a task")
    .argument("[dir]", FOLDER, ".")
    .option("--json", "print what was written as JSON")
    .action(async (folder: string, { json }: { json?: boolean }) =>
      printResult(await (await import("../init/scaffold.ts")).initBenchmark(folder), json, describe),
    );
  init
    .command("robot")
    .description("draft a robot file from a model")
    .argument("<model>", "an MJCF or URDF file")
    .argument("[file]", "where to write it (default: MODEL.robot.yaml, here); no file is overwritten")
    .option("--json", "print what was written as JSON")
    .action(async (model: string, file: string | undefined, { json }: { json?: boolean }) =>
      printResult(await (await import("../init/init-robot.ts")).initRobot(model, file), json, describe),
    );
  init
    .command("evaluator")
    .description("write an adapter or a spec, a Dockerfile and metrics/README.md")
    .argument("[dir]", FOLDER, ".")
    .addOption(new Option("--kind <kind>", "what the simulator is written in").choices(KINDS).default("python"))
    .option("--json", "print what was written as JSON")
    .action(async (folder: string, { kind, json }: { kind: EvaluatorKind; json?: boolean }) =>
      printResult(await (await import("../init/scaffold.ts")).initEvaluator(folder, kind), json, describe),
    );
}
