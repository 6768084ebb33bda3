import { expect, test } from "vitest";
import { envOf, score } from "../catalog/testing/lab.ts";

const open = { joint_above: ["slide", 0.1] };
const shaken = [{ randomize: { type: "uniform", joint: "hinge", low: -1, high: 1 } }];

function codeOf(act: () => unknown) {
  try {
    act();
  } catch (error) {
    return error.code;
  }
}

test("cumulative reward is that of a free fall under semi-implicit Euler", async () => {
  const env = await envOf({ max_steps: 10, dense_reward: [{ distance_neg: ["cube", "ghost", 2] }, { constant: 0.5 }] });
  let expected = 0;
  for (let step = 1; step <= 10; step++) {
    const substeps = 10 * step;
    const fallen = (9.81 * 0.002 ** 2 * substeps * (substeps + 1)) / 2;
    expected += 0.5 - 2 * Math.hypot(9, fallen);
    expect(env.step([0]).truncated).toBe(step === 10);
  }
  expect(env.summary().cumulative_reward).toBeCloseTo(expected, 10);
  expect(env.summary().metrics).toEqual({
    success_rate: 0,
    episode_length: 10,
    episode_reward: env.summary().cumulative_reward,
  });
});

test("the control period is a whole number of physics steps", async () => {
  expect((await envOf({ control_hz: 30 })).controlPeriod).toBeCloseTo(17 * 0.002, 12);
  expect((await envOf({ control_hz: 5000 })).controlPeriod).toBe(0.002);
});

test("failure wins a tie, and that step's reward is still paid", async () => {
  const env = await envOf({ success: open, failure: open, dense_reward: [open] });
  expect(score(env, { slide: [1] })).toMatchObject({
    reward: 1,
    terminated: true,
    info: { success: false, failure: true },
  });
  expect(env.summary()).toMatchObject({ success: false, failure: true });
});

test("success on the last step is no truncation", async () => {
  const env = await envOf({ success: open, max_steps: 1 });
  expect(score(env, { slide: [1] })).toMatchObject({ terminated: true, truncated: false });
});

test("without terminate_on_success, a success that lapses still counts", async () => {
  const env = await envOf({ success: open, terminate_on_success: false });
  expect(score(env, { slide: [1] })).toMatchObject({ terminated: false, info: { success: true } });
  expect(score(env).info.success).toBe(false);
  expect(env.summary().success).toBe(true);
});

test("a bad action is refused and steps nothing", async () => {
  const env = await envOf({});
  const before = env.summary();
  for (const action of [[], [0, 0], [Number.NaN], [Infinity], ["1"], [null], [[0]], 3, null, undefined, "0"]) {
    expect(codeOf(() => env.step(action as never))).toBe("bad-action");
  }
  expect(env.summary()).toEqual(before);
});

test("calls out of order, bad seeds and unknown options are refused", async () => {
  const env = await envOf({ max_steps: 1 });
  env.step([0]);
  expect(codeOf(() => env.step([0]))).toBe("episode-over");
  for (const seed of [-1, 0.5, Number.NaN, 2 ** 53, "7"])
    expect(codeOf(() => env.reset({ seed: seed as never }))).toBe("bad-seed");
  expect(codeOf(() => env.reset({ options: { rand_vec: [] } }))).toBe("bad-options");
  expect(codeOf(() => env.scoreState({ qpos: [0] }))).toBe("bad-state");
  env.close();
  expect(codeOf(() => env.reset())).toBe("closed");
});

test("observations are the caller's own", async () => {
  const env = await envOf({});
  const { observation } = env.step([1]);
  const copy = structuredClone(observation);
  env.step([1]);
  expect(observation).toEqual(copy);
});

test("every one of a seed's 128 bits changes the start, and no seed means the next", async () => {
  const env = await envOf({ init_state: shaken });
  const start = (seed?: bigint | number) => env.reset({ seed }).observation.qpos[23];
  const starts = Array.from({ length: 128 }, (_, bit) => start(1n << BigInt(bit)));
  expect(new Set(starts).size).toBe(128);
  expect([start(1), start()]).toEqual(starts.slice(0, 2));
});

test("a checkpoint puts back the physics, the clauses' history and the totals", async () => {
  const env = await envOf({
    init_state: shaken,
    success: { hold: { steps: 6, body_above_z: ["cube", 0] } },
    dense_reward: [{ joint_progress: "wag" }],
  });
  const play = (action: number) => [1, 2, 3].map(() => env.step([action]));
  play(1);
  const restore = env.checkpoint();
  const expected = [play(-1), env.summary()];
  restore();
  play(0.3);
  restore();
  expect([play(-1), env.summary()]).toEqual(expected);
  expect(env.summary().success).toBe(true);
});
