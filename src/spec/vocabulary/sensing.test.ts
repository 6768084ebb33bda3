import { expect, test } from "vitest";
import { envOf, marksOf } from "../../catalog/testing/lab.ts";
import { mean } from "../../math/portable.ts";

const deviation = (values: number[]) => Math.sqrt(mean(values.map((value) => value * value)));

test("noise has its level, is added before the scale, and follows the seed alone", async () => {
  const zeros = { type: "constant", values: [0, 0] };
  const env = await envOf({
    observation: [
      { ...zeros, name: "normal", noise: [0.1, 0], scale: 2 },
      { ...zeros, name: "uniform", noise: 0.3, noise_type: "uniform" },
      { type: "orientation", body: "ghost", noise: 0.1 },
    ],
  });
  const play = (seed: number, action: number) => {
    env.reset({ seed });
    return Array.from({ length: 300 }, () => env.step([action]).observation);
  };
  const seen = play(1, 0);
  expect(deviation(seen.map(({ normal }) => normal[0]))).toBeCloseTo(0.2, 1.3);
  expect(deviation(seen.map(({ normal }) => normal[1]))).toBe(0);
  const even = seen.flatMap(({ uniform }) => [...uniform]);
  expect(deviation(even)).toBeCloseTo(0.3 / Math.sqrt(3), 1.6);
  expect(Math.max(...even.map(Math.abs))).toBeLessThan(0.3);
  expect(Math.hypot(...seen[0].orientation)).toBeCloseTo(1, 12);
  expect(play(1, 1)).toEqual(seen);
  expect(play(2, 0)[0]).not.toEqual(seen[0]);
});

test("history and delay give earlier readings with the noise that they had, and a snapshot holds them", async () => {
  const term = { type: "previous_action" };
  const env = await envOf({
    observation: [
      { ...term, name: "late", delay: 1, history: 3 },
      { ...term, name: "reversed", history: 2, newest_first: true },
      { ...term, name: "noisy", history: 2, noise: 1 },
    ],
  });
  expect(env.observationSpaces.map(({ shape }) => shape)).toEqual([[3], [2], [2]]);
  const seen = [1, 2].map((action) => env.step([action]).observation);
  const back = env.checkpoint();
  seen.push(...[3, 4, 5].map((action) => env.step([action]).observation));
  expect(seen.map(({ late }) => late.join(""))).toEqual(["000", "001", "012", "123", "234"]);
  expect([...seen[4].reversed]).toEqual([5, 4]);
  expect(seen[4].noisy[0]).toBe(seen[3].noisy[1]);
  back();
  expect(env.step([3]).observation).toEqual(seen[2]);
});

test("earlier pictures are those of their steps, and reading them changes nothing", async () => {
  const camera = { type: "camera", camera: "side", width: 24, height: 24 };
  const env = await envOf({
    cameras: { side: { pos: [0, -1, 0.9], look_at: [0, 0, 0.9] } },
    observation: [
      { ...camera, name: "now" },
      { ...camera, name: "past", history: 2, delay: 1 },
      { ...camera, name: "grainy", noise: 5 },
    ],
  });
  expect(env.observationSpaces[1].shape).toEqual([2, 24, 24, 3]);
  const play = (reads: (step: number) => boolean) => {
    env.reset({ seed: 0 });
    const seen = Array.from({ length: 8 }, (_, step) => {
      const { observation } = env.step([1]);
      return reads(step) ? { ...observation } : {};
    });
    return { seen, hash: env.summary().state_hash };
  };
  const [all, last] = [play(() => true), play((step) => step === 7)];
  expect(all.seen[5].now).not.toEqual(all.seen[6].now);
  expect([...all.seen[7].past]).toEqual([...all.seen[5].now, ...all.seen[6].now]);
  expect([last.hash, last.seen[7]]).toEqual([all.hash, all.seen[7]]);
  const { now, grainy } = all.seen[7];
  const grain = [...now].flatMap((level, at) => (level > 20 && level < 235 ? grainy[at] - level : []));
  expect(deviation(grain)).toBeCloseTo(5, 0);
});

test.each([
  ["{type: gravity, body: cube, noise: [1, 2]}", "bad-length"],
  ["{type: gravity, body: cube, history: $n}", "bad-variable"],
  ["{type: camera, camera: c, kind: segmentation, noise: 1}", "bad-value"],
])("%s is refused", async (term, code) => {
  const head = "scene: lab.xml\nvariables: {n: {choice: [2]}}\ncameras: {c: {pos: [1, 1, 1], look_at: [0, 0, 0]}}";
  expect((await marksOf(`${head}\nobservation: [${term}]`)).map(([found]) => found)).toEqual([code]);
});
