import { SLIDER_SCENE } from "../../../runs/testing/slider.ts";

/** A red puck that starts left of the picture's middle and above it. It passes the goal from some starts only. */
export const SEEN_FILES = {
  "slider.xml": SLIDER_SCENE.replace('mass="1"', 'mass="1" rgba="1 0 0 1"'),
  "seen.yaml": `name: seen
scene: slider.xml
max_steps: 8
variables:
  manner: { choice: [gently, "très vite 🚀"] }
instruction: Push the puck $manner.
cameras:
  side: { pos: [0, -0.8, -0.1], look_at: [0, 0, -0.1] }
init_state:
  - randomize: { type: uniform, joint: rail, low: -0.2, high: 0 }
observation:
  - { type: joint_positions, name: qpos }
  - { type: joint_velocities, name: qvel }
  - { type: camera, name: image, camera: side, width: 48, height: 32 }
  - { type: camera, name: depth, camera: side, width: 4, height: 2, kind: depth }
success:
  joint_above: [rail, 0.2]
dense_reward:
  - term: { type: joint_progress, joint: rail, weight: 5 }
`,
  "push.js": "export const act = ({ qpos, qvel }) => [25 - 10 * qpos[0] - 2 * qvel[0]];",
};
