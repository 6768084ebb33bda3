import { type Command, Option } from "commander";
import type { Challenge, LeaderboardEntry } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { wholeNumber } from "../arguments.ts";
import { type ConnectionFlags, withConnectionFlags, withEvaluator } from "../official/connection.ts";
import { formatRecords, printRecords, type Row } from "../official/records.ts";
import { printSavedResult } from "../output.ts";
import { prepareOutputs, writeOutputs } from "../user-files.ts";

interface CreateFlags extends ConnectionFlags {
  quota?: number;
  opens?: string;
  closes?: string;
  withholdResults?: boolean;
}

interface BoardFlags extends ConnectionFlags {
  mode: "batch" | "interactive";
  seedSet?: string;
  csv?: string;
}

function printChallenges(challenges: Challenge[], json: boolean | undefined): void {
  const rows = challenges.map((challenge) => ({
    name: challenge.name,
    benchmark: challenge.task?.benchmark,
    origin: challenge.origin || "unknown",
    n_episodes: challenge.task?.nEpisodes,
    metric: challenge.metricName,
    target: challenge.task?.target,
    open: challenge.open,
    opens_at: challenge.opensAt || undefined,
    closes_at: challenge.closesAt || undefined,
    quota: challenge.quota || undefined,
    attempts_used: challenge.attemptsUsed,
    env_config: challenge.task?.envConfig,
  }));
  printRecords("challenges", rows, json);
}

async function create(name: string, path: string, flags: CreateFlags): Promise<void> {
  const { task } = await (await import("../official/task-file.ts")).readTaskFile(path);
  const { quota, opens: opensAt, closes: closesAt, withholdResults } = flags;
  const { challenge } = await withEvaluator(flags.evaluator, (client) =>
    client.createChallenge({ challenge: { name, task, quota, opensAt, closesAt, withholdResults } }),
  );
  printChallenges(challenge ? [challenge] : [], flags.json);
}

async function leaderboard(challenge: string, flags: BoardFlags): Promise<void> {
  await prepareOutputs([flags.csv, "leaderboard"]);
  const { Mode } = await import("../../wire/gen/ale/v1/evaluator_pb.ts");
  const mode = flags.mode === "batch" ? Mode.BATCH : Mode.INTERACTIVE;
  const board = await withEvaluator(flags.evaluator, (client) =>
    client.getLeaderboard({ challenge, mode, seedSet: flags.seedSet }),
  );
  const unsaved = await writeOutputs([flags.csv, () => board.csv]);
  const [{ formatTerms }, { termsOfLeaderboard }] = await Promise.all([
    import("../official/attempt-report.ts"),
    import("../../wire/terms.ts"),
  ]);
  const toRow = ({ rank, submitter, score, value, attempts, attemptId, policyDigest }: LeaderboardEntry): Row => ({
    ...{ rank: rank || undefined, submitter, score, metric: board.metricName, value, attempts },
    attempt_id: attemptId,
    policy_digest: policyDigest || undefined,
  });
  const [entries, baselines] = [board.entries.map(toRow), board.baselines.map(toRow)];
  const terms = termsOfLeaderboard(challenge, board);
  const rows = [...entries, ...baselines.map((row) => ({ ...row, rank: "baseline" }))];
  const others = board.boards
    .filter(({ seedSet, results }) => results > 0 && seedSet !== board.seedSet)
    .map(({ seedSet, retiredAt, results }) => ({ seed_set: seedSet, retired_at: retiredAt || undefined, results }));
  const pointer = ["Other seeds have results too. --seed-set shows them.", formatRecords("seed_sets", others)];
  const describe = (): string =>
    [formatTerms(terms), formatRecords("entries", rows), ...(others.length > 0 ? pointer : [])].join("\n\n");
  printSavedResult({ ...terms, entries, baselines, other_seed_sets: others }, flags.json, describe, unsaved);
}

export function register(program: Command): void {
  const challenge = program.command("challenge").description("set challenges and read their leaderboards");

  withConnectionFlags(challenge.command("create <name> <task>"))
    .description("register a task file as a challenge")
    .option("--quota <n>", "attempts for each submitter (default: no limit)", wholeNumber(1, 1_000_000))
    .option("--opens <time>", "such as 2027-03-01T12:00:00Z")
    .option("--closes <time>", "likewise")
    .option("--withhold-results", "show no result until it closes")
    .action(create);

  withConnectionFlags(challenge.command("list"))
    .description("list the challenges")
    .action(async ({ evaluator, json }: ConnectionFlags) =>
      printChallenges((await withEvaluator(evaluator, (client) => client.listChallenges({}))).challenges, json),
    );

  withConnectionFlags(challenge.command("leaderboard <name>"))
    .description("each submitter's best attempt")
    .addOption(new Option("--mode <mode>").choices(["batch", "interactive"]).default("batch"))
    .option("--seed-set <id>", "that of a retired seed set")
    .option("--csv <file>", "save it for a spreadsheet")
    .action(leaderboard);
}
