import { expect, test } from "vitest";
import { configOfEnvMeta, envMetaOf } from "./env-meta.ts";

const ours = envMetaOf("robosuite/Door", { robot: "Sawyer" }, [{ name: "agentview", height: 84, width: 84 }]);
const controller = ours.env_kwargs.controller_configs;
const withKwargs = (kwargs) => ({ ...ours, env_kwargs: { ...ours.env_kwargs, ...kwargs } });
const withController = (settings) => withKwargs({ controller_configs: { ...controller, ...settings } });
const inBody = (right) => withKwargs({ controller_configs: { type: "BASIC", body_parts: { right } } });

test.each([
  ["our own", ours],
  ["one robot's name", withKwargs({ robots: "Sawyer", reward_shaping: false, camera_depths: false })],
  [
    "robosuite 1.2's names",
    withController({ damping: 1, damping_limits: [0, 10], kp: [150, 150, 150, 150, 150, 150] }),
  ],
  ["robosuite 1.5's body", inBody({ ...controller, input_ref_frame: "world", gripper: { type: "GRIP" } })],
])("an env_meta selects its task and robot: %s", (_, meta) => {
  expect(configOfEnvMeta(meta, "demo.hdf5")).toEqual({ task: "Door", robot: "Sawyer" });
});

test.each([
  [
    withController({ type: "JOINT_POSITION" }),
    'a controller with type: "JOINT_POSITION", and Benchwright has only "OSC_POSE"',
  ],
  [withKwargs({ controller_configs: null }), "JOINT_VELOCITY"],
  [withController({ control_delta: false }), "control_delta: false"],
  [withController({ kp: 300 }), "kp: 300, and Benchwright has only 150"],
  [withController({ output_max: 1 }), "output_max: 1"],
  [inBody({ ...controller, input_type: "absolute" }), 'input_type: "absolute"'],
  [withKwargs({ control_freq: 10 }), "control_freq: 10"],
  [withKwargs({ gripper_types: "Robotiq85Gripper" }), "gripper_types"],
  [withKwargs({ use_latch: false }), "use_latch: false"],
  [withKwargs({ table_full_size: [1, 1, 0.1] }), "table_full_size: [1,1,0.1], which Benchwright cannot set"],
  [withKwargs({ robots: ["Panda", "Panda"] }), 'the robots ["Panda","Panda"]'],
  [{ ...ours, env_name: "ToolHang" }, 'the task "ToolHang"'],
  [{ ...ours, type: 2 }, "not a dataset of robosuite"],
  [null, "not a dataset of robosuite"],
])("an env_meta that would play otherwise here is refused: %#", (meta, cause) => {
  expect(() => configOfEnvMeta(meta, "demo.hdf5")).toThrow(cause);
});
