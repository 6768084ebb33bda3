/** Of this process, with its collector's and compiler's threads. */
export function cpuSeconds(work: () => void): number {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

export async function wallSeconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((total, value) => total + Math.log(value), 0) / values.length);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The same work, timed on our side and on the other, one straight after the other. */
export interface Pair {
  count: number;
  ours: number;
  theirs: number;
}

/** How many times as fast our side is. The median leaves out the pairs that another program disturbed. */
export function speedUp(pairs: readonly Pair[]): number {
  return median(pairs.map(({ ours, theirs }) => theirs / ours));
}

export function describeRates(pairs: readonly Pair[]): string {
  const rate = (side: "ours" | "theirs"): string =>
    Math.round(median(pairs.map((pair) => pair.count / pair[side]))).toLocaleString("en");
  return `${rate("ours")} against ${rate("theirs")}`;
}

/** Prints a ratio beside its target, and fails the run where it is outside. */
export function report(what: string, ratio: number, target: { least: number } | { most: number }): void {
  const isMet = "least" in target ? ratio >= target.least : ratio <= target.most;
  const bound = "least" in target ? `at least ${target.least}` : `at most ${target.most}`;
  console.log(`${what}: ${ratio.toFixed(2)} (${bound})${isMet ? "" : "  MISSED"}`);
  if (!isMet) process.exitCode = 1;
}
