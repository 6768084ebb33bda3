import type { Command } from "commander";
import type { DemonstrationChoices } from "../../rollout/demonstrations.ts";
import { printResult } from "../output.ts";
import { prepareOutput, readInput, writeOutput } from "../user-files.ts";

export function register(program: Command): void {
  program
    .command("export")
    .description("save a recording's episodes as demonstrations, in NumPy's NPZ format")
    .argument("<recording>", 'from "run --record"')
    .argument("<file>", "such as demos.npz")
    .option("--successful", "leave out the episodes that did not succeed")
    .option("--benchmark <name>", "the member to export, where a suite was recorded")
    .option("--json", "print what was written as JSON")
    .action(
      async (source: string, file: string, flags: DemonstrationChoices & { json?: boolean }, command: Command) => {
        if (!/\.npz$/i.test(file)) command.error(`error: the file to write must end in .npz, which ${file} does not.`);
        const { decodeRecording } = await import("../../rollout/recording.ts");
        const recording = decodeRecording(await readInput(source), source);
        await prepareOutput(file);
        const [{ openBundle }, { toDemonstrations }, { encodeNpz }] = await Promise.all([
          import("../../catalog/open.ts"),
          import("../../rollout/demonstrations.ts"),
          import("../../rollout/npz.ts"),
        ]);
        const arrays = await toDemonstrations(await openBundle(recording.bundle), recording, flags);
        await writeOutput(file, encodeNpz(arrays));
        const written = { file, n_episodes: arrays.episode_lengths.shape[0], n_steps: arrays.rewards.shape[0] };
        const total = recording.result.episodes.length;
        printResult(
          written,
          flags.json,
          ({ n_episodes, n_steps }) => `${file}: ${n_steps} steps, from ${n_episodes} of ${total} recorded episodes.`,
        );
      },
    );
}
