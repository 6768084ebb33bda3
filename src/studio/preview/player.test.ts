import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { EpisodeRunner } from "../../runs/episode-runner.ts";
import { linkToEditor } from "./editor-link.ts";
import { filmFrames } from "./film.ts";
import { Player } from "./player.ts";
import { nextSeed, playReplay, seekTo, usePlayer } from "./player-store.ts";
import { usePreview } from "./preview-store.ts";

vi.hoisted(() => {
  vi.stubGlobal("matchMedia", () => ({ matches: true }));
  vi.stubGlobal("Worker", class {});
  vi.stubGlobal("requestAnimationFrame", (then) => setTimeout(then));
});
// The real host and engine, on this thread.
vi.mock("./worker-link.ts", async (original) => {
  const { PreviewHost } = await import("./preview-host.ts");
  class WorkerLink {
    host = new PreviewHost();
    ended = new AbortController().signal;
    call = async (action) => action(this.host);
    end() {}
  }
  return { ...(await original()), WorkerLink };
});

/** A force of F newtons takes the puck to F × n(2n + 1) / 10⁴ metres in n steps. */
const SCENE = `<mujoco><option gravity="0 0 0" timestep="0.01"/><worldbody>
  <body name="puck"><joint name="rail" type="slide" axis="1 0 0"/><geom size=".05" mass="1"/></body></worldbody>
  <actuator><motor name="push" joint="rail" ctrlrange="-1 1"/></actuator></mujoco>`;

const pushing = (force: number) => ({
  kind: "script",
  entry: "p.js",
  files: textFiles({ "p.js": `export const act = () => [${force}]` }),
});

async function edit({ goal = 5, steps = 50, file = "rail.yaml" } = {}) {
  const spec = `name: rail\nscene: scene.xml\nmax_steps: ${steps}\nsuccess: {joint_above: [rail, $goal]}
env_config_schema: {goal: {type: float, range: [0, 9], default: ${goal}, desc: How far}}`;
  const benchmark = await openBenchmark(file, memorySource(textFiles({ [file]: spec, "scene.xml": SCENE })));
  const { bundle, digest, manifest } = benchmark;
  usePreview.setState({ benchmark: { file, bundle, digest, manifest } });
  return benchmark;
}

const showing = () => usePlayer.getState().showing;
const margin = () => showing().rows[showing().current.step].values[0];

async function expectOn(digest: string, step: number) {
  await expect
    .poll(() => [showing()?.subject.digest, showing()?.current.step], { interval: 5, timeout: 20_000 })
    .toEqual([digest, step]);
}

/** Episode 7 of a policy that pushes at half force, which is not the chosen one. */
async function failedEpisode(benchmark, choices = {}) {
  const envConfig = resolveConfig(benchmark, { envConfig: choices });
  const runner = new EpisodeRunner(benchmark, envConfig, pushing(0.5));
  const { outcome, trace } = await runner.run({ scenario: 0, episode: 7, seed: 7, hidden: false, keep: "states" });
  await runner.close();
  const { bundle, digest } = benchmark;
  return {
    title: "Episode 7",
    subject: { bundle, digest, envConfig, scenario: 0 },
    episode: { seed: 7, trace, outcome },
  };
}

let benchmark: Awaited<ReturnType<typeof edit>>;
let ends: (() => void)[];
beforeEach(async () => {
  usePlayer.setState(usePlayer.getInitialState(), true);
  usePreview.setState({ ...usePreview.getInitialState(), policy: pushing(1) }, true);
  const player = new Player(async () => {});
  ends = [linkToEditor(), () => player.stop()];
  benchmark = await edit();
  await expectOn(benchmark.digest, 0);
});
afterEach(() => {
  for (const end of ends) end();
});

async function study(replay, step: number) {
  playReplay(replay);
  await expect.poll(() => showing().replay, { interval: 5 }).toBe(replay);
  seekTo(step);
  await expectOn(benchmark.digest, step);
}

test("the paused step outlasts a value that ends the episode sooner, until the user moves", async () => {
  seekTo(30);
  await expectOn(benchmark.digest, 30);
  await expectOn((await edit({ steps: 4 })).digest, 4);
  await expectOn((await edit({ steps: 40 })).digest, 30);
  const short = await edit({ steps: 4 });
  await expectOn(short.digest, 4);
  seekTo(2);
  await expectOn(short.digest, 2);
  await expectOn((await edit({ steps: 40 })).digest, 2);
});

test("what a hand did outlasts such a value too", async () => {
  usePlayer.setState({ driving: true, sticks: [-1], speed: 10 });
  await expectOn(benchmark.digest, 50);
  usePlayer.setState({ sticks: undefined });
  await expectOn((await edit({ steps: 4 })).digest, 4);
  await expectOn((await edit({ steps: 60 })).digest, 50);
  expect(margin()).toBeCloseTo(-0.505 - 5);
});

test("an edit of the policy keeps the paused step", async () => {
  seekTo(20);
  await expectOn(benchmark.digest, 20);
  usePreview.setState({ policy: pushing(-1) });
  await expect.poll(margin).toBeCloseTo(-0.082 - 5);
});

test("an edit judges the studied episode's own actions anew, at the same step", async () => {
  await study(await failedEpisode(benchmark), 20);
  const eased = await edit({ goal: 0.2 });
  await expectOn(eased.digest, 20);
  expect(showing().replay).toMatchObject({ title: "Episode 7", isEdited: true });
  expect(margin()).toBeCloseTo(0.041 - 0.2, 3);
  expect(showing().current.outcome).toMatchObject({ success: true, steps: 45 });

  const longer = await edit({ steps: 60 });
  await expectOn(longer.digest, 20);
  expect(showing().current.outcome.fault.message).toBe("The recorded actions end here.");
  await expectOn((await edit({ file: "other.yaml" })).digest, 0);
  expect(showing().replay).toBeUndefined();
});

test("an edit keeps the parameters that the studied episode was given", async () => {
  await study(await failedEpisode(benchmark, { goal: 3 }), 20);
  await expectOn((await edit({ steps: 40 })).digest, 20);
  expect(margin()).toBeCloseTo(0.041 - 3, 3);
});

test("another policy plays the studied episode's seed", async () => {
  await study(await failedEpisode(benchmark), 20);
  usePreview.setState({ policy: pushing(-1) });
  await expect.poll(margin).toBeCloseTo(-0.082 - 5);
  expect(showing()).toMatchObject({ seed: 7, replay: undefined });
});

test("a video is of one episode, and what was asked for meanwhile comes after it", async () => {
  const replay = await failedEpisode(benchmark);
  const interruptions = [() => edit({ steps: 5 }), nextSeed, () => seekTo(3), () => playReplay(replay)];
  const frames = [];
  for await (const { current, seed, subject } of filmFrames(5)) {
    frames.push([current.step, seed, subject.digest]);
    await interruptions.shift()?.();
  }
  expect(frames).toEqual([0, 10, 20, 30, 40, 50].map((step) => [step, 0, benchmark.digest]));
  await expect.poll(() => showing().replay).toBe(replay);
});
