import { describe, expect, test } from "vitest";
import { runInThisThread } from "../../runs/practice.ts";
import { openSlider, SLIDER_SPEC } from "../../runs/testing/slider.ts";
import { exportedArrays } from "./testing/export.ts";
import { SEEN_FILES } from "./testing/seen-slider.ts";

async function record(entry, act, episodes, files = {}) {
  const benchmark = await openSlider({ ...SEEN_FILES, ...files }, entry);
  const run = await runInThisThread(
    benchmark,
    {},
    { kind: "object", policy: { act } },
    { episodes, seed: 0, keep: "states" },
  );
  return { bundle: benchmark.bundle, ...run };
}

describe("an export", async () => {
  const sentences = [];
  const recording = await record(
    "seen.yaml",
    ({ qpos }, { episode, step, instruction }) => {
      sentences[episode] = instruction;
      return episode === 1 && step === 2 ? [Number.NaN] : [22 - 10 * qpos[0]];
    },
    12,
  );
  const whole = recording.result.episodes.filter(({ fault }) => !fault);

  test("pairs each action with the states before and after it, and leaves out an episode that faulted", async () => {
    const arrays = await exportedArrays(recording);
    const traces = whole.map(({ episode }) => recording.traces[episode]);
    expect(whole).toHaveLength(11);
    expect(arrays.actions.values).toEqual(traces.flatMap(({ actions }) => [...actions]));
    expect(arrays["observations/qpos"].values).toEqual(traces.flatMap(({ states }) => [...states.qpos.slice(0, -1)]));
    expect(arrays["next_observations/qpos"].values).toEqual(traces.flatMap(({ states }) => [...states.qpos.slice(1)]));
    expect(arrays.rewards.values).toEqual(traces.flatMap(({ states }) => [...states.rewards.slice(1)]));
    // The pictures fill several blocks.
    const { shape, values } = arrays["observations/image"];
    expect([shape, values.length]).toEqual([[arrays.actions.shape[0], 32, 48, 3], shape[0] * 32 * 48 * 3]);
    expect(arrays.episode_instructions.values).toEqual(whole.map(({ episode }) => sentences[episode]));
    expect(new Set(arrays.episode_instructions.values).size).toBe(2);
  });

  test.each([true, false])("takes only the episodes whose success is %s", async (outcome) => {
    const { episode_seeds } = await exportedArrays(recording, outcome ? { successful: true } : { failed: true });
    expect(episode_seeds.values).toEqual(whole.filter(({ success }) => success === outcome).map(({ seed }) => seed));
  });

  test("adds a camera's pictures, and names the cameras where it has no such one", async () => {
    const arrays = await exportedArrays(recording, { cameras: ["side"], size: { width: 48, height: 32 } });
    expect(arrays["observations/side_image"]).toEqual(arrays["observations/image"]);
    await expect(exportedArrays(recording, { cameras: ["sied"] })).rejects.toThrow('Did you mean "side"?');
    await expect(exportedArrays(recording, { cameras: ["side", "side"] })).rejects.toThrow('"side_image" twice');
  });

  test("takes episodes that were driven by hand, and says so", async () => {
    const { benchmark, engine, digest, revision, env_config } = recording.result;
    const policy = { kind: "hand", name: "hand", privileged: true };
    const episodes = [0, 1].map((episode) => ({ ...whole[0], episode }));
    const result = { benchmark, engine, digest, revision, env_config, policy, episodes };
    const arrays = await exportedArrays({ ...recording, result, traces: [0, 0].map((at) => recording.traces[at]) });
    expect(arrays.episode_seeds.values).toEqual([0, 0]);
    expect(JSON.parse(arrays.metadata.values[0]).policy).toEqual(policy);
  });

  test("stops where an episode goes otherwise than it was recorded", async () => {
    const traces = recording.traces.with(2, { actions: recording.traces[2].actions.map((force) => force + 1e-9) });
    await expect(exportedArrays({ ...recording, traces })).rejects.toMatchObject({ code: "replay-differs" });
  });
});

test("of a suite, an NPZ takes one member, and a LeRobot dataset only members that are alike", async () => {
  const far = `${SLIDER_SPEC.replace("name: slider", "name: far")}observation: [{ type: joint_positions }]`;
  const recording = await record("rails.yaml", () => [10], 2, { "far.yaml": far });
  await expect(exportedArrays(recording)).rejects.toThrow("Choose one with --benchmark");
  expect((await exportedArrays(recording, { benchmark: "rails/far" })).episode_seeds.values).toEqual([0, 1]);
  await expect(exportedArrays(recording, { format: "lerobot" })).rejects.toThrow("rails/far differs from the first");
});
