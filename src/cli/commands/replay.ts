import type { Command } from "commander";
import { printable } from "../../core/format-diagnostic.ts";
import type { Recording } from "../../records/recording.ts";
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

async function replay(recording: Recording, adapter?: string): Promise<ReplayReport> {
  if (adapter === undefined) return (await import("../../records/replay.ts")).replayRecording(recording);
  const { openAdapter } = await import("../../evaluator/adapters/adapter-practice.ts");
  const { replayOnAdapter } = await import("../../evaluator/adapters/adapter-replay.ts");
  const stopped = new AbortController();
  try {
    return await replayOnAdapter(await openAdapter(adapter, stopped.signal), recording);
  } finally {
    stopped.abort();
  }
}

export function register(program: Command): void {
  program
    .command("replay")
    .description("re-simulate a recording, and name the first step that differs")
    .argument("<file>", 'from "run --record"')
    .option("--adapter <adapter>", "the FILE:CLASS or gymnasium:ID that it was recorded on")
    .option("--json", "print the report as JSON")
    .action(async (file: string, { adapter, json }: { adapter?: string; json?: boolean }) => {
      const { decodeRecording } = await import("../../records/recording.ts");
      const recording = decodeRecording(await readInput(file), file);
      const report = await replay(recording, adapter);
      printResult(report, json, describe);
      if (!report.matches) process.exitCode = 1;
    });
}
