// A benchmark whose motion can be worked out by hand: a 1 kg puck on a frictionless rail, pushed by one force.
import { memorySource, textFiles } from "../../files/file-source.ts";

/** Two physics steps make one control step. The force has no limit, so a policy can break the simulation. */
export const SLIDER_SCENE = `<mujoco>
  <option timestep="0.01" gravity="0 0 0"/>
  <worldbody>
    <body name="puck"><joint name="rail" type="slide" axis="1 0 0"/><geom size="0.05" mass="1"/></body>
    <body name="stop" pos="0.5 0 0"><geom size="0.05"/></body>
  </worldbody>
  <actuator><motor joint="rail"/></actuator>
</mujoco>`;

export const SLIDER_SPEC = `name: slider
instruction: Push the puck.
scene: slider.xml
max_steps: 20
init_state:
  - randomize: { type: uniform, joint: rail, low: -0.1, high: 0 }
success:
  joint_above: [rail, 0.2]
dense_reward:
  - term: { type: joint_progress, joint: rail, weight: 5 }
`;

export const SLIDER_FILES = { "slider.yaml": SLIDER_SPEC, "slider.xml": SLIDER_SCENE };

export const SUITE_FILES = {
  ...SLIDER_FILES,
  "far.yaml": SLIDER_SPEC.replace("name: slider", "name: far").replace("0.2]", "0.9]"),
  "rails.yaml": "name: rails\nbenchmarks: { near: slider.yaml, far: far.yaml }\n",
};

/** A spec that defines no success, and a suite of it and the slider. */
export const AIMLESS_FILES = {
  "aimless.yaml": SLIDER_SPEC.replace("name: slider", "name: aimless").replace(/success:\n.*\n/, ""),
  "mixed.yaml": "name: mixed\nbenchmarks: { slider: slider.yaml, aimless: aimless.yaml }\n",
};

export async function openSlider(files: Record<string, string> = {}, entry = "slider.yaml") {
  // The catalogue needs Vite, and browser tests read the files above without it.
  const { openBenchmark } = await import("../../catalog/open.ts");
  return openBenchmark(entry, memorySource(textFiles({ ...SUITE_FILES, ...files })));
}
