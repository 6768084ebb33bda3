import { unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { openBundle } from "../catalog/open.ts";
import { decodeText, encodeText } from "../files/file-source.ts";
import { runInThisThread } from "../runs/practice.ts";
import { openSlider } from "../runs/testing/slider.ts";
import { frameShower } from "../runs/trace.ts";
import { decodeRecording, encodeRecording, resultIn } from "./recording.ts";
import { replayRecording } from "./replay.ts";

async function record(policy = { kind: "random" }, entry = undefined) {
  const benchmark = await openSlider({}, entry);
  const run = await runInThisThread(benchmark, {}, policy, { episodes: 2, seed: 1, keep: "states" });
  return { bundle: benchmark.bundle, ...run };
}

const reread = (recording) => decodeRecording(encodeRecording(recording), "run.bwr");

describe("a recording", () => {
  it("comes back as it was written", async () => {
    const recording = await record();
    expect(reread(recording)).toEqual(recording);
  });

  it("holds each clause's margin at each step", async () => {
    const { qpos, clauses, columns } = (await record()).traces[0].states;
    const goal = columns.findIndex((column) => column.role === "success");
    expect(qpos).toHaveLength(21);
    expect([...qpos].map((_, step) => clauses[step * columns.length + goal])).toEqual([...qpos].map((x) => x - 0.2));
  });

  it("plays back from its states, with no simulation", async () => {
    const { bundle, traces } = reread(await record());
    const env = await (await openBundle(bundle)).select({}).scenarios[0].createEnv();
    env.reset({ seed: 1 });
    traces[0].states.qpos[7] = 0.123;
    frameShower(env, traces[0].states)(7);
    expect(env.physics.data.xpos[3]).toBe(0.123);
    env.close();
  });

  it.each([
    ["a benchmark", { kind: "random" }, undefined],
    ["a suite", { kind: "random" }, "rails.yaml"],
    [
      "faults at the start and later",
      { kind: "object", policy: { act: (_, { episode, step }) => (step < 5 * episode ? [1] : []) } },
      undefined,
    ],
    ["a divergence", { kind: "object", policy: { act: (_, { step }) => [step < 2 ? 1 : 1e13] } }, undefined],
  ])("of %s replays bit for bit", async (_, policy, entry) => {
    const report = await replayRecording(reread(await record(policy, entry)));
    expect(report.episodes.map((episode) => episode.first_difference)).toEqual(Array(entry ? 4 : 2).fill(null));
    expect(report.matches).toBe(true);
  });

  it.each([
    [({ traces }) => traces[1].actions.fill(0.5, 11, 12), { step: 12, what: "qpos[0]" }],
    [({ traces }) => traces[1].states.rewards.fill(9, 4, 5), { step: 4, what: "reward", recorded: 9 }],
    [({ result }) => Object.assign(result.episodes[1], { seed: 77 }), { step: 0 }],
    [({ result }) => Object.assign(result.episodes[1], { success: true }), { step: 20, what: "success" }],
    [
      ({ result }) => Object.assign(result.episodes[1].metrics, { success_rate: 1 }),
      { step: 20, what: "the metric success_rate", recorded: 1, replayed: 0 },
    ],
  ])("names the first step that differs, case %#", async (change, difference) => {
    const recording = await record();
    change(recording);
    expect(await replayRecording(reread(recording))).toMatchObject({
      matches: false,
      episodes: [{ first_difference: null }, { first_difference: difference }],
    });
  });

  const edited = (edit) => (bytes) => zipSync({ ...unzipSync(bytes), ...edit(unzipSync(bytes)) });
  const newer = (entries) => ({
    "recording.json": encodeText(decodeText(entries["recording.json"]).replace('"format":1', '"format":2')),
  });

  it.each([
    [(bytes) => bytes.subarray(0, bytes.length / 2), /cut short/],
    [() => zipSync({ "other.txt": encodeText("x") }), /lacks recording.json/],
    [edited(newer), /format 2.*later version/],
    [edited(() => ({ "files/0": encodeText("x") })), /files in it have changed/],
    [edited(() => ({ "episodes/0/qpos": new Uint8Array(16) })), /episodes\/0\/qpos does not have 21 whole rows/],
    [() => encodeText("name: slider"), /not JSON/],
    [() => encodeText('{"status": "error", "message": "No scene."}'), /run that failed. No scene./],
    [() => encodeText('{"benchmark": "x"}'), /at engine/],
  ])("is refused with its cause when damaged, case %#", async (damage, message) => {
    const bytes = damage(encodeRecording(await record()));
    expect(() => resultIn(bytes, "run.bwr")).toThrow(message);
    expect(() => decodeRecording(bytes, "run.bwr")).toThrow(/^run.bwr /);
  });
});
