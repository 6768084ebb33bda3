import type { Command } from "commander";

/** A command, and no worker's file, so that Python reaches it through any wrapper that a package manager writes. */
export function register(program: Command): void {
  program
    .command("gym", { hidden: true })
    .description("simulate envs for ale_gym, over standard input and output")
    .action(async () => (await import("../gym/answer-python.ts")).answerPython());
}
