import { expect, test } from "vitest";
import { textFiles } from "../files/file-source.ts";
import { compileCount } from "../physics/engine/compile.ts";
import { playTask } from "./pools/episode-host.ts";
import { runWatched } from "./pools/port-worker.ts";
import { runInThisThread } from "./practice.ts";
import { setupFor } from "./testing/setup.ts";
import { openSlider, SLIDER_SCENE, SLIDER_SPEC } from "./testing/slider.ts";

const script = (text) => ({ kind: "script", entry: "p.js", files: textFiles({ "p.js": text }) });
const job = { scenario: 0, episode: 0, seed: 0, hidden: false };

test("a run's key follows its content, and nothing else", async () => {
  const open = (reference, scene = SLIDER_SCENE) =>
    openSlider({ "slider.yaml": `${SLIDER_SPEC}reference_policy: r.js`, "r.js": reference, "slider.xml": scene });
  const [benchmark, otherReference] = [await open("1"), await open("2")];
  expect(otherReference.digest).toBe(benchmark.digest);
  const { key } = setupFor(benchmark, script("a"), { x: 0 });
  expect(setupFor(await open("1"), script("a"), { x: 0 }).key).toBe(key);

  const others = [
    setupFor(otherReference, script("a"), { x: 0 }),
    setupFor(await open("1", SLIDER_SCENE.replace('mass="1"', 'mass="2"')), script("a"), { x: 0 }),
    setupFor({ ...benchmark, revision: 2 }, script("a"), { x: 0 }),
    setupFor(benchmark, script("b"), { x: 0 }),
    setupFor(benchmark, script("a"), { x: -0 }),
    setupFor(benchmark, { kind: "openpi", url: "ws://a", settings: { horizon: 1 } }, { x: 0 }),
    setupFor(benchmark, { kind: "openpi", url: "ws://a", settings: { horizon: 2 } }, { x: 0 }),
  ];
  expect(new Set([key, ...others.map((other) => other.key)]).size).toBe(1 + others.length);
});

test("a worker builds from the checked form, and compiles only the scene that it plays", async () => {
  // More scenes than a thread keeps compiled, so that a second check would have to compile them again.
  const scenes = Array.from({ length: 10 }, (_, at) => [`${at}.xml`, SLIDER_SCENE.replace("0.5 0 0", `${at + 1} 0 0`)]);
  const field = `env_config_schema: { scene: { values: [${scenes.map(([path]) => path)}], default: 0.xml, desc: Which } }`;
  const spec = SLIDER_SPEC.replace("slider.xml", "$scene") + field;
  const benchmark = await openSlider({ ...Object.fromEntries(scenes), "slider.yaml": spec });
  const setup = setupFor(benchmark, { kind: "random" });
  const before = compileCount();
  const { outcome } = await runWatched(playTask, setup, job);
  expect(compileCount() - before).toBe(1);
  const { result } = await runInThisThread(benchmark, setup.envConfig, setup.policy, { episodes: 1, seed: 0 });
  expect(result.episodes[0]).toMatchObject(outcome);
});

test("a worker that opens a bundle for itself refuses another digest or revision", async () => {
  const setup = { ...setupFor(await openSlider(), { kind: "zero" }), checked: undefined };
  expect((await runWatched(playTask, setup, job)).outcome.steps).toBe(20);
  for (const change of [{ digest: "other" }, { revision: 99 }]) {
    const other = { ...setup, key: "other", plan: { ...setup.plan, ...change } };
    await expect(runWatched(playTask, other, job)).rejects.toMatchObject({ code: "benchmark-differs" });
  }
});
