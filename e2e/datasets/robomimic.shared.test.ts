import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { localFiles } from "#local-files";
import { resolveConfig } from "../../src/catalog/env-config.ts";
import { makeEnv } from "../../src/catalog/make-env.ts";
import { openBenchmark } from "../../src/catalog/open.ts";
import { useSharedPacks } from "../../src/files/packs/testing/shared-packs.ts";
import { lerobotRecipe } from "../../src/policy/python/lerobot-layout.ts";
import { bindRequest } from "../../src/policy/recipes/request.ts";
import { featuresOf } from "../../src/records/datasets/lerobot/features.ts";
import { decodeRecording } from "../../src/records/recording.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { serve } from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { learningPython, runPython } from "../support/python.ts";

useSharedPacks({ robosuite: "libero/robosuite.zip" });

const cwd = scratchFolder({
  "task.yaml": "benchmark: robosuite\nn_episodes: 1\nenv_config: {dataset_path: door.hdf5, max_steps: 2}\n",
});
const home = () => ({ BENCHWRIGHT_HOME: process.env.BENCHWRIGHT_HOME });
const cli = async (line: string) => (await benchwright([...line.split(" "), "--json"], { cwd, env: home() })).json();

// Door's start moves the door by an edit of the model, which no state holds.
const READ_AND_TRAIN = `
import gc, glob, os, h5py, mujoco, numpy as np, torch
from robomimic.config import config_factory
from robomimic.scripts.train import train
from robomimic.utils.dataset import SequenceDataset

config = config_factory("bc")
with config.values_unlocked():
    config.train.data, config.train.output_dir, config.train.batch_size = "door.hdf5", os.path.abspath("trained"), 4
    config.experiment.rollout.enabled = config.experiment.validate = config.experiment.logging.log_tb = False
    config.experiment.logging.terminal_output_to_txt = False
    config.experiment.epoch_every_n_steps = 3
    config.train.num_epochs = config.experiment.save.every_n_epochs = 1
    config.algo.actor_layer_dims = [16]
train(config, torch.device("cpu"))
gc.collect()

recorded, file = json.load(open("door.json")), h5py.File("door.hdf5", swmr=True)
keys = [*config.all_obs_keys, "door_pos", "overview_image"]
dataset = SequenceDataset("door.hdf5", keys, ["actions", "rewards", "dones", "states"], hdf5_cache_mode=None, filter_by_attribute="failed")
rows = [dataset[index] for index in range(len(dataset))]
column = lambda of: np.concatenate([of(row) for row in rows])
equal = np.testing.assert_array_equal
for key in ("actions", "rewards"):
    equal(column(lambda row: row[key]).ravel(), np.concatenate([each[key] for each in recorded]))
qpos = np.concatenate([np.reshape(each["qpos"], (each["steps"] + 1, -1))[:-1] for each in recorded])
equal(column(lambda row: row["states"])[:, 1 : 1 + qpos.shape[1]], qpos)

assets = {name: asset[()].tobytes() for name, asset in file["assets"].items()}
doors = []
for index, each in enumerate(recorded):
    demo = file[f"data/demo_{index}"]
    equal(demo["actions"][()].ravel(), each["actions"])
    equal(demo["dones"], [0] * (each["steps"] - 1) + [1])
    for key in keys:
        equal(demo["obs"][key][1:], demo["next_obs"][key][:-1])
    model = mujoco.MjModel.from_xml_string(demo.attrs["model_file"], assets)
    data = mujoco.MjData(model)
    mujoco.mj_setState(model, data, demo["states"][0], mujoco.mjtState.mjSTATE_TIME | mujoco.mjtState.mjSTATE_QPOS | mujoco.mjtState.mjSTATE_QVEL)
    mujoco.mj_forward(model, data)
    equal(data.qpos, each["qpos"][: model.nq])
    np.testing.assert_allclose(data.body("Door_door").xpos, demo["obs/door_pos"][0], atol=1e-5)
    doors.append(data.body("Door_door").xpos.tolist())

pictures = file["data/demo_0/obs/overview_image"]
print(json.dumps({"total": int(file["data"].attrs["total"]), "doors": doors, "pictures": pictures.shape, "saved": len(glob.glob("trained/**/*.pth", recursive=True))}))`;

let result: object;
beforeAll(async () => {
  result = await cli(
    'run robosuite --env-config {"task":"Door","robot":"Sawyer","max_steps":6} --policy random --episodes 2 --workers 1 --record door.bwr',
  );
  expect(await cli("export door.bwr door.hdf5 --camera overview --size 24x16")).toMatchObject({ n_episodes: 2 });
});

test("robomimic reads an export as it was recorded and trains on it, and MuJoCo loads each episode's model", async () => {
  const { traces } = decodeRecording(readFileSync(join(cwd, "door.bwr")), "door.bwr");
  const recorded = traces.map(({ actions, states }) => ({
    steps: 6,
    actions: [...actions],
    qpos: [...states.qpos],
    rewards: [...states.rewards.slice(1)],
  }));
  writeFileSync(join(cwd, "door.json"), JSON.stringify(recorded));
  const read = await runPython(learningPython(), READ_AND_TRAIN, { cwd, env: { MUJOCO_GL: "disable" } });
  expect(read).toMatchObject({ total: 12, pictures: [6, 16, 24, 3], saved: 1 });
  expect(read.doors[0]).not.toEqual(read.doors[1]);
});

test("as a dataset_path it gives the very run of its task and robot, here and on an evaluator", async () => {
  const again = await cli(
    'run robosuite --env-config {"dataset_path":"door.hdf5","max_steps":6} --policy random --episodes 2 --workers 1',
  );
  expect(again).toEqual(result);
  const served = await forThisTest(serve(["robosuite", "--datasets", "."], { folder: cwd, env: home() }));
  const attempt = (await served.cli("submit task.yaml --policy zero --json".split(" "))).stdout;
  expect(attempt).toMatch(/"task": "Door",\s*"robot": "Sawyer"|"robot": "Sawyer",[^}]*"task": "Door"/);
  const create = (dataset_path: string) =>
    served.harness.createEnv({ benchmark: "robosuite", envConfig: { dataset_path } });
  expect((await create("door.hdf5")).envConfig).toMatchObject({ task: "Door", robot: "Sawyer", dataset_path: "" });
  await expect(create("../door.hdf5")).rejects.toThrow("inside the evaluator's folder");
  const made = await makeEnv("robosuite", { envConfig: { dataset_path: join(cwd, "door.hdf5") }, visuals: false });
  expect(made.instruction).toContain("door");
  made.close();
});

test("a checkpoint gets robosuite's pictures upright, as its export has them", async () => {
  const benchmark = await openBenchmark("robosuite/Lift", localFiles());
  const config = resolveConfig(benchmark, { envConfig: { obs_mode: "image", camera_size: 8 } });
  expect(() => benchmark.select({ ...config, dataset_path: "door.hdf5" })).toThrow("cannot be read here");
  const env = await benchmark.select(config).scenarios[0].createEnv();
  const { observation } = env.reset({ seed: 0 });
  const exported = featuresOf(env, { cameras: [] }).observe(observation);
  const given = Object.fromEntries(
    bindRequest(lerobotRecipe(env.observationSpaces), env.observationSpaces)(observation, ""),
  );
  const key = "observation.images.agentview";
  const upright = env.render({ camera: "agentview", width: 8, height: 8 }).data;
  env.close();
  expect(Object.keys(given)).toEqual([...Object.keys(exported), "task"]);
  expect(exported[key]).toEqual(upright);
  expect(given[key].data.slice(0, 64)).toEqual(
    Float32Array.from(
      upright.filter((_, at) => at % 3 === 0),
      (red) => red / 255,
    ),
  );
});
