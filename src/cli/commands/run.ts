import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { BenchwrightError } from "../../core/error.ts";
import { DEFAULT_EPISODES, MOST_EPISODES, MOST_WORKERS } from "../../runs/limits.ts";
import { jsonObject, wholeNumber } from "../arguments.ts";
import type { RunFlags } from "../run-practice.ts";

/** Up to so many, optimising all the engine's warm code takes longer than it saves. */
const FEW_EPISODES = 50;

export function register(program: Command): void {
  program
    .command("run")
    .description("run practice episodes")
    .argument(
      "<benchmark>",
      "a registered name; a spec, suite or BDDL file; or an adapter, as FILE:CLASS or gymnasium:ID",
    )
    .option(
      "--policy <policy>",
      "zero, random, reference, planner, a .ts, .js or .onnx file, FILE.py:CLASS, lerobot:PATH, or a ws:// address (default: reference where there is one, or else random)",
    )
    .option("--policy-config <file>", "settings of an ONNX model, a Python class or a policy server")
    .option("--episodes <n>", "how many, for each member of a suite", wholeNumber(1, MOST_EPISODES), DEFAULT_EPISODES)
    .option("--seed <n>", "the first episode's seed; each next one adds 1", wholeNumber(0), 0)
    .option("--env-config <json>", "choices from the benchmark's manifest", jsonObject)
    .option("--robot <robot>", "one of the benchmark's supported robots, or a robot file of your own")
    .option("--workers <n>", "threads (default: one for each core)", wholeNumber(1, MOST_WORKERS))
    .option("--resume", "go on with a stopped run of a policy server or a Python class, as other runs do by themselves")
    .option("--record <file>", "save a recording, for replay, compare and the studio")
    .option("--output <file>", "save the result as JSON")
    .option("--csv <file>", "save a row for each episode")
    .option("--json", "print the result as JSON")
    .action(async (benchmark: string, flags: RunFlags, command: Command) => {
      const { workers: size = availableParallelism(), episodes } = flags;
      // Only a function that has run for about as long as it takes to optimise is optimised. An engine reads this as it loads.
      if (episodes <= FEW_EPISODES) setFlagsFromString("--wasm-tiering-budget=300000000");
      // Threads load the engine on the other cores while this one checks the benchmark.
      const early = Math.min(size, episodes, availableParallelism() - 1 || 1);
      const pool = (await import("../../runs/pools/thread-pool.node.ts")).createThreadPool({ size, early });
      const stopped = new AbortController();
      try {
        await (await import("../run-practice.ts")).run(benchmark, flags, pool, stopped.signal);
      } catch (error) {
        if (error instanceof BenchwrightError && error.code === "usage") command.error(`error: ${error.message}`);
        throw error;
      } finally {
        stopped.abort();
        await pool.close();
      }
    });
}
