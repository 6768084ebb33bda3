import type { ExportJob } from "./export-job.ts";
import { type Playback, playBack } from "./playback.ts";
import { type Capacity, type EpisodeChoices, type RecordedActions, selectEpisodes } from "./selection.ts";
import { OVERVIEW_NAME, type Shots } from "./terms.ts";

interface Format extends Capacity {
  /** Where the user does not say. */
  shots: Shots;
  /** Whether it needs what is only seen, even without a camera. */
  needsVisuals?: boolean;
  load(): Promise<(job: ExportJob) => Promise<void>>;
}

const NO_SHOTS: Shots = { cameras: [], width: 256, height: 256 };

const FORMATS = {
  npz: { shots: NO_SHOTS, load: async () => (await import("./npz.node.ts")).writeNpz },
  lerobot: {
    shots: NO_SHOTS,
    holdsSuite: true,
    load: async () => (await import("./lerobot/dataset.node.ts")).writeLerobot,
  },
  robomimic: {
    shots: NO_SHOTS,
    needsVisuals: true,
    load: async () => (await import("./robomimic.node.ts")).writeRobomimic,
  },
  mp4: {
    shots: { cameras: [OVERVIEW_NAME], width: 640, height: 480 },
    holdsSuite: true,
    holdsFaults: true,
    load: async () => (await import("./mp4.node.ts")).writeMp4,
  },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;

export interface ExportOptions extends EpisodeChoices, Pick<ExportJob, "draft" | "scratch"> {
  format: FormatName;
  cameras?: readonly string[];
  size?: Pick<Shots, "width" | "height">;
  onProgress?(done: number, total: number): void;
}

export interface Exported {
  n_episodes: number;
  n_steps: number;
  warnings: string[];
}

export async function exportRecording(recording: RecordedActions, options: ExportOptions): Promise<Exported> {
  const format: Format = FORMATS[options.format];
  const selection = await selectEpisodes(recording, options, format);
  const shots = { ...format.shots, ...options.size, cameras: options.cameras ?? format.shots.cameras };
  const visuals = format.needsVisuals || shots.cameras.length > 0;
  const exported: Exported = { n_episodes: 0, n_steps: 0, warnings: [] };

  async function* playbacks(): AsyncGenerator<Playback> {
    for await (const playback of playBack(selection, { visuals })) {
      options.onProgress?.(exported.n_episodes, selection.episodes.length);
      yield playback;
      exported.n_episodes++;
      exported.n_steps += playback.recorded.steps;
    }
  }

  const { draft, scratch } = options;
  const write = await format.load();
  await write({
    selection,
    playbacks: playbacks(),
    shots,
    draft,
    scratch,
    warn: (text) => exported.warnings.push(text),
  });
  return exported;
}
