import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { SimulatedEnv } from "../../env/env.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { sum } from "../../math/portable.ts";
import { createRng } from "../../math/rng.ts";
import { vec3At } from "../../math/vector.ts";
import { drawVector } from "./layout.ts";
import { MT50 } from "./names.ts";
import { Scene } from "./scene.ts";
import { TASKS } from "./tasks/index.ts";
import {
  agreementOf,
  KNOCKED_RING,
  OBSERVATION_BOUND,
  REWARD_BOUND,
  SETTLED_DIFFERENTLY,
} from "./testing/agreement.ts";
import { envOf, largestGap, recordingOf } from "./testing/recordings.ts";

useSharedPacks({ metaworld: "metaworld/assets" });

const agreements: ReturnType<typeof agreementOf>[] = [];
const replays: { keepsOutcome: boolean; keepsStep: boolean }[] = [];

describe.each(MT50)("%s", (task) => {
  let env: SimulatedEnv;
  let recording: ReturnType<typeof recordingOf>;
  beforeAll(async () => {
    [env, recording] = [await envOf(task), recordingOf(task)];
  });
  afterAll(() => env.close());

  test("scores the recorded states as the original does", () => {
    const gaps = agreementOf(task, env);
    agreements.push(gaps);
    expect(gaps.wrongSuccesses).toBe(0);
    expect(gaps.observed).toBeLessThan(OBSERVATION_BOUND);
    expect(gaps.captured).toBeLessThan(SETTLED_DIFFERENTLY[task] ?? OBSERVATION_BOUND);
    expect(gaps.reward).toBeLessThan(REWARD_BOUND);
    // No task is listed without need.
    expect(gaps.captured > OBSERVATION_BOUND).toBe(task in SETTLED_DIFFERENTLY);
  });

  test("gives the return of the original's evaluation, which ends at the first success", () => {
    for (const { rand_vec, steps, first_success } of recording.episodes) {
      env.reset({ options: { rand_vec } });
      for (const { action, qpos, qvel, mocap_pos } of steps)
        env.scoreState({ qpos, qvel, mocap_pos, ctrl: [action[3], -action[3]] }, action);
      const counted = steps.slice(0, (first_success ?? steps.length) + 1);
      const gap = env.summary().metrics.reward_until_success - sum(counted.map(({ reward }) => reward));
      expect(Math.abs(gap)).toBeLessThan(REWARD_BOUND * counted.length);
    }
  });

  test("puts the fixtures where the original does, and moves the hand's target as it does", () => {
    const scene = new Scene(env.physics);
    for (const { rand_vec, model_mutations, steps, first_success } of recording.episodes) {
      env.reset({ options: { rand_vec } });
      for (const { name, value } of model_mutations.filter(({ field }) => field === "body_pos"))
        expect(largestGap(vec3At(env.physics.model.body_pos, scene.id("bodies", name)), value)).toBeLessThan(1e-7);
      const successes = steps.map(({ action }) => env.step(action).info.success);
      expect(largestGap(env.physics.data.mocap_pos, steps.at(-1).mocap_pos)).toBeLessThan(1e-7);
      replays.push({
        keepsOutcome: env.summary().success === (first_success !== null),
        keepsStep: Math.abs(successes.indexOf(true) - (first_success ?? -1)) <= 2,
      });
    }
  });

  test("confines the hand's target to the original's box", () => {
    for (const [sign, corner] of [
      [-1, recording.mocap_low],
      [1, recording.mocap_high],
    ]) {
      env.reset({ seed: 0 });
      env.physics.data.mocap_pos.set(corner);
      env.step([sign, sign, sign, 0]);
      expect([...env.physics.data.mocap_pos]).toEqual(corner);
    }
  });

  test("draws from the original's box, with goals that its limits would never clip", () => {
    const { object, goal } = TASKS[task].layout;
    const [{ rand_low, rand_high }] = recording.episodes;
    expect(largestGap([...object[0], ...(goal?.[0] ?? [])], rand_low)).toBeLessThan(1e-12);
    expect(largestGap([...object[1], ...(goal?.[1] ?? [])], rand_high)).toBeLessThan(1e-12);
    // Two draws from opposite corners of the box.
    const rng = createRng(0);
    const draws = Array.from({ length: 200 }, () => drawVector(TASKS[task].layout, rng));
    const size = (vector: number[]) => vector.slice(-3).reduce((total, part) => total + part);
    draws.sort((a, b) => size(a) - size(b));
    for (const rand_vec of [draws[0], draws.at(-1)]) {
      const seen = env.reset({ options: { rand_vec } }).observation.state.slice(36);
      const clipped = seen.map((at, axis) =>
        Math.min(Math.max(at, recording.goal_low[axis]), recording.goal_high[axis]),
      );
      expect(largestGap(seen, clipped)).toBeLessThan(1e-7);
    }
  });
});

test("a ring that the peg knocks aside in disassemble's reset lies where the original has it on this engine", async () => {
  const env = await envOf("disassemble");
  const { state } = env.reset({ options: { rand_vec: KNOCKED_RING.rand_vec } }).observation;
  env.close();
  expect(largestGap(state.slice(4, 11), KNOCKED_RING.pose["4.1.0"])).toBeLessThan(OBSERVATION_BOUND);
});

test("replaying the actions from our own reset keeps the outcome of at least 147 of the 150 episodes", () => {
  const count = (key: "keepsOutcome" | "keepsStep") => replays.filter((replay) => replay[key]).length;
  const largest = (key: string) => Math.max(...agreements.map((gaps) => gaps[key])).toExponential(1);
  const steps = agreements.reduce((total, gaps) => total + gaps.steps, 0);
  console.log(
    `${steps} steps: observed ${largest("observed")}, captured ${largest("captured")}, reward ${largest("reward")}.`,
    `Replays: ${count("keepsOutcome")} keep the outcome, ${count("keepsStep")} the first success within 2 steps.`,
  );
  expect(replays).toHaveLength(150);
  expect(count("keepsOutcome")).toBeGreaterThanOrEqual(147);
});
