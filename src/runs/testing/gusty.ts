const SCENE = `<mujoco><worldbody>
  <geom type="plane" size="0 0 1"/>
  <body name="cart" pos="0 2 0.2"><joint name="rail" type="slide" axis="1 0 0" damping="1"/><geom size=".1" mass="1"/></body>
  <body name="block" pos="0 0 0.3"><freejoint/><geom type="box" size=".1 .05 .08" mass="1"/></body>
</worldbody><actuator><motor name="drive" joint="rail" ctrlrange="-1 1"/></actuator></mujoco>`;

const SPEC = `name: gusty
instruction: Push $side.
scene: gusty.xml
max_steps: 200
metric_name: episode_reward
variables:
  side: { choice: { left: -1, right: 1 }, every: [0.1, 0.3] }
  turn: { rotation: uniform, when: { body_above_z: [block, 0.3] } }
init_state:
  - randomize: { type: rotation, body: block }
  - randomize: { type: normal, spin: block, mean: [0, 0, 0], std: [1, 1, 1] }
  - randomize: { type: uniform, size: block, low: 0.8, high: 1.2 }
events:
  - { every: [0.2, 0.5], push: { body: block, newtons: [5, 20], seconds: [0.01, 0.1] } }
  - { at: 1, every: 1, kick: { body: block, speed: [0.5, 1] } }
  - { every: 0.7, randomize: { type: uniform, gain: drive, low: 0.5, high: 2 } }
  - { when: { at_rest: [block, 0.1, 1] }, set: { body: block, pos: [0, 0, 0.4], quat: $turn } }
observation:
  - { type: qvel, noise: 0.1, history: 2, delay: 1 }
dense_reward:
  - term: { type: expr, value: "$side * ctrl[0]" }
`;

/** A benchmark with every kind of draw and event. `obey.js` earns 200 only if it hears each change of the instruction. */
export const GUSTY_FILES = {
  "gusty.xml": SCENE,
  "gusty.yaml": SPEC,
  "obey.js": 'export const act = (_, { instruction }) => [instruction === "Push left." ? -1 : 1];',
};
