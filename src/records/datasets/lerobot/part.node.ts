import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FlatArray } from "../../../core/array.ts";
import { encodeVideo, type Ffmpeg } from "../ffmpeg.node.ts";
import type { Feature } from "./features.ts";
import { type ParquetColumn, ParquetFile, type Row } from "./parquet.node.ts";
import { FIGURES, pictureStatistics, type Statistics, vectorStatistics } from "./statistics.ts";

export const FILES_IN_CHUNK = 1000;
export const CRF = 18;
/** A trainer seeks single frames, so every second one is a key frame, as in LeRobot's own videos. */
export const KEY_FRAME_GAP = 2;

/** With more, the float32 times by which some releases of LeRobot seek would miss their frames. */
const MOST_SECONDS = 300;
const MOST_EPISODES = 50;

/** A value of each feature. */
export type Frame = Record<string, FlatArray | number[]>;

export function statisticsOf(features: Record<string, Feature>): [key: string, Statistics][] {
  return Object.entries(features).map(([key, { dtype, shape }]) => [
    key,
    dtype === "video" ? pictureStatistics() : vectorStatistics(shape[0]),
  ]);
}

function episodeColumns(row: Row, features: Record<string, Feature>): ParquetColumn[] {
  const statistics = Object.entries(features).flatMap(([key, { dtype }]): ParquetColumn[] => [
    ...FIGURES.map(
      (name) => ({ name: `stats/${key}/${name}`, dtype: "float64", depth: dtype === "video" ? 3 : 1 }) as const,
    ),
    { name: `stats/${key}/count`, dtype: "int64", depth: 1 },
  ]);
  const others = Object.keys(row).filter((name) => !name.startsWith("stats/"));
  const columnOf = (name: string): ParquetColumn =>
    name === "tasks"
      ? { name, dtype: "string", depth: 1 }
      : { name, dtype: name.endsWith("_timestamp") ? "float64" : "int64", depth: 0 };
  return [...others.map(columnOf), ...statistics];
}

/** Some whole episodes: one file of frames, one of each camera, and one that describes the episodes. */
export class Part {
  private readonly place: { chunk_index: number; file_index: number };
  private readonly columns: ParquetColumn[] = [];
  private readonly data: ParquetFile;
  private readonly videos = new Map<string, Ffmpeg>();
  private readonly episodes: Row[] = [];
  private rows: Row[] = [];
  private statistics: [string, Statistics][];
  private frames = 0;

  constructor(
    private readonly root: string,
    index: number,
    private readonly features: Record<string, Feature>,
    private readonly rate: number,
  ) {
    this.place = { chunk_index: Math.floor(index / FILES_IN_CHUNK), file_index: index % FILES_IN_CHUNK };
    this.statistics = statisticsOf(features);
    for (const [name, { dtype, shape }] of Object.entries(features))
      if (dtype !== "video") this.columns.push({ name, dtype, depth: shape[0] === 1 ? 0 : 1 });
    this.data = new ParquetFile(this.pathOf("data", "parquet"), this.columns);
    for (const [key, { dtype, shape }] of Object.entries(features)) {
      if (dtype !== "video") continue;
      const path = this.pathOf(`videos/${key}`, "mp4");
      mkdirSync(dirname(path), { recursive: true });
      const options = ["-crf", `${CRF}`, "-g", `${KEY_FRAME_GAP}`, "-bf", "0"];
      this.videos.set(key, encodeVideo(path, { height: shape[0], width: shape[1], rate }, options));
    }
  }

  get isFull(): boolean {
    return this.episodes.length >= MOST_EPISODES || this.frames >= MOST_SECONDS * this.rate;
  }

  async add(frame: Frame): Promise<void> {
    const cells = this.columns.map(({ name, dtype, depth }) => {
      const [first] = frame[name];
      return [name, depth > 0 ? Array.from(frame[name]) : dtype === "bool" ? first === 1 : first];
    });
    this.rows.push(Object.fromEntries(cells));
    for (const [key, statistics] of this.statistics) statistics.add(frame[key]);
    for (const [key, video] of this.videos) await video.write(frame[key] as Uint8Array);
  }

  async endEpisode(facts: Row): Promise<void> {
    const row = { ...facts };
    const start = this.frames;
    this.frames += this.rows.length;
    const put = (prefix: string, values: object): void => {
      for (const [name, value] of Object.entries(values)) row[`${prefix}/${name}`] = value;
    };
    put("data", this.place);
    put("meta/episodes", this.place);
    for (const key of this.videos.keys())
      put(`videos/${key}`, { ...this.place, from_timestamp: start / this.rate, to_timestamp: this.frames / this.rate });
    for (const [key, statistics] of this.statistics) put(`stats/${key}`, statistics.summary());
    this.episodes.push(row);
    await this.data.write(this.rows);
    this.rows = [];
    this.statistics = statisticsOf(this.features);
  }

  async finish(): Promise<void> {
    await this.data.finish();
    for (const video of this.videos.values()) await video.finish();
    const file = new ParquetFile(
      this.pathOf("meta/episodes", "parquet"),
      episodeColumns(this.episodes[0], this.features),
    );
    await file.write(this.episodes);
    await file.finish();
  }

  async abort(): Promise<void> {
    for (const video of this.videos.values()) await video.abort();
  }

  private pathOf(folder: string, ending: string): string {
    const [chunk, file] = Object.values(this.place).map((index) => `${index}`.padStart(3, "0"));
    return join(this.root, folder, `chunk-${chunk}`, `file-${file}.${ending}`);
  }
}
