import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { Benchmark, BenchmarkBundle } from "../env/benchmark.ts";
import { memorySource, textFiles } from "../files/file-source.ts";
import { TWO_ARMS } from "../robots/testing/two-arms.ts";
import { HERON } from "../robots/testing/user-arms.ts";
import { resolveConfig } from "./env-config.ts";
import { makeEnv } from "./make-env.ts";
import { openBenchmark, openBundle } from "./open.ts";
import { listRobots, registerRobot } from "./own-robots.ts";
import { bundleDigest } from "./spec-digest.ts";
import { openChosen } from "./with-robot.ts";

const ROBOT = "heron/heron.robot.yaml";
const ROLL = "default_robot: rover\naction: { type: base_velocity }";
const open = (name: string, robot: string, texts: Record<string, string> = HERON) =>
  openChosen(name, memorySource(textFiles(texts)), { robot });

async function jointsIn(benchmark: Benchmark, robot?: string) {
  const firstJoints = benchmark.select(resolveConfig(benchmark, { robot })).scenarios.map(async (scenario) => {
    const env = await scenario.createEnv();
    onTestFinished(() => env.close());
    return env.robots.map(({ arms }) => env.physics.index.joints[arms[0].joints[0]].name);
  });
  return (await Promise.all(firstJoints)).flat();
}

test("a robot file makes another benchmark, which its bundle alone opens again", async () => {
  const own = await open("lift", ROBOT);
  expect(resolveConfig(own, { robot: ROBOT }).robot).toBe("heron.robot.yaml");
  expect(() => resolveConfig(own, { robot: "arm7" })).toThrow(/Supported: heron.robot.yaml/);
  expect(own.digest).not.toBe((await openBenchmark("lift", memorySource(new Map()))).digest);

  const bundle = own.bundle as BenchmarkBundle;
  const again = await openBundle(bundle);
  expect([again.digest, bundleDigest(bundle)]).toEqual([own.digest, own.digest]);
  expect(await jointsIn(again)).toEqual(["robot/axis1"]);
});

test("the digest covers the robot's model and meshes, and not where they lie", async () => {
  const { [ROBOT]: text, ...model } = HERON;
  const digestOf = async (folder: string, edit = (each: string) => each) => {
    const texts = { ...model, "files/r.yaml": text.replace("heron.xml", "../heron/heron.xml") };
    const moved = Object.entries(texts).map(([path, each]) => [folder + path, edit(each)]);
    return (await open("reach", `${folder}files/r.yaml`, Object.fromEntries(moved))).digest;
  };
  const digest = await digestOf("");
  expect(await digestOf("far/away/")).toBe(digest);
  expect(await digestOf("", (each) => each.replace("v -0.02", "v -0.021"))).not.toBe(digest);
});

test("each member of a suite gets it, and each mount that names no robot", async () => {
  const texts = { ...HERON, "s.yaml": "benchmarks: { a: reach, b: handover }" };
  expect(await jointsIn(await open("s.yaml", ROBOT, texts))).toEqual(["robot/axis1", "left/axis1", "right/axis1"]);
  expect((await open("s.yaml/a", ROBOT, texts)).summary.name).toBe("s/a");
});

test.each([
  ["roll.yaml", ROBOT, { ...HERON, "roll.yaml": ROLL }, "unsupported-robot", /roll.yaml:2:.*needs wheels/],
  ["lift", "heron/heron.xml", HERON, "wrong-kind", /init robot/],
  ["lift", "none.yaml", HERON, "missing-file", /none.yaml/],
  ["lift", ROBOT, { ...HERON, [ROBOT]: HERON[ROBOT].replace("motor8", "motr8") }, "bad-robot-file", /robot.yaml:4:/],
  ["own.yaml", "pair.robot.yaml", { ...TWO_ARMS, "own.yaml": "scene: lab.xml" }, "unsupported-robot", /built in/],
])("%s with %s is refused (%#)", async (name, robot, texts, code, reason) => {
  await expect(open(name, robot, texts)).rejects.toMatchObject({ code, message: expect.stringMatching(reason) });
});

test("a registered robot is listed and chosen by its name, as it was when it was registered", async () => {
  const folder = mkdtempSync(join(tmpdir(), "robot-"));
  const path = join(folder, "mine.yaml");
  writeFileSync(path, "model: '@benchwright/robots/arm6/arm6.xml'\narm_joints: [joint1, joint2, joint3]\ntool: tool");
  await expect(registerRobot("arm7", path)).rejects.toMatchObject({ code: "bad-name" });
  await registerRobot("mine", path);
  rmSync(folder, { recursive: true });
  expect(listRobots().slice(-1)).toEqual([{ name: "mine", origin: "registered" }]);
  const env = await makeEnv("reach", { robot: "mine", visuals: false });
  onTestFinished(() => env.close());
  expect(env.actionSpace.labels).toEqual(["x", "y", "z"]);
});
