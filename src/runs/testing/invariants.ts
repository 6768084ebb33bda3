import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { type Choices, resolveConfig } from "../../catalog/env-config.ts";
import type { Benchmark, Scenario } from "../../env/benchmark.ts";
import type { Observation, SimulatedEnv } from "../../env/env.ts";
import { createPolicy } from "../../policy/create-policy.ts";
import { Episode } from "../episode.ts";

export interface InvariantOptions extends Choices {
  /** How many seeds the reference policy gets. */
  referenceEpisodes?: number;
  /** How many seeds `zero` and `random` each get. */
  idleEpisodes?: number;
  /** For a suite whose original has tasks that `zero` or `random` can solve or fail. */
  idleMayEnd?: boolean;
  /** Metres that geoms may overlap at the start. A suite that keeps its original's starts may need more. */
  deepestOverlap?: number;
}

const START_SEEDS = 25;
/** Enough to reach contact. */
const HASHED_STEPS = 80;

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

interface PlayOptions {
  steps?: number;
  /** For a benchmark whose episodes run on after success. */
  untilSuccess?: boolean;
  /** Sees every observation. */
  watch?(observation: Observation): void;
}

/** Runs a built-in policy on each seed, by default to the end. */
export async function play(
  scenario: Scenario,
  env: SimulatedEnv,
  kind: "zero" | "random" | "reference",
  seedList: number[],
  { steps = Infinity, untilSuccess = false, watch }: PlayOptions = {},
) {
  const policy = await createPolicy({ kind }, { env, scenario });
  const outcomes = [];
  for (const seed of seedList) {
    const episode = new Episode(env, policy, { episode: seed, seed, hidden: false });
    while (!episode.done && episode.steps < steps) {
      const result = await episode.step();
      if (result) watch?.(result.observation);
      if (untilSuccess && result?.info.success) break;
    }
    outcomes.push(episode.result().outcome);
  }
  await policy.close?.();
  return outcomes;
}

function misfits(env: SimulatedEnv, observation: Observation) {
  const wrong = env.observationSpaces.filter(({ name, low, high }) => {
    const values = observation[name];
    return (
      values?.length !== low.length || !values.every((x, at) => Number.isFinite(x) && x >= low[at] && x <= high[at])
    );
  });
  const strays = Object.keys(observation).filter((key) => !env.observationSpaces.some(({ name }) => name === key));
  return [...wrong.map(({ name }) => name), ...strays];
}

/** What must hold for any benchmark. A benchmark without a reference policy is driven by `random` in its place. */
export function describeInvariants(title: string, open: () => Promise<Benchmark>, options: InvariantOptions = {}) {
  const { referenceEpisodes = 10, idleEpisodes = 2, deepestOverlap = 1e-6, idleMayEnd = false, ...choices } = options;

  describe(title, () => {
    let scenario: Scenario;
    let env: SimulatedEnv;
    const busiest = () => (scenario.referencePolicy ? "reference" : "random");

    beforeAll(async () => {
      const benchmark = await open();
      [scenario] = benchmark.select(resolveConfig(benchmark, choices)).scenarios;
      env = await scenario.createEnv();
    });
    afterAll(() => env?.close());

    test("a seed gives one episode, after others, in a new env and with visuals", async () => {
      const [first, other, again] = await play(scenario, env, busiest(), [3, 4, 3], { steps: HASHED_STEPS });
      const seen = await scenario.createEnv({ visuals: true });
      const [withVisuals] = await play(scenario, seen, busiest(), [3], { steps: HASHED_STEPS });
      seen.close();
      expect([again, withVisuals]).toEqual([first, first]);
      expect(other.state_hash).not.toBe(first.state_hash);
    });

    test("starts vary, and are neither solved, failed nor overlapping", () => {
      const starts = seeds(START_SEEDS).map((seed) => {
        const { observation, info } = env.reset({ seed });
        const { contacts } = env.physics;
        const overlap = Math.max(0, ...seeds(contacts.count).map((contact) => -contacts.distance(contact)));
        expect({ seed, ...info }).toMatchObject({ seed, success: false, failure: false });
        expect(overlap, `the overlap with seed ${seed}`).toBeLessThanOrEqual(deepestOverlap);
        return Object.values(observation).join();
      });
      // A benchmark may draw from a list of starts, so a few can repeat.
      expect(new Set(starts).size).toBeGreaterThan(START_SEEDS / 2);
    });

    test("observations fit their spaces, and are the caller's to keep", async () => {
      const all = [env.reset({ seed: 0 }).observation];
      await play(scenario, env, busiest(), [0], { steps: HASHED_STEPS, watch: (observation) => all.push(observation) });
      expect(all.flatMap((observation) => misfits(env, observation))).toEqual([]);
      expect(new Set(all.map((observation) => Object.values(observation).join())).size).toBeGreaterThan(all.length / 2);
    });

    test("zero and random neither succeed nor fail; a reference succeeds on 90% and out-earns every failure", async () => {
      const idle = [
        ...(await play(scenario, env, "zero", seeds(idleEpisodes))),
        ...(await play(scenario, env, "random", seeds(idleEpisodes))),
      ];
      expect(idle.filter(({ success, failure, fault }) => fault || (!idleMayEnd && (success || failure)))).toEqual([]);
      if (!scenario.referencePolicy) return;

      const all = [...idle, ...(await play(scenario, env, "reference", seeds(referenceEpisodes)))];
      const rewards = (success: boolean) =>
        all.filter((one) => one.success === success).map((one) => one.cumulative_reward);
      expect(all.slice(idle.length).filter(({ success }) => success).length).toBeGreaterThanOrEqual(
        0.9 * referenceEpisodes,
      );
      expect(Math.min(...rewards(true))).toBeGreaterThan(Math.max(...rewards(false)));
    });
  });
}
