import type { Command } from "commander";
import { MOST_EPISODES } from "../../runs/limits.ts";
import { jsonObject, wholeNumber } from "../arguments.ts";
import { withConnectionFlags } from "../official/connection.ts";

const proposing = (): Promise<typeof import("../official/propose.ts")> => import("../official/propose.ts");
const reviewing = (): Promise<typeof import("../official/review.ts")> => import("../official/review.ts");

function withProposalFlags(command: Command): Command {
  return withConnectionFlags(command)
    .requiredOption("-m, --message <text>", "what it is for")
    .option("--confirm", "you have gone through the checklist, which is printed without this")
    .option("--no-wait", "do not wait for the pre-check");
}

export function register(program: Command): void {
  const proposal = program.command("proposal").description("propose benchmarks and tasks, and review proposals");

  withProposalFlags(proposal.command("benchmark <file>"))
    .description("propose a spec or suite file as a new benchmark")
    .action(async (file, flags) => (await proposing()).proposeFiles("benchmark", file, flags));

  withProposalFlags(proposal.command("extension <file>"))
    .description("propose a spec or suite file as the next version of a served benchmark")
    .action(async (file, flags) => (await proposing()).proposeFiles("extension", file, flags));

  withProposalFlags(proposal.command("manifest <benchmark> <file>"))
    .description("propose to extend a served benchmark with the fields in a manifest file")
    .action(async (benchmark, file, flags) => (await proposing()).proposeManifest(benchmark, file, flags));

  withProposalFlags(proposal.command("task <name> <file>"))
    .description("propose a task file as a challenge")
    .option("--quota <n>", "attempts for each submitter (default: no limit)", wholeNumber(1, 1_000_000))
    .action(async (name, file, flags) => (await proposing()).proposeTask(name, file, flags));

  withConnectionFlags(proposal.command("list"))
    .description("yours, or everyone's for a maintainer")
    .action(async (flags) => (await reviewing()).list(flags));

  withConnectionFlags(proposal.command("show <id>"))
    .description("its state, differences and findings")
    .action(async (id, flags) => (await reviewing()).show(id, flags));

  withConnectionFlags(proposal.command("try <id>"))
    .description("run practice episodes of it here (maintainer)")
    .option("--policy <policy>", "as for run")
    .option("--episodes <n>", "how many", wholeNumber(1, MOST_EPISODES), 3)
    .option("--env-config <json>", "choices from its manifest (default: its task's)", jsonObject)
    .option("--record <file>", "save a recording, for replay, export and the studio")
    .action(async (id, flags) => (await import("../official/try-proposal.ts")).tryProposal(id, flags));

  withConnectionFlags(proposal.command("accept <id>"))
    .description("serve it (maintainer)")
    .option("-m, --message <text>", "a comment for the submitter")
    .action(async (id, flags) => (await reviewing()).decide("acceptProposal", id, flags));

  withConnectionFlags(proposal.command("return <id>"))
    .description("send it back (maintainer)")
    .requiredOption("-m, --message <text>", "what should change")
    .action(async (id, flags) => (await reviewing()).decide("returnProposal", id, flags));

  withConnectionFlags(proposal.command("withdraw <id>"))
    .description("take back one of yours")
    .action(async (id, flags) => (await reviewing()).decide("withdrawProposal", id, flags));
}
