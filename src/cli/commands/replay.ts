import type { Command } from "commander";
import { printable } from "../../core/format-diagnostic.ts";
import type { ReplayReport } from "../../records/replay.ts";
import { printResult } from "../output.ts";
import { readInput } from "../user-files.ts";

function describe({ benchmark, engine, recorded_engine, revision, recorded_revision, episodes }: ReplayReport): string {
  const differences = episodes.flatMap(({ benchmark: member, episode, seed, first_difference: found }) =>
    found
      ? `${member ? `${member}, episode` : "Episode"} ${episode} (seed ${seed}) first differs at step ${found.step}: ${found.what} was ${found.recorded} and is now ${found.replayed}.`
      : [],
  );
  return [
    ...(engine === recorded_engine ? [] : [`Recorded on ${recorded_engine}; replayed on ${engine}.`]),
    ...(revision === recorded_revision
      ? []
      : [`Recorded under revision ${recorded_revision} of its rules; replayed under ${revision}.`]),
    ...differences,
    `${benchmark}: ${episodes.length - differences.length} of ${episodes.length} episodes match the recording bit for bit.`,
  ]
    .map(printable)
    .join("\n");
}

export function register(program: Command): void {
  program
    .command("replay")
    .description("re-simulate a recording, and name the first step that differs")
    .argument("<file>", 'from "run --record"')
    .option("--json", "print the report as JSON")
    .action(async (file: string, { json }: { json?: boolean }) => {
      const { decodeRecording } = await import("../../records/recording.ts");
      const recording = decodeRecording(await readInput(file), file);
      const { replayRecording } = await import("../../records/replay.ts");
      const report = await replayRecording(recording);
      printResult(report, json, describe);
      if (!report.matches) process.exitCode = 1;
    });
}
