import type { Command } from "commander";
import type { DemonstrationChoices } from "../../records/datasets/demonstrations.ts";
import { printResult } from "../output.ts";
import { prepareOutputs, readInput, writeOutputs } from "../user-files.ts";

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
        const { decodeRecording } = await import("../../records/recording.ts");
        const recording = decodeRecording(await readInput(source), source);
        await prepareOutputs([file, "export"]);
        const { toDemonstrations } = await import("../../records/datasets/demonstrations.ts");
        const { encodeNpz } = await import("../../records/datasets/npz.ts");
        const arrays = await toDemonstrations(recording, flags);
        const unsaved = await writeOutputs([file, () => encodeNpz(arrays)]);
        if (unsaved) throw unsaved;
        const [n_episodes, n_steps] = [arrays.episode_lengths.shape[0], arrays.rewards.shape[0]];
        const text = `${file}: ${n_steps} steps, from ${n_episodes} of ${recording.result.episodes.length} recorded episodes.`;
        printResult({ file, n_episodes, n_steps }, flags.json, () => text);
      },
    );
}
