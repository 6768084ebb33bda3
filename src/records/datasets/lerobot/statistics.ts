// What LeRobot normalises by, gathered in memory that does not grow.
import { createRng } from "../../../math/rng.ts";

const QUANTILES = { q01: 0.01, q10: 0.1, q50: 0.5, q90: 0.9, q99: 0.99 };
/** Beyond so many rows, quantiles come from a uniform sample of this size. */
const SAMPLE_ROWS = 10_000;
const LEVELS = 256;
const CHANNELS = 3;

export const FIGURES = [
  "min",
  "max",
  "mean",
  "std",
  ...(Object.keys(QUANTILES) as (keyof typeof QUANTILES)[]),
] as const;

type Figures = Record<(typeof FIGURES)[number], number>;
/** Each figure has an entry for each element of a row, or [[value]] for each channel of a picture. */
export type Summary = Record<keyof Figures, unknown[]> & { count: [number] };

export interface Statistics {
  add(row: ArrayLike<number>): void;
  summary(): Summary;
}

function summarise(columns: readonly Figures[], count: number, wrap: (value: number) => unknown): Summary {
  const figures = FIGURES.map((name) => [name, columns.map((column) => wrap(column[name]))]);
  return { ...Object.fromEntries(figures), count: [count] };
}

/** Interpolates between ranks, as NumPy does. */
function quantilesOf(count: number, atRank: (rank: number) => number): Record<keyof typeof QUANTILES, number> {
  const quantiles = Object.entries(QUANTILES).map(([name, share]) => {
    const rank = share * (count - 1);
    const [below, above] = [atRank(Math.floor(rank)), atRank(Math.ceil(rank))];
    return [name, below + (above - below) * (rank % 1)];
  });
  return Object.fromEntries(quantiles);
}

export function vectorStatistics(width: number): Statistics {
  const columns = Array.from({ length: width }, () => ({
    min: Infinity,
    max: -Infinity,
    mean: 0,
    squares: 0,
    sample: [] as number[],
  }));
  const rng = createRng(0);
  let count = 0;
  return {
    add(row) {
      count++;
      const slot = count <= SAMPLE_ROWS ? count - 1 : rng.integer(count);
      for (let at = 0; at < width; at++) {
        const [column, value] = [columns[at], row[at]];
        column.min = Math.min(column.min, value);
        column.max = Math.max(column.max, value);
        // Welford's update, which gives a constant exactly its value and no deviation.
        const change = value - column.mean;
        column.mean += change / count;
        column.squares += change * (value - column.mean);
        if (slot < SAMPLE_ROWS) column.sample[slot] = value;
      }
    },
    summary() {
      const figures = columns.map(({ min, max, mean, squares, sample }) => {
        const sorted = Float64Array.from(sample).sort();
        return {
          min,
          max,
          mean,
          std: Math.sqrt(squares / count),
          ...quantilesOf(sorted.length, (rank) => sorted[rank]),
        };
      });
      return summarise(figures, count, (value) => value);
    },
  };
}

function figuresOfLevels(counts: Float64Array): Figures {
  const total = counts.reduce((all, count) => all + count, 0);
  const average = (of: (value: number) => number): number =>
    counts.reduce((all, count, level) => all + count * of(level / (LEVELS - 1)), 0) / total;
  function atRank(rank: number): number {
    let level = 0;
    for (let seen = counts[0]; seen <= rank; seen += counts[level]) level++;
    return level / (LEVELS - 1);
  }
  const mean = average((value) => value);
  const std = Math.sqrt(average((value) => (value - mean) * (value - mean)));
  return { min: atRank(0), max: atRank(total - 1), mean, std, ...quantilesOf(total, atRank) };
}

/** Of RGB bytes, as shares of 255. */
export function pictureStatistics(): Statistics {
  const counts = new Float64Array(CHANNELS * LEVELS);
  let frames = 0;
  return {
    add(pixels) {
      frames++;
      for (let at = 0; at < pixels.length; at++) counts[(at % CHANNELS) * LEVELS + pixels[at]]++;
    },
    summary() {
      const channels = Array.from({ length: CHANNELS }, (_, at) => counts.subarray(at * LEVELS, (at + 1) * LEVELS));
      return summarise(channels.map(figuresOfLevels), frames, (value) => [[value]]);
    },
  };
}
