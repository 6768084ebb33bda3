import { type Command, InvalidArgumentError, Option } from "commander";
import { printable } from "../../core/format-diagnostic.ts";
import type { ExportOptions, FormatName } from "../../records/datasets/formats.node.ts";
import type { EpisodeChoices } from "../../records/datasets/selection.ts";
import { LONGEST_SIDE } from "../../render/picture.ts";
import { jsonObject, repeated } from "../arguments.ts";
import { printResult } from "../output.ts";
import type { OutputKind } from "../output-kinds.ts";
import { openInput, prepareFolder, prepareOutputs, writeStreamed } from "../user-files.ts";

interface ExportFlags extends EpisodeChoices, Pick<ExportOptions, "size"> {
  format?: FormatName;
  camera?: string[];
  json?: boolean;
}

/** The one without a kind is a folder. */
const OUTPUTS: Record<FormatName, { ending: RegExp; kind?: OutputKind }> = {
  npz: { ending: /\.npz$/i, kind: "export" },
  lerobot: { ending: /(^|[/\\])[^./\\]+$|[/\\]$/ },
  robomimic: { ending: /\.(hdf5|h5)$/i, kind: "exported dataset" },
  mp4: { ending: /\.mp4$/i, kind: "exported video" },
};
const FORMAT_NAMES = Object.keys(OUTPUTS) as FormatName[];

function size(text: string): ExportOptions["size"] {
  const [, width, height = width] = /^(\d+)(?:[x×](\d+))?$/i.exec(text) ?? [];
  const sides = { width: Number(width), height: Number(height) };
  if (Object.values(sides).every((side) => side >= 1 && side <= LONGEST_SIDE)) return sides;
  throw new InvalidArgumentError(`Expected WIDTHxHEIGHT, such as 640x480, with sides of up to ${LONGEST_SIDE}.`);
}

function formatOf(file: string, chosen: FormatName | undefined, command: Command): FormatName {
  const implied = FORMAT_NAMES.find((name) => OUTPUTS[name].ending.test(file));
  if (chosen && implied && chosen !== implied && OUTPUTS[implied].kind)
    command.error(`error: ${file} is a name for the format ${implied}, not for ${chosen}.`);
  return (
    chosen ??
    implied ??
    command.error(
      `error: ${file} must end in .npz, .hdf5 or .mp4, or have no ending for a LeRobot folder. Or give --format.`,
    )
  );
}

function showProgress(done: number, total: number): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${done < total ? `${done}/${total} episodes` : ""}`);
}

async function exportFile(source: string, file: string, flags: ExportFlags, command: Command): Promise<void> {
  const format = formatOf(file, flags.format, command);
  if (flags.size && !flags.camera && format !== "mp4")
    command.error("error: --size is that of the pictures that --camera adds. The observation's keep their own.");
  const { openRecording } = await import("../../records/recording-file.node.ts");
  const recording = await openInput(source, openRecording);
  try {
    const { kind } = OUTPUTS[format];
    await (kind ? prepareOutputs([file, kind]) : prepareFolder(file));
    const { exportRecording } = await import("../../records/datasets/formats.node.ts");
    const options = { ...flags, format, cameras: flags.camera, onProgress: showProgress };
    const exported = await writeStreamed(file, (place) => exportRecording(recording, { ...options, ...place })).finally(
      () => showProgress(0, 0),
    );
    const { n_episodes, n_steps, warnings } = exported;
    for (const warning of warnings) console.error(`warning: ${printable(warning)}`);
    const text = `${file}: ${n_steps} steps, from ${n_episodes} of ${recording.result.episodes.length} recorded episodes.`;
    printResult({ file, format, ...exported }, flags.json, () => text);
  } finally {
    recording.close();
  }
}

export function register(program: Command): void {
  program
    .command("export")
    .description("save a recording's episodes as a dataset or a video")
    .argument("<recording>", 'from "run --record", or from the studio')
    .argument("<out>", "such as demos.npz, demos.hdf5, failures.mp4, or a folder for LeRobot")
    .addOption(new Option("--format <format>", "what to write (default: by the ending of out)").choices(FORMAT_NAMES))
    .addOption(new Option("--successful", "only the episodes that succeeded").conflicts("failed"))
    .option("--failed", "only the episodes that did not succeed")
    .option("--camera <name>", 'draw from a camera, or "overview"; may be repeated', repeated(String))
    .option("--size <WxH>", "of those pictures (default: 640x480 in a video, 256x256 in a dataset)", size)
    .option("--benchmark <name>", "the member to export, where a suite was recorded")
    .option("--env-config <json>", `keys to change that alter no episode, such as '{"obs_mode": "image"}'`, jsonObject)
    .option("--json", "print what was written as JSON")
    .action(exportFile);
}
