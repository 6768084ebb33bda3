import { expect, test } from "vitest";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { distance, planarDistance, vec3At } from "../../math/vector.ts";
import { hiddenSeed } from "../../scoring/seeds.ts";
import { largestGap, open, recorded } from "../robosuite/testing/recordings.ts";

useSharedPacks({ libero: "libero/libero.zip", robosuite: "libero/robosuite.zip" });

const REFERENCE = recorded("libero/settled_starts_mujoco_3.2.7");
const RAMEKIN = "libero/libero_spatial/pick_up_the_black_bowl_on_the_ramekin_and_place_it_on_the_plate";
/** In its start 2, the cream cheese is inside the orange juice, and topples it. */
const TOPPLING = "libero/libero_10/LIVING_ROOM_SCENE2_put_both_the_alphabet_soup_and_the_tomato_sauce_in_the_basket";
const NO_ACTION = new Float64Array(7);

function wait(env, steps: number) {
  for (let step = 1; step < steps; step++) env.step(NO_ACTION);
  return env.step(NO_ACTION).observation;
}

/** In metres, of the object that is farthest from its place. */
function gapOf(observation, places: Record<string, number[]>) {
  const gaps = Object.entries(places).map(([name, at]) => distance(observation[`${name}_pos`], vec3At(at, 0)));
  return Math.max(...gaps);
}

const gaps: number[] = [];

test.each(Object.keys(REFERENCE))("%s settles as on MuJoCo 3.2.7", async (name) => {
  const { body_poses, starts } = REFERENCE[name];
  const { env } = await open(name);
  for (const [row, { 10: early, 20: late }] of Object.entries<Record<number, never>>(starts)) {
    env.reset({ options: { init_index: Number(row), body_poses } });
    const gap = Math.max(gapOf(wait(env, 5), early), gapOf(wait(env, 10), late));
    gaps.push(gap);
    expect.soft(gap, `start ${row}`).toBeLessThan(0.01);
  }
});

test("the reference is of all 130 tasks", () => {
  const within = gaps.filter((gap) => gap < 0.001).length;
  console.log(
    `${within} of ${gaps.length} starts within 1 mm; the worst is ${(1000 * Math.max(...gaps)).toFixed(1)} mm off.`,
  );
  expect(gaps).toHaveLength(5 * 130);
});

test("the bowl stays on the ramekin from sampled starts, also once the engine's own contacts are back", async () => {
  const { env } = await open(RAMEKIN);
  for (let episode = 0; episode < 10; episode++) {
    env.reset({ seed: hiddenSeed("key", 0, episode) });
    const seen = wait(env, 35);
    const [bowl, ramekin] = ["akita_black_bowl_1", "glazed_rim_porcelain_ramekin_1"].map((name) => seen[`${name}_pos`]);
    const [x, y] = seen.akita_black_bowl_1_quat;
    expect(planarDistance(bowl, ramekin)).toBeLessThan(0.015);
    expect(bowl[2] - ramekin[2]).toBeGreaterThan(0.01);
    expect(2 * Math.asin(Math.hypot(x, y)), "the tilt").toBeLessThan(0.3);
  }
});

test("a start settles the same whether the reset waits or the policy does, and from a checkpoint", async () => {
  const options = { init_index: 2, body_poses: REFERENCE[TOPPLING].body_poses };
  const [{ env: eager }, { env: patient }] = [
    await open(TOPPLING, { envConfig: { settle_steps: 0 } }),
    await open(TOPPLING, { envConfig: { settle_steps: 10 } }),
  ];
  const expected = patient.reset({ options }).observation;
  expect(gapOf(expected, REFERENCE[TOPPLING].starts[2][10])).toBeLessThan(0.01);
  eager.reset({ options });
  const goBack = eager.checkpoint();
  wait(eager, 25);
  goBack();
  wait(eager, 10);
  expect(largestGap(eager.physics.data.qpos, patient.physics.data.qpos)).toBeLessThan(1e-9);
});
