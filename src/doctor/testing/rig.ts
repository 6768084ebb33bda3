import { stringify } from "yaml";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { checkBenchmark } from "../check.ts";

/** A cart on a rail, a ball that lies beside it, a fixed post and a marker. It steps in microseconds. */
export const SCENE = `<mujoco>
  <option timestep="0.01"/>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <body name="cart" pos="0 0 0.5">
      <joint name="rail" type="slide" axis="1 0 0" range="-1 1" damping="10"/>
      <geom type="box" size="0.05 0.05 0.05" mass="1"/>
      <site name="cart_centre"/>
      <site name="cart_top" pos="0 0 0.05"/>
    </body>
    <body name="ball" pos="0 1 0.05"><freejoint/><geom size="0.05"/></body>
    <body name="post" pos="0.8 2 0.1"><geom type="box" size="0.1 0.1 0.1"/></body>
    <body name="marker" pos="0.8 0 0.5" mocap="true"/>
  </worldbody>
  <actuator><motor joint="rail" gear="10" ctrlrange="-1 1"/></actuator>
</mujoco>`;

/** Has no finding: the cart must be driven to the right on purpose. */
export const HEALTHY = {
  scene: "scene.xml",
  max_steps: 60,
  init_state: [{ randomize: { type: "uniform", joint: "rail", low: -0.1, high: 0.1 } }],
  success: { joint_above: ["rail", 0.6] },
};

export const FILES = {
  "scene.xml": SCENE,
  "right.ts": "export const act = () => [1];",
  "left.ts": "export const act = () => [-1];",
};

export function sourceOf(files) {
  const texts = Object.entries(files).map(([path, file]) => [path, typeof file === "string" ? file : stringify(file)]);
  return memorySource(textFiles({ ...FILES, ...Object.fromEntries(texts) }));
}

/** The diagnostics of the healthy spec with `changes`. */
export async function findingsOf(changes, depth = "starts", files = {}) {
  const source = sourceOf({ "spec.yaml": { ...HEALTHY, ...changes }, ...files });
  return (await checkBenchmark("spec.yaml", source, { depth })).files[0].diagnostics;
}

export function brief(diagnostics) {
  return diagnostics.map(({ severity, code, path }) => `${severity} ${code} ${path.join(".")}`);
}
