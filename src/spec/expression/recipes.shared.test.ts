// Trained policies' observations, written with terms and expressions, against traces of their own recipes.
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { layeredSource, memorySource, textFiles } from "../../files/file-source.ts";
import { folderSource } from "../../files/folder-source.node.ts";

function referenceOf(robot: string) {
  return JSON.parse(readFileSync(`../shared/robots/${robot}/reference.json`, "utf8"));
}

async function expectTrace(robot: string, spec: object, steps: { observation: number[]; action: number[] }[]) {
  const written = memorySource(textFiles({ "spec.json": JSON.stringify(spec) }));
  const benchmark = await openBenchmark("spec.json", layeredSource(written, folderSource(`../shared/robots/${robot}`)));
  const env = await benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv();
  onTestFinished(() => env.close());
  let { observation } = env.reset({ seed: 0 });
  expect(steps).toHaveLength(5);
  for (const step of steps) {
    const flat = Object.values(observation).flatMap((values) => [...values]);
    expect(flat).toEqual(step.observation.map((value) => expect.closeTo(value, 5)));
    ({ observation } = env.step(step.action));
  }
}

test("Unitree's H1", async () => {
  const { recipe, wasm, trace } = referenceOf("h1-unitree");
  const spec = {
    scene: "scene.xml",
    action: { type: "pd", kp: recipe.kp, kd: recipe.kd, scale: 0.25, offset: recipe.defaultPose },
    observation: [
      { type: "expr", name: "spin", value: "0.25 * angvel(pelvis, pelvis)" },
      { type: "expr", name: "gravity", value: "gravity(pelvis)" },
      { type: "expr", name: "command", value: `[${trace.command}] * [2, 2, 0.25]` },
      { type: "expr", name: "pose", value: `qpos[7:] - [${recipe.defaultPose}]` },
      { type: "joint_velocities", scale: 0.05 },
      { type: "previous_action" },
      { type: "expr", name: "clock", value: "[sin(2 * pi * time / 0.8), cos(2 * pi * time / 0.8)]" },
    ],
  };
  await expectTrace("h1-unitree", spec, wasm.trace.steps);
});

test("LEAP", async () => {
  const { wasm, trace } = referenceOf("leap");
  const spec = {
    scene: "scene_mjx_cube.xml",
    control_hz: 20,
    variables: { goal: { choice: [trace.goal] } },
    init_state: [{ keyframe: "home" }],
    action: { type: "actuators", max_delta: 0.5 },
    observation: [
      { type: "expr", name: "angles", value: "[qpos[:16], qpos[:16] - ctrl]" },
      { type: "expr", name: "offset", value: "sensor(palm_position) - sensor(cube_position)" },
      { type: "expr", name: "turn", value: "matrix(compose(sensor(cube_orientation), inverse($goal)))[3:]" },
      { type: "previous_action" },
    ],
  };
  await expectTrace("leap", spec, wasm.trace["0.01"].steps);
});
