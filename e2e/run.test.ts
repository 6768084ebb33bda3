import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { decodeRecording, encodeRecording } from "../src/records/recording.ts";
import { SLIDER_SCENE, SLIDER_SPEC, SUITE_FILES } from "../src/runs/testing/slider.ts";
import { benchwright, PROJECT, scratchFolder } from "./support/cli.ts";

const cwd = scratchFolder({
  ...SUITE_FILES,
  "push.ts": 'export function act(_, { step }) { if (step === 0) console.log("off we go"); return [10]; }',
  "moody.ts":
    'export function act(_, { episode }) {\n  if (episode === 1) throw new Error("not today");\n  return [10];\n}',
  "fixed.yaml": SLIDER_SPEC.replace("low: -0.1", "low: 0"),
  "mixed.yaml": "name: mixed\nbenchmarks: { near: slider.yaml, far: far.yaml, fixed: fixed.yaml }\n",
  "look.ts": `export function act({ image }, { step }) {
    if (step < 4) console.log("frame", step, image.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 1));
    return [0.2, -0.2];
  }`,
  "nan.ts": "export const act = () => [0 / 0];",
  "typo.ts": "export function act() {\n  return [10;\n}",
  "no-scene.yaml": SLIDER_SPEC.replace("slider.xml", "gone.xml"),
  "bad-xml.yaml": SLIDER_SPEC.replace("slider.xml", "bad.xml"),
  "bad.xml": SLIDER_SCENE.replace("</worldbody>", "</world>"),
  "unstable.yaml": SLIDER_SPEC.replace("slider.xml", "stiff.xml").replace(/success:\n.*\n/, ""),
  "stiff.xml": SLIDER_SCENE.replace('type="slide"', 'type="slide" stiffness="1e9"'),
});
const cli = (line, folder = cwd) => benchwright(line.split(" "), { cwd: folder });
const hashes = (result) => result.episodes.map((episode) => episode.state_hash);

describe("run", () => {
  it("draws the same frames with 1 worker or 2", async () => {
    const spec = join(PROJECT, "examples/find-green/find-green.yaml");
    async function frames(workers) {
      const args = ["run", spec, "--policy", "look.ts", "--episodes", "6", "--workers", workers];
      const { stderr } = await benchwright(args, { cwd });
      return stderr.match(/\[seed \d+\] frame .*/g)?.sort() ?? [];
    }
    const one = await frames("1");
    expect(await frames("2")).toEqual(one);
    expect(new Set(one.map((line) => line.split(" ").at(-1))).size).toBe(6 * 4);
  });

  it("gives one seed one hash, with 1 worker or 2, first or after others", async () => {
    const one = (await cli("run drawer-open --policy reference --episodes 4 --seed 10 --workers 1 --json")).json();
    const two = (await cli("run drawer-open --policy reference --episodes 4 --seed 10 --workers 2 --json")).json();
    const last = (await cli("run drawer-open --policy reference --episodes 1 --seed 13 --json")).json();
    expect(two).toEqual(one);
    expect(hashes(last)).toEqual(hashes(one).slice(3));
    expect(new Set(hashes(one)).size).toBe(4);
    expect(one).toMatchObject({
      format: 1,
      benchmark: "drawer-open",
      engine: expect.stringContaining("4.1.0"),
      digest: expect.stringMatching(/^[0-9a-f]{64}$/),
      env_config: expect.any(Object),
      policy: { name: "reference", privileged: false },
      n_episodes: 4,
      n_success: 4,
      success_rate: 1,
      success_rate_ci: [expect.closeTo(0.51), 1],
      avg_reward: expect.any(Number),
      avg_steps: expect.any(Number),
      metrics: { success_rate: 1 },
    });
    expect(one.episodes[3]).toMatchObject({
      episode: 3,
      seed: 13,
      success: true,
      failure: false,
      steps: expect.any(Number),
      cumulative_reward: expect.any(Number),
    });
  });

  it("reports safety factors where the benchmark declares safety metrics", async () => {
    const result = (await cli("run reach --policy zero --episodes 1 --json")).json();
    expect(result).toMatchObject({
      safety_factors: { collision_rate: 1 },
      intervals: { collision_rate: [0, expect.closeTo(0.79)] },
    });
  });

  it("says where the episodes of one member repeat, but not where two members move alike", async () => {
    const { stdout } = await cli("run mixed.yaml --policy zero --episodes 3 --workers 1");
    expect(stdout).toContain("Only 7 of the 9 episodes are distinct.");
  });

  it("shows what a script prints, and a key that changes nothing, away from the JSON", async () => {
    const { stderr, json } = await cli(
      'run slider.yaml --policy push.ts --episodes 1 --seed 4 --env-config {"vx":1} --json',
    );
    expect(stderr).toBe('warning: slider has no parameters, so "vx" changes nothing.\n[seed 4] off we go\n');
    expect(json().n_success).toBe(1);
  });

  it("says why episodes failed", async () => {
    const { stdout } = await cli("run slider.yaml --policy zero --episodes 2 --workers 1");
    expect(stdout).toContain(
      "Why episodes failed:\n  2 episodes (first on seed 0): joint_above(rail, 0.2) never held.",
    );
  });

  it("says how many episodes faulted and why", async () => {
    const { status, stdout } = await cli(
      "run slider.yaml --policy moody.ts --episodes 3 --workers 1 --csv out/moody.csv",
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(/66.7% \(2\/3\)/);
    expect(stdout).toMatch(/FAULTS: 1 of 3 .*\n.*seed 1 at step 0: moody.ts:2: Error: not today/);
    const rows = readFileSync(join(cwd, "out/moody.csv"), "utf8").trim().split("\r\n");
    expect(rows).toHaveLength(4);
    expect(rows[2]).toMatch(/^slider,moody.ts,1,1,0,false,false,0,\w{64},policy-error,moody.ts:2: Error: not today,/);
  });

  it.each([
    ["slider.yaml --policy nan.ts --workers 1", /All 10 episodes faulted.*NaN at index 0/],
    ["slider.yaml --policy typo.ts --workers 1", /typo.ts:2:\d+: SyntaxError/],
    ["slider.yaml --policy reference --workers 1", /slider declares no reference policy/],
    ["no-scene.yaml", /gone\.xml/],
    ["bad-xml.yaml", /bad\.xml:\d+.*(tag|element)/i],
    ["unstable.yaml --workers 2", /stiff\.xml.*diverged/],
    ["slider.yaml --record .", /Cannot write \.: it is not a regular file/],
  ])("exits 1 with the cause and no stack: %s", async (line, message) => {
    const { status, stdout, stderr } = await cli(`run ${line}`);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it("names the supported robots", async () => {
    const { status, json } = await cli("run drawer-open --robot rover --json");
    expect(status).toBe(1);
    expect(json()).toMatchObject({
      status: "error",
      code: "unsupported-robot",
      supported_robots: expect.arrayContaining(["arm7"]),
    });
  });

  it.each(["--episodes 0", "--episodes 2.5", "--workers 0", "--seed 9007199254740991", "--policy-config x.yaml"])(
    "takes %s as wrong usage",
    async (flag) => {
      const { status, json } = await cli(`run slider.yaml ${flag} --json`);
      expect([status, json().code]).toEqual([2, "usage"]);
    },
  );
});

describe("recordings and comparison", () => {
  it("replays a suite without its files, finds a changed action, and compares a recording with a result", async () => {
    const folder = scratchFolder({ ...SUITE_FILES, "push.ts": "export const act = () => [10];" });
    const recorded = await cli(
      "run rails.yaml --policy push.ts --episodes 8 --workers 2 --record push.bwr --json",
      folder,
    );
    const plain = await cli("run rails.yaml --policy push.ts --episodes 8 --workers 1 --json", folder);
    expect(recorded.json()).toEqual(plain.json());
    expect(
      (await cli("run rails.yaml --policy zero --episodes 8 --workers 1 --output zero.json", folder)).stdout,
    ).toMatch(/rails\/far +0\/8/);
    await cli("run slider.yaml --policy zero --workers 1 --output other.json", folder);
    for (const file of Object.keys(SUITE_FILES)) rmSync(join(folder, file));
    expect(existsSync(join(folder, "slider.xml"))).toBe(false);

    expect(await cli("replay push.bwr", folder)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/16 of 16/),
    });
    const recording = decodeRecording(readFileSync(join(folder, "push.bwr")), "push.bwr");
    recording.traces[9].actions[4] += 1e-9;
    writeFileSync(join(folder, "changed.bwr"), encodeRecording(recording));
    expect(await cli("replay changed.bwr", folder)).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/rails\/far, episode 1 \(seed 1\) first differs at step 5: qpos\[0\]/),
    });

    expect((await cli("compare zero.json push.bwr --json", folder)).json()).toMatchObject({
      n_pairs: 16,
      success: { difference: 0.5, only_a: 0, only_b: 8, p_value: expect.closeTo(2 / 256, 9) },
      benchmarks: [{ success: { difference: 1 } }, { success: { difference: 0 } }],
    });
    expect((await cli("compare zero.json push.bwr", folder)).stdout).toMatch(
      /\+50.0 points[\s\S]*B succeeds more often/,
    );
    expect((await cli("compare zero.json other.json --json", folder)).json().code).toBe("unlike-results");
  });
});
