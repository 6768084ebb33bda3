// LeRobot's dataset, version 3.0. Frame t has the observation in which action t was taken, and `next.*` what came of it.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ExportJob } from "../export-job.ts";
import { frameRateOf, pixelFormatOf } from "../ffmpeg.node.ts";
import type { Playback } from "../playback.ts";
import { chooseMember, type Selection } from "../selection.ts";
import { type Feature, type Features, featuresOf } from "./features.ts";
import { ParquetFile } from "./parquet.node.ts";
import { CRF, FILES_IN_CHUNK, type Frame, KEY_FRAME_GAP, Part, statisticsOf } from "./part.node.ts";
import type { Statistics } from "./statistics.ts";

const FILE_PATTERN = "chunk-{chunk_index:03d}/file-{file_index:03d}";

/** LeRobot reads the sentences as the index of a pandas table. */
const TASKS_AS_INDEX = {
  index_columns: ["task"],
  column_indexes: [],
  columns: [
    { name: "task_index", field_name: "task_index", pandas_type: "int64", numpy_type: "int64", metadata: null },
    { name: "task", field_name: "task", pandas_type: "unicode", numpy_type: "object", metadata: null },
  ],
};

function withVideoInfo(feature: Feature, rate: number): object {
  if (feature.dtype !== "video") return feature;
  const [height, width, channels] = feature.shape;
  const facts = {
    height,
    width,
    channels,
    codec: "h264",
    pix_fmt: pixelFormatOf(width, height),
    fps: rate,
    g: KEY_FRAME_GAP,
    crf: CRF,
  };
  const info = Object.fromEntries(Object.entries(facts).map(([key, value]) => [`video.${key}`, value]));
  return { ...feature, info: { ...info, is_depth_map: false, has_audio: false } };
}

class DatasetWriter {
  private readonly tasks = new Map<string, number>();
  private readonly statistics: [string, Statistics][];
  private part: Part | undefined;
  private parts = 0;
  private episodes = 0;
  private frames = 0;

  constructor(
    private readonly root: string,
    private readonly features: Record<string, Feature>,
    private readonly rate: number,
  ) {
    this.statistics = statisticsOf(features);
  }

  /** Whether another benchmark's episodes can join. The names of elements may differ. */
  takes(features: Record<string, Feature>, rate: number): boolean {
    const shapes = (all: Record<string, Feature>): string =>
      JSON.stringify(Object.entries(all).map(([key, { shape }]) => [key, shape]));
    return rate === this.rate && shapes(features) === shapes(this.features);
  }

  async addEpisode({ env, recorded, moments }: Playback, { observe }: Features): Promise<void> {
    if (this.part?.isFull) await this.part.finish();
    if (!this.part || this.part.isFull) this.part = new Part(this.root, this.parts++, this.features, this.rate);
    const first = this.frames;
    const tasks = new Set<string>();
    let seen: Frame = {};
    for await (const { observation, arrival, isLast } of moments) {
      if (arrival) {
        const frame: Frame = {
          ...seen,
          action: Float32Array.from(arrival.action),
          "next.reward": Float32Array.of(arrival.reward),
          "next.done": [Number(isLast)],
          "next.success": [Number(arrival.info.success)],
          timestamp: Float32Array.of((this.frames - first) / this.rate),
          frame_index: [this.frames - first],
          episode_index: [this.episodes],
          index: [this.frames++],
        };
        for (const [key, statistics] of this.statistics) statistics.add(frame[key]);
        await this.part.add(frame);
      }
      if (isLast) continue;
      const task = this.tasks.get(env.instruction) ?? this.tasks.size;
      this.tasks.set(env.instruction, task);
      tasks.add(env.instruction);
      seen = { ...observe(observation), task_index: [task] };
    }
    await this.part.endEpisode({
      episode_index: this.episodes++,
      tasks: [...tasks],
      length: recorded.steps,
      dataset_from_index: first,
      dataset_to_index: this.frames,
    });
  }

  async finish({ provenance, episodes }: Selection): Promise<void> {
    await this.part?.finish();
    const tasks = new ParquetFile(
      join(this.root, "meta/tasks.parquet"),
      [
        { name: "task_index", dtype: "int64", depth: 0 },
        { name: "task", dtype: "string", depth: 0 },
      ],
      [{ key: "pandas", value: JSON.stringify(TASKS_AS_INDEX) }],
    );
    await tasks.write([...this.tasks].map(([task, task_index]) => ({ task, task_index })));
    await tasks.finish();
    const features = Object.entries(this.features);
    await this.save("stats", Object.fromEntries(this.statistics.map(([key, each]) => [key, each.summary()])));
    await this.save("info", {
      codebase_version: "v3.0",
      robot_type: provenance.env_config.robot ?? null,
      total_episodes: this.episodes,
      total_frames: this.frames,
      total_tasks: this.tasks.size,
      chunks_size: FILES_IN_CHUNK,
      // LeRobot's defaults, for its tools that rewrite a dataset.
      data_files_size_in_mb: 100,
      video_files_size_in_mb: 200,
      fps: this.rate,
      splits: { train: `0:${this.episodes}` },
      data_path: `data/${FILE_PATTERN}.parquet`,
      video_path: features.some(([, { dtype }]) => dtype === "video") ? `videos/{video_key}/${FILE_PATTERN}.mp4` : null,
      features: Object.fromEntries(features.map(([key, feature]) => [key, withVideoInfo(feature, this.rate)])),
    });
    const origins = episodes.map(({ benchmark, seed, success }) => ({ benchmark, seed, success }));
    await this.save("benchwright", { format: 1, ...provenance, episodes: origins });
  }

  async abort(): Promise<void> {
    await this.part?.abort();
  }

  private save(name: string, content: object): Promise<void> {
    return writeFile(join(this.root, `meta/${name}.json`), `${JSON.stringify(content, null, 2)}\n`);
  }
}

export async function writeLerobot({ selection, playbacks, shots, draft, warn }: ExportJob): Promise<void> {
  let writer: DatasetWriter | undefined;
  try {
    for await (const playback of playbacks) {
      const features = featuresOf(playback.env, shots);
      const rate = frameRateOf(playback.env.controlPeriod);
      if (!writer) for (const warning of features.warnings) warn(warning);
      writer ??= new DatasetWriter(draft, features.all, rate);
      if (!writer.takes(features.all, rate)) {
        const names = selection.members.map(({ scenario }) => scenario.name);
        throw chooseMember(
          names,
          ` ${playback.benchmark} differs from the first in its observation, its action or its rate.`,
        );
      }
      await writer.addEpisode(playback, features);
    }
    await writer?.finish(selection);
  } finally {
    await writer?.abort();
  }
}
