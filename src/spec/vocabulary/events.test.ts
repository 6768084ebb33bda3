import { expect, test } from "vitest";
import { envOf, marksOf } from "../../catalog/testing/lab.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { frameShower, StateLog } from "../../runs/trace.ts";

/** Without gravity: a cart of 2 kg on a rail along x, and a free puck of 4 kg that is turned about z. */
const RAIL = `<mujoco><option gravity="0 0 0" timestep="0.002"/><worldbody>
  <body name="cart"><joint name="rail" type="slide" axis="1 0 0"/><geom size=".1" mass="2"/></body>
  <body name="puck" pos="0 0 5" euler="0 0 90"><freejoint/><geom size=".5" mass="4"/><body name="rider"/></body>
  <body name="wall" pos="0 50 0"><geom size=".1"/></body>
</worldbody><actuator><motor joint="rail"/></actuator></mujoco>`;
const files = { "rail.xml": RAIL };

const railEnv = (events: object[], more = {}) => envOf({ scene: "rail.xml", events, ...more }, { files });

/** The velocities after each step. */
function play(env: SimulatedEnv, steps: number, force = 0) {
  return Array.from({ length: steps }, () => [...env.step([force]).observation.qvel]);
}

function changesIn(values: number[]) {
  return [...values.keys()].filter((step) => values[step] !== (values[step - 1] ?? 0));
}

test("a push gives force × time / mass, to the physics step", async () => {
  const env = await railEnv([
    { at: 0.5, push: { body: "cart", force: [10, 0, 0], seconds: 0.106 } },
    { at: 0.52, push: { body: "cart", force: [-4, 0, 0], seconds: 0.01 } },
    { at: 0, push: { body: "puck", torque: [2, 0, 0], seconds: 0.1 } },
  ]);
  const speeds = play(env, 40);
  expect(speeds[24][0]).toBe(0);
  expect(speeds[25][0]).toBeCloseTo((10 * 0.02) / 2, 12);
  expect(speeds[39][0]).toBeCloseTo((10 * 0.106 - 4 * 0.01) / 2, 12);
  // The world's x is the puck's −y, and a ball's inertia is 2/5 m r².
  expect(speeds[39][5]).toBeCloseTo((-2 * 0.1) / (0.4 * 4 * 0.25), 9);
});

test("a kick adds a horizontal speed in any direction, after the policy has seen the state before it", async () => {
  const env = await railEnv([{ at: 3, kick: { body: "puck", speed: 4 } }], { control_hz: 5 });
  const quadrants = new Set<string>();
  for (let seed = 0; seed < 16; seed++) {
    env.reset({ seed });
    const speeds = play(env, 17);
    expect(changesIn(speeds.map(([, x]) => x))).toEqual([15]);
    const [, x, y, z] = speeds[15];
    expect([Math.hypot(x, y), z]).toEqual([expect.closeTo(4, 12), 0]);
    expect(env.physics.data.qpos[1]).toBeCloseTo(x * 0.4, 12);
    quadrants.add(String([x > 0, y > 0]));
  }
  expect(quadrants.size).toBe(4);
});

test("drawn times and strengths follow the seed, whatever the policy does", async () => {
  const env = await railEnv([{ every: [0.1, 0.3], kick: { body: "puck", speed: [0.5, 1] } }]);
  const puck = (seed: number, force: number) => {
    env.reset({ seed });
    return play(env, 100, force).map(([, x]) => x);
  };
  const times = changesIn(puck(1, 0));
  const gaps = times.map((step, place) => step - (times[place - 1] ?? 0));
  expect([Math.min(...gaps) >= 5, Math.max(...gaps) <= 16, new Set(gaps).size > 3]).toEqual([true, true, true]);
  expect(puck(1, 1)).toEqual(puck(1, 0));
  expect(changesIn(puck(2, 0))).not.toEqual(times);
});

test("when acts once each time that it comes to hold, and variables serve in events", async () => {
  const env = await railEnv(
    [
      { at: "$start", set: { joint: "rail", velocity: "$speed" } },
      { when: { joint_above: ["rail", 0.09] }, set: { joint: "rail", value: 0 } },
      { when: { joint_above: ["rail", -1] }, kick: { body: "puck", velocity: [0, 0, 1] } },
    ],
    { variables: { speed: { choice: [1] }, start: { choice: [0.02] } } },
  );
  const places = Array.from({ length: 9 }, () => Math.round(100 * env.step([0]).observation.qpos[0]));
  expect(places).toEqual([0, 2, 4, 6, 8, 10, 2, 4, 6]);
  expect(env.physics.data.qvel[3]).toBe(1);
});

test("a parameter that an event sets acts from then on, and a checkpoint or a reset undoes it", async () => {
  const env = await railEnv([{ at: 0.04, set: { mass: "cart", value: 8 } }]);
  const gains = (speeds: number[][], from: number) =>
    speeds.map(([speed], at) => speed - (speeds[at - 1]?.[0] ?? from));
  const [[first]] = play(env, 1, 100);
  const early = env.checkpoint();
  expect(gains(play(env, 2, 100), first)).toEqual([1, 0.25].map((gain) => expect.closeTo(gain, 12)));
  const late = env.checkpoint();
  play(env, 1, 100);
  const { state_hash } = env.summary();
  for (const [restore, steps] of [
    [early, 3],
    [late, 1],
  ] as const) {
    restore();
    play(env, steps, 100);
    expect(env.summary().state_hash).toBe(state_hash);
  }
  env.reset({ seed: 0 });
  expect(play(env, 1, 100)[0][0]).toBe(first);
});

test("a snapshot in the middle of a push goes on to the same hash, and stored states show what acted", async () => {
  const env = await railEnv([{ every: [0.05, 0.2], push: { body: "puck", newtons: "$n", seconds: [0.03, 0.1] } }], {
    variables: { n: { uniform: [1, 9], every: 0.3 } },
    instruction: "Bear $n N.",
  });
  const log = new StateLog(env);
  const showing = () => [env.instruction, env.clauses.flatMap((clause) => clause.shapes())];
  const moments = Array.from({ length: 40 }, () => {
    log.add(env.step([1]).reward);
    return { restore: env.checkpoint(), shown: showing() };
  });
  const { state_hash } = env.summary();
  for (const [place, { restore }] of moments.entries()) {
    restore();
    play(env, 39 - place, 1);
    expect(env.summary().state_hash).toBe(state_hash);
  }
  const showFrame = frameShower(env, log.finish());
  for (const step of [...Array(14).keys(), 33]) {
    showFrame(step + 1);
    expect(showing().slice(0, step < 14 ? 2 : 1)).toEqual(moments[step].shown.slice(0, step < 14 ? 2 : 1));
  }
  expect(moments.slice(0, 14).some(({ shown }) => shown[1].length > 0)).toBe(true);
});

test("stored states show what events had done to the model by then, in whatever order they are shown", async () => {
  const events = [
    { every: 0.06, randomize: { type: "uniform", size: "cart", low: 0.1, high: 0.2, relative: true } },
    { every: 0.1, set: { body: "wall", pos: ["$x", 50, 0] } },
  ];
  const env = await railEnv(events, { variables: { x: { uniform: [1, 9], every: 0.04 } } });
  const seen = () => [...env.physics.model.geom_size, ...env.physics.data.xpos];
  const log = new StateLog(env);
  const live = [seen()];
  for (let step = 0; step < 12; step++) {
    log.add(env.step([1], log.judge).reward);
    live.push(seen());
  }
  expect(live[12][0]).toBeGreaterThan(0.13);
  env.reset({ seed: 0 });
  const showFrame = frameShower(env, log.finish());
  for (const step of [12, 0, 4, 5, 6, 3, 11]) {
    showFrame(step);
    expect(seen()).toEqual(live[step]);
  }
});

test("an imagined future keeps what was drawn, draws the rest otherwise, and leaves no trace", async () => {
  const env = await railEnv([{ every: 0.04, kick: { body: "puck", speed: 1 } }], {
    variables: { v: { uniform: [0, 1], every: 0.04 } },
    dense_reward: [{ constant: "$v" }],
  });
  const future = () =>
    [0, 1, 2].map(() => env.step([0])).map(({ reward, observation }) => [reward, observation.qvel[1]]);
  const back = env.checkpoint();
  const real = future();
  back();
  env.imagineFuture();
  const imagined = future();
  expect(imagined.slice(0, 2)).toEqual(real.slice(0, 2));
  for (const part of [0, 1]) expect(imagined[2][part]).not.toBe(real[2][part]);
  back();
  expect(future()).toEqual(real);
});

test.each([
  ["{kick: {body: puck, speed: 1}}", "missing-key"],
  ["{at: 1, when: contact_any, kick: {body: puck, speed: 1}}", "conflicting-keys"],
  ["{every: [2, 1], kick: {body: puck, speed: 1}}", "bad-range"],
  ["{at: 1, kick: {body: rider, speed: 1}}", "wrong-kind"],
  ["{at: 1, kick: {body: puck}}", "missing-key"],
  ["{at: 1, push: {body: wall, newtons: 1, seconds: 1}}", "wrong-kind"],
  ["{at: 1, push: {body: puck, force: [1, 0, 0], newtons: 1, seconds: 1}}", "conflicting-keys"],
  ["{at: 1, set: {mass: puck, value: 0}}", "out-of-range"],
  ["{at: 1, set: {body: puck, value: 1}}", "conflicting-keys"],
  ["{at: 1, set: {size: puck, value: 2}}", "wrong-kind"],
])("%s is refused", async (event, code) => {
  expect((await marksOf(`scene: rail.xml\nevents: [${event}]`, files)).map(([found]) => found)).toEqual([code]);
});
