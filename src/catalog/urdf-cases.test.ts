import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { layeredSource, memorySource, textFiles } from "../files/file-source.ts";
import { folderSource } from "../files/folder-source.node.ts";
import { engineHandles } from "../physics/engine/engine-physics.ts";
import { box, collada, inertial, joint, link, mesh, urdf } from "../physics/testing/urdfs.ts";
import { resolveConfig } from "./env-config.ts";
import { lintFile } from "./lint.ts";
import { openBenchmark, openBundle } from "./open.ts";
import { diagnosticsOf, envOf, sourceOf } from "./testing/lab.ts";

const FIXTURES = "src/catalog/fixtures";

test.each([
  ["urdf-ascii-stl", [1], 1, []],
  ["urdf-file-uri", [1], 1, [["mesh-path", 4]]],
  ["urdf-inertia-triangle", [1], 1, [["link-inertia", 4]]],
  ["urdf-self-overlap", [0, 0, 0.5], 0.5, [["links-overlap", 6]]],
  ["urdf-velocity-limit-ignored", [1], 0.1, []],
  ["urdf-zero-limits-unlimited", [1], 1, [["joint-limits", 5]]],
])("%s: after a second of %j, the last joint is at %d", async (name, action, end, warnings) => {
  const source = folderSource(`${FIXTURES}/${name}`);
  const { diagnostics } = await lintFile(source, "b.yaml");
  expect(diagnostics.map(({ code, origin }) => [code, origin?.line])).toEqual(warnings);

  const benchmark = await openBenchmark("b.yaml", source);
  const env = await benchmark.select(resolveConfig(benchmark, {})).scenarios[0].createEnv({});
  onTestFinished(() => env.close());
  env.reset({ seed: 0 });
  env.physics.data.ctrl.set(action);
  env.physics.step(500);
  expect(env.physics.data.qpos.at(-1)).toBeCloseTo(end, 2);
  expect(benchmark.revision).toBe(name === "urdf-zero-limits-unlimited" ? 1 : 2);
});

const SPEC = { name: "t", scene: "r.urdf", max_steps: 500, success: { joint_above: ["a", 8] } };
const limit = (rest: string) => `<axis xyz="0 0 1"/><limit lower="-9" upper="9" ${rest}/>`;

describe("a velocity limit", () => {
  const LIGHT = inertial(0.01, [1e-6, 1e-6, 1e-6]);
  const arm = (limits: string, ...rest: string[]) =>
    urdf(link("base"), link("a", "", LIGHT), joint("revolute", "base", "a", limit(limits)), ...rest);

  async function topSpeed(robot: string, action = {}) {
    const env = await envOf({ ...SPEC, ...action }, { files: { "r.urdf": robot } });
    const speeds = Array.from({ length: 10 }, () => env.step([7]) && env.physics.data.qvel[0]);
    return Math.max(...speeds);
  }

  test.each([
    ['effort="10" velocity="0.01"', 0.01],
    ['effort="1000" velocity="2"', 2],
    ['effort="0.5" velocity="20"', 20],
    ['effort="0" velocity="1"', 1],
  ])("%s is reached and kept", async (limits, speed) => {
    expect((await topSpeed(arm(limits))) / speed).toBeCloseTo(1, 2);
  });

  test.each([
    ["joint_targets", { action: { type: "joint_targets" } }, ""],
    ["RK4", {}, '<mujoco><option integrator="RK4"/></mujoco>'],
    ["Euler steps of 5 ms", {}, '<mujoco><option integrator="Euler" timestep="0.005"/></mujoco>'],
  ])("holds under %s", async (_, action, option) => {
    expect(await topSpeed(arm('effort="10" velocity="0.5"', option), action)).toBeCloseTo(0.5, 2);
  });

  test("of a joint that mimics holds its leader back", async () => {
    const follower = joint("revolute", "base", "b", `${limit('velocity="1"')}<mimic joint="a" multiplier="-2"/>`);
    expect(await topSpeed(arm('effort="10" velocity="5"', link("b", "", LIGHT), follower))).toBeCloseTo(0.5, 2);
  });

  test("leaves a joint its whole effort at rest", async () => {
    const lift = joint("prismatic", "base", "a", limit('effort="10" velocity="0.05"'));
    const env = await envOf(SPEC, { files: { "r.urdf": urdf(link("base"), link("a"), lift) } });
    env.physics.step(1000);
    expect(env.physics.data.qpos[0]).toBeCloseTo(-0.00981, 5);
  });
});

const ROBOT_FILE = { robots: { r: "r.robot.yaml" }, default_robot: "r" };
const USES = [
  ["as the scene", {}],
  ["as the scene, with a robot file", ROBOT_FILE],
  ["added to a scene", { ...ROBOT_FILE, scene: "empty.xml" }],
] as const;
const filesOf = (robot: string, home = "") => ({
  "r.urdf": robot,
  "empty.xml": "<mujoco/>",
  "r.robot.yaml": `model: r.urdf\narm_joints: [a]\n${home}`,
});
const revisionOf = async (spec: Record<string, unknown>, files: Record<string, string>) =>
  (await openBenchmark("spec.yaml", sourceOf(spec, files))).revision;

describe("a joint that cannot hold its link up", () => {
  const lift = (parent: string, child: string, effort: number) =>
    joint("prismatic", parent, child, limit(`effort="${effort}"`));

  test("is named, and revises only a scene that has one", async () => {
    const files = (effort: number) => filesOf(urdf(link("base"), link("a"), lift("base", "a", effort)));
    expect(await diagnosticsOf(SPEC, files(9))).toMatchObject([
      { code: "weak-joint", origin: { line: 3 }, message: expect.stringMatching(/link "a".* 9.81 N, .* Raise/) },
    ]);
    expect([await revisionOf(SPEC, files(9)), await revisionOf(SPEC, files(10))]).toEqual([2, 1]);
  });

  test.each(USES)("follows with no more than its effort, while its bearer gets no help, %s", async (_, use) => {
    const robot = urdf(link("base"), link("a"), link("b"), lift("base", "a", 20), lift("a", "b", 2));
    const spec = { ...SPEC, ...use, action: { type: "actuators" } };
    const { physics } = await envOf(spec, { files: filesOf(robot) });
    physics.data.ctrl.set([9, 9]);
    physics.forward();
    const { qfrc_actuator, qfrc_passive, qfrc_bias } = engineHandles(physics).data;
    const net = [0, 1].map((dof) => qfrc_actuator[dof] + qfrc_passive[dof] - qfrc_bias[dof]);
    expect(net).toEqual([expect.closeTo(20 - 2 * 9.81, 9), expect.closeTo(2, 9)]);
    physics.data.ctrl.set([0, 0.01]);
    physics.step(1000);
    expect(physics.data.qpos[1]).toBeCloseTo(0.01, 4);
  });

  test("swings down where it has no range, as a pendulum does", async () => {
    const bob = link("a").replace("<inertial>", '<inertial><origin xyz="1 0 0"/>');
    const files = filesOf(
      urdf(link("base"), bob, joint("continuous", "base", "a", '<axis xyz="0 1 0"/><limit effort="1"/>')),
    );
    const { physics } = await envOf(SPEC, { files });
    physics.step(300);
    expect(physics.data.qpos[0]).toBeGreaterThan(0.5);
    expect(await revisionOf(SPEC, files)).toBe(1);
  });
});

describe("a start", () => {
  const robot = (lower: number) =>
    urdf(
      ...["base", "a", "b"].map((name) => link(name)),
      joint("revolute", "base", "a", `<limit lower="${lower}" upper="9"/>`),
      joint("revolute", "a", "b", `${limit("")}<mimic joint="a" multiplier="-2"/>`),
    );

  test.each(USES)("is inside a range that excludes 0, %s", async (_, use) => {
    const spec = { ...SPEC, ...use };
    const { data } = (await envOf(spec, { files: filesOf(robot(1)) })).physics;
    expect([...data.qpos, ...data.qvel, ...data.ctrl]).toEqual([1, -2, 0, 0, 1]);
    expect([await revisionOf(spec, filesOf(robot(1))), await revisionOf(spec, filesOf(robot(0)))]).toEqual([2, 1]);
  });

  test("has a joint that mimics beside its leader's home", async () => {
    const { data } = (await envOf({ ...SPEC, ...ROBOT_FILE }, { files: filesOf(robot(0), "home: [2]") })).physics;
    expect([...data.qpos]).toEqual([2, -4]);
  });
});

test.each([
  ["as the scene", {}],
  ["added to a scene", { scene: "empty.xml" }],
])("links that are apart at a robot file's home still collide, %s", async (_, scene) => {
  const slide = (parent: string, child: string) => joint("prismatic", parent, child, limit('effort="99"'));
  const parts = [link("base"), link("a", box()), link("b"), link("c", box())];
  const files = {
    "r.urdf": urdf(...parts, slide("base", "a"), slide("a", "b"), slide("b", "c")),
    "empty.xml": "<mujoco/>",
  };
  const codesWith = async (home: string) => {
    const spec = { ...SPEC, ...scene, robots: { r: "r.robot.yaml" }, default_robot: "r" };
    const found = await diagnosticsOf(spec, {
      ...files,
      "r.robot.yaml": `model: r.urdf\narm_joints: [a, b, c]\n${home}`,
    });
    return found.map(({ code }) => code);
  };
  expect(await codesWith("")).toEqual(["links-overlap"]);
  expect(await codesWith("home: [0, 0, 2]")).toEqual([]);
  expect(await codesWith("home: { c: 2 }")).toEqual([]);
});

describe("a bundle", () => {
  const robot = (shapes: string) => urdf(link("base"), link("a", shapes), joint("revolute", "base", "a", limit("")));

  test("carries the meshes that were found, Collada visuals too", async () => {
    const shapes = mesh("visual", "package:///arm/look/a.dae") + mesh("collision", "file:///opt/arm/hull/a.dae");
    const files = { "r.urdf": robot(shapes), "look/a.dae": collada(), "hull/a.dae": collada(), "other.dae": collada() };
    const { bundle, digest } = await openBenchmark("spec.yaml", sourceOf(SPEC, files));
    expect([...bundle.files.keys()].sort()).toEqual(["hull/a.dae", "look/a.dae", "r.urdf", "spec.yaml"]);
    expect((await openBundle(bundle)).digest).toBe(digest);
  });

  test("opens without its Collada visuals", async () => {
    const found = await diagnosticsOf(SPEC, { "r.urdf": robot(mesh("visual", "a.dae")) });
    expect(found).toMatchObject([{ severity: "warning", code: "missing-file" }]);
  });

  test("reads nothing from the disk through a file:// path", async () => {
    const onDisk = pathToFileURL(resolve(FIXTURES, "urdf-file-uri/meshes/a.stl")).href;
    const files = textFiles({ "spec.yaml": JSON.stringify(SPEC), "r.urdf": robot(mesh("collision", onDisk)) });
    const { bundle } = await openBenchmark("spec.yaml", layeredSource(memorySource(files), folderSource(".")));
    expect(bundle.files.size).toBe(3);
    await expect(openBundle({ ...bundle, files })).rejects.toThrow(/a.stl" of the link "a" does not exist/);
  });
});
