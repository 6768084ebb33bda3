import type { Command } from "commander";
import type { SeedSet } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { type ConnectionFlags, withConnectionFlags, withEvaluator } from "../official/connection.ts";
import { printRecords } from "../official/records.ts";

function printSeedSets(sets: SeedSet[], json: boolean | undefined): void {
  const rows = sets.map(({ id, benchmark, challenge, attempts, retiredAt }) => ({
    id,
    benchmark,
    challenge: challenge || undefined,
    attempts,
    retired_at: retiredAt || undefined,
  }));
  printRecords("seed_sets", rows, json);
}

export function register(program: Command): void {
  const seeds = program.command("seeds").description("manage hidden seed sets");

  withConnectionFlags(seeds.command("list"))
    .description("list the seed sets")
    .action(async ({ evaluator, json }: ConnectionFlags) =>
      printSeedSets((await withEvaluator(evaluator, (client) => client.listSeedSets({}))).seedSets, json),
    );

  withConnectionFlags(seeds.command("rotate"))
    .description("retire a seed set for good, and open its audit bundles")
    .argument("[name]", "a challenge, a seed set's id, or a benchmark for all its plain tasks")
    .option("--all", "every seed set in use")
    .action(
      async (
        name: string | undefined,
        { evaluator, json, all }: ConnectionFlags & { all?: boolean },
        command: Command,
      ) => {
        if (Boolean(name) === Boolean(all)) command.error("error: give either a name or --all");
        printSeedSets((await withEvaluator(evaluator, (client) => client.rotateSeeds({ name, all }))).retired, json);
      },
    );
}
