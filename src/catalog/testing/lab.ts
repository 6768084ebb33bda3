import { onTestFinished } from "vitest";
import { stringify } from "yaml";
import type { SimulatedEnv } from "../../env/env.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { resolveConfig } from "../env-config.ts";
import { lintFile } from "../lint.ts";
import { openBenchmark } from "../open.ts";

/** A floating `trunk` (the robot), two free cubes, a drawer, a door and some furniture, far from each other. */
export const LAB = `<mujoco model="lab">
  <option timestep="0.002"/>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <geom name="step" type="box" pos="10 0 0.25" size="1 1 0.25"/>
    <site name="mark" pos="0 3 1"/>
    <body name="trunk" pos="0 -3 1">
      <freejoint/><geom name="shell" size="0.1"/>
      <body name="tail" pos="0.3 0 0"><joint name="wag" axis="0 0 1" damping="1"/><geom size="0.05"/></body>
    </body>
    <body name="cube" pos="0 0 1"><freejoint name="loose"/><geom type="box" size="0.05 0.05 0.05"/></body>
    <body name="bowl_main" pos="1 0 1"><freejoint/><geom name="cube_green" type="box" size="0.05 0.05 0.05"/></body>
    <body name="drawer" pos="3 0 1"><joint name="slide" type="slide" axis="1 0 0" range="-1 1"/><geom name="front" size="0.1"/></body>
    <body name="door" pos="4 0 1"><joint name="hinge" axis="0 0 1"/><geom size="0.1" pos="0.2 0 0"/></body>
    <body name="table" pos="0 6 0.25"><geom name="top" type="box" size="0.5 0.5 0.25"/></body>
    <body name="ghost" pos="0 9 1" mocap="true"><geom size="0.1" contype="0" conaffinity="0"/></body>
  </worldbody>
  <actuator><motor name="wagger" joint="wag" ctrlrange="-1 1"/></actuator>
  <sensor><jointpos name="opening" joint="slide"/></sensor>
  <keyframe><key name="ajar" qpos="0 -3 1 1 0 0 0  0.5  0 0 1 1 0 0 0  1 0 1 1 0 0 0  0.25 0"/></keyframe>
</mujoco>`;

/** Where each thing of the lab starts in `qpos`. */
const ADDRESSES = { trunk: 0, wag: 7, cube: 8, bowl: 15, slide: 22, hinge: 23 };
const DOFS = { trunk: 0, cube: 7 };

export interface Pose extends Partial<Record<keyof typeof ADDRESSES, number[]>> {
  velocity?: Partial<Record<keyof typeof DOFS, number[]>>;
}

type Spec = string | Record<string, unknown>;

export function sourceOf(spec: Spec, files: Record<string, string> = {}) {
  const text = typeof spec === "string" ? spec : stringify({ scene: "lab.xml", ...spec });
  return memorySource(textFiles({ "lab.xml": LAB, "spec.yaml": text, ...files }));
}

export async function envOf(spec: Spec, { files = {}, envConfig = {}, visuals = false } = {}) {
  const benchmark = await openBenchmark("spec.yaml", sourceOf(spec, files));
  const env = await benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios[0].createEnv({ visuals });
  onTestFinished(() => env.close());
  env.reset({ seed: 0 });
  return env;
}

export async function diagnosticsOf(spec: Spec, files: Record<string, string> = {}) {
  return (await lintFile(sourceOf(spec, files), "spec.yaml", "spec")).diagnostics;
}

/** Each error of a spec's text as its code and the word that it marks. */
export async function marksOf(text: string, files: Record<string, string> = {}) {
  const lines = text.split("\n");
  return (await diagnosticsOf(text, files))
    .filter(({ severity }) => severity === "error")
    .map(({ code, line, column, endLine, endColumn }) => [
      code,
      lines[line - 1].slice(column - 1, endLine === line ? endColumn - 1 : undefined),
    ]);
}

/** Scores the lab with things put as `pose` says, and the rest where the scene has it. */
export function score(env: SimulatedEnv, { velocity = {}, ...pose }: Pose = {}, action = [0]) {
  const qpos = env.physics.model.qpos0.slice();
  const qvel = new Float64Array(env.physics.index.nv);
  for (const [name, values] of Object.entries(pose)) qpos.set(values, ADDRESSES[name]);
  for (const [name, values] of Object.entries(velocity)) qvel.set(values, DOFS[name]);
  return env.scoreState({ qpos, qvel }, action);
}

export function turned(axis: number[], degrees: number) {
  const half = (degrees * Math.PI) / 360;
  return [Math.cos(half), ...axis.map((part) => part * Math.sin(half))];
}
