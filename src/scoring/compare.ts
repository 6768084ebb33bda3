import { counted } from "../core/counted.ts";
import { BenchwrightError } from "../core/error.ts";
import { own } from "../core/values.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { mean } from "../math/portable.ts";
import { succeeded } from "./aggregate.ts";
import { bootstrapInterval, mcNemar, pairedRateInterval } from "./compare-paired.ts";
import type { EpisodeOutcome } from "./episode.ts";
import { episodeConfig } from "./episode-config.ts";
import type { Interval } from "./intervals.ts";
import { type Judged, lacksSuccess } from "./no-success.ts";

type Episode = Pick<EpisodeOutcome, "success" | "cumulative_reward" | "state_hash" | "fault"> & {
  benchmark?: string;
  seed: number;
};

/** What comparing needs of a run's result. */
interface ComparableResult extends Judged {
  benchmark: string;
  engine: string;
  digest: string;
  revision: number;
  renderer?: { revision: number };
  env_config: EnvConfig;
  episodes: readonly Episode[];
}

/** Each `difference` is B less A. */
export interface PairedFigures {
  benchmark: string;
  n_pairs: number;
  /** Where the benchmark, or a member of it, defines no success. `success` then holds no rates. */
  success_rule?: "none";
  success: { a: number; b: number; difference: number; ci: Interval; only_a: number; only_b: number; p_value: number };
  /** `null` where an episode faulted, since its return was cut short. The interval needs two pairs of each member. */
  reward: { a: number; b: number; difference: number; ci: Interval | null } | null;
}

export interface Comparison extends PairedFigures {
  format: 1;
  /** The members of a suite. */
  benchmarks?: PairedFigures[];
  /** What a reader must know before trusting the figures. */
  warnings: string[];
}

type Pair = [a: Episode, b: Episode];

function refuse(cause: string): never {
  throw new BenchwrightError("unlike-results", `These runs cannot be compared: ${cause}.`);
}

function requireAlike(a: ComparableResult, b: ComparableResult): void {
  if (a.benchmark !== b.benchmark) refuse(`one is of ${a.benchmark} and the other of ${b.benchmark}`);
  if (a.engine !== b.engine) refuse(`one ran on ${a.engine} and the other on ${b.engine}`);
  if (a.renderer?.revision !== b.renderer?.revision) {
    const [first, second] = [a, b].map(({ renderer }) => (renderer ? `renderer ${renderer.revision}` : "no camera"));
    refuse(`one was observed through ${first} and the other through ${second}`);
  }
  if (a.digest !== b.digest)
    refuse(
      `${a.benchmark} or its assets changed between them (digests ${a.digest.slice(0, 12)} and ${b.digest.slice(0, 12)})`,
    );
  if (a.revision !== b.revision)
    refuse(`a fix changed the rules of ${a.benchmark} between them (revisions ${a.revision} and ${b.revision})`);
  const configs = [a, b].map(({ benchmark, env_config }) => episodeConfig(benchmark, env_config));
  for (const key of Object.keys({ ...configs[0], ...configs[1] })) {
    const [inA, inB] = [a, b].map(({ env_config }) => {
      const value = own(env_config, key);
      return JSON.stringify(Array.isArray(value) ? value.toSorted() : value) ?? "absent";
    });
    if (inA !== inB) refuse(`their env_config differs: ${key} is ${inA} in one and ${inB} in the other`);
  }
}

/** For each benchmark, the episodes that began from the same seed. */
function pairByStart(a: ComparableResult, b: ComparableResult): Map<string, Pair[]> {
  const startOf = (episode: Episode): string => `${episode.seed} ${episode.benchmark}`;
  const unpaired = new Map(b.episodes.map((episode) => [startOf(episode), episode]));
  const groups = new Map(a.episodes.map((episode): [string, Pair[]] => [episode.benchmark ?? a.benchmark, []]));
  for (const episode of a.episodes) {
    const partner = unpaired.get(startOf(episode));
    unpaired.delete(startOf(episode));
    if (partner) groups.get(episode.benchmark ?? a.benchmark)?.push([episode, partner]);
  }
  for (const [name, pairs] of groups)
    if (pairs.length === 0) refuse(`they share no start of ${name}. Run both with the same seed`);
  return groups;
}

function figuresOf(benchmark: string, strata: readonly Pair[][], sides: readonly Judged[]): PairedFigures {
  const pairs = strata.flat();
  const onlyA = pairs.filter(([a, b]) => succeeded(a) && !succeeded(b)).length;
  const onlyB = pairs.filter(([a, b]) => succeeded(b) && !succeeded(a)).length;
  const rates = [0, 1].map((side) => mean(pairs.map((pair) => Number(succeeded(pair[side])))));
  const returns = [0, 1].map((side) => mean(pairs.map((pair) => pair[side].cumulative_reward)));
  const gains = strata.map((stratum) => stratum.map(([a, b]) => b.cumulative_reward - a.cumulative_reward));
  return {
    benchmark,
    n_pairs: pairs.length,
    ...(sides.some(lacksSuccess) && { success_rule: "none" }),
    success: {
      a: rates[0],
      b: rates[1],
      difference: (onlyB - onlyA) / pairs.length,
      ci: pairedRateInterval(onlyA, onlyB, pairs.length),
      only_a: onlyA,
      only_b: onlyB,
      p_value: mcNemar(onlyA, onlyB),
    },
    reward: pairs.some(([a, b]) => a.fault || b.fault)
      ? null
      : { a: returns[0], b: returns[1], difference: returns[1] - returns[0], ci: bootstrapInterval(gains) },
  };
}

function warningsOf(a: ComparableResult, b: ComparableResult, pairs: readonly Pair[]): string[] {
  const [leftA, leftB] = [a, b].map((result) => result.episodes.length - pairs.length);
  const [faultsA, faultsB] = [0, 1].map((side) => pairs.filter((pair) => pair[side].fault).length);
  const distinct = new Set(pairs.map(([one, other]) => `${one.benchmark} ${one.state_hash} ${other.state_hash}`)).size;
  return [
    leftA + leftB > 0 &&
      `${counted(leftA, "episode")} of A and ${leftB} of B have no partner with the same seed, and are left out.`,
    faultsA + faultsB > 0 &&
      `${counted(faultsA, "episode")} of A and ${faultsB} of B faulted. They count as failures, and returns are not compared.`,
    distinct < pairs.length &&
      `Only ${distinct} of the ${pairs.length} pairs differ from each other. Repeats are one sample, so the intervals and the p-value claim too much.`,
  ].filter((warning) => warning !== false);
}

/** Throws `unlike-results` unless both are runs of one benchmark, revision, engine and env_config that share starts. */
export function compareResults(a: ComparableResult, b: ComparableResult): Comparison {
  requireAlike(a, b);
  const groups = pairByStart(a, b);
  const strata = [...groups.values()];
  const isSuite = a.episodes[0].benchmark !== undefined;
  const members = [a, b].flatMap(({ benchmarks = [] }) => benchmarks);
  const memberFigures = ([name, pairs]: [string, Pair[]]): PairedFigures =>
    figuresOf(
      name,
      [pairs],
      members.filter(({ benchmark }) => benchmark === name),
    );
  return {
    format: 1,
    ...figuresOf(a.benchmark, strata, [a, b]),
    ...(isSuite && { benchmarks: [...groups].map(memberFigures) }),
    warnings: warningsOf(a, b, strata.flat()),
  };
}
