// A small cut of `npm run bench -- playground`.
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { decodeText, layeredSource, memorySource, textFiles } from "../../files/file-source.ts";
import { SHARED, useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { createPolicy } from "../../policy/create-policy.ts";
import { Episode } from "../../runs/episode.ts";
import { SPEC_FILES } from "./tasks.ts";
import {
  deviations,
  FILES,
  meanOf,
  playSeeds,
  referenceOf,
  TRAINED,
  type Trained,
  trainedPolicy,
} from "./testing/protocol.ts";
import { sharedPlayground } from "./testing/shared-pack.ts";

useSharedPacks({ playground: sharedPlayground(SHARED) });

const WALKERS = ["go1", "g1", "h1-unitree"] as const;
const near = (values: number[], digits: number) => values.map((value) => expect.closeTo(value, digits));

/** `fixed` replaces the keys of the spec that draw what the trace fixes. */
async function expectTrace(robot: Trained, fixed: object, steps: { observation: number[]; action: number[] }[]) {
  const path = TRAINED[robot].benchmark.replace(/^playground\/(.*)/, "$1.yaml");
  const spec = { ...parse(decodeText(SPEC_FILES.get(path) ?? (await FILES.read(path)))), ...fixed };
  const files = layeredSource(memorySource(textFiles({ "spec.json": JSON.stringify(spec) })), FILES);
  const benchmark = await openBenchmark("spec.json", files);
  const env = await benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv();
  onTestFinished(() => env.close());
  const flat = (observation: object) => Object.values(observation).flatMap((values) => [...values]);

  expect(steps).toHaveLength(5);
  let { observation } = env.reset({ seed: 0 });
  for (const step of steps) {
    expect(flat(observation)).toEqual(near(step.observation, 5));
    // The trace has eight digits of each float32.
    ({ observation } = env.step(step.action.map(Math.fround)));
  }

  const policy = await createPolicy(await trainedPolicy(robot), { env });
  const episode = new Episode(env, policy, { episode: 0, seed: 0, hidden: false });
  for (const { action } of steps)
    expect([...(await episode.step()).observation.previous_action]).toEqual(near(action, 4));
  await policy.close?.();
}

test.each(WALKERS)("%s sees and does what the trace has", async (robot) => {
  const { trace, wasm } = referenceOf(robot);
  await expectTrace(robot, { variables: { command: { choice: [trace.command] } } }, wasm.trace.steps);
});

test("LEAP sees and does what the trace has", async () => {
  const { trace, wasm } = referenceOf("leap");
  const fixed = { variables: { goal: { choice: [trace.goal] } }, init_state: [{ keyframe: "home" }] };
  await expectTrace("leap", fixed, wasm.trace["0.01"].steps);
});

test.each(WALKERS)(
  "%s tracks within the native range, survives the least kick and the greatest as seldom as natively",
  async (robot) => {
    const { linearError, yawError, survival } = referenceOf(robot).figures;
    const outcomes = await playSeeds(robot, 2);
    for (const [metric, { min, max }] of Object.entries({ linear_error: linearError, yaw_error: yawError })) {
      expect(meanOf(outcomes, metric)).toBeGreaterThan(min);
      expect(meanOf(outcomes, metric)).toBeLessThan(max);
    }
    const share = async ({ kick }, count) =>
      meanOf(await playSeeds(robot, count, { kick, steps: 300 }), "survival_rate");
    expect(await share(survival[0], 1)).toBe(1);
    const [greatest, of] = [survival.at(-1), 50];
    expect(deviations({ count: of * (await share(greatest, of)), of }, greatest)).toBeLessThan(3);
  },
);

test("LEAP's policy reaches goals, and zero actions reach none", async () => {
  expect(meanOf(await playSeeds("leap", 2), "goals")).toBeGreaterThan(0);
  expect(meanOf(await playSeeds("leap", 1, {}, true), "goals")).toBe(0);
});
