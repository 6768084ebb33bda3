import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SEEN_FILES } from "../../src/records/datasets/testing/seen-slider.ts";
import { serve } from "../support/evaluator.ts";
import { forThisTest } from "../support/for-this-test.ts";
import { learningPython, runPython } from "../support/python.ts";
import { recordSeen } from "./seen.ts";

// More episodes than one file holds, and two numbers in an action, since LeRobot cannot train on one.
const { cwd, cli, recorded } = await recordSeen(53, {
  "slider.xml": SEEN_FILES["slider.xml"].replace("</actuator>", '<motor joint="rail"/></actuator>'),
  "push.js": SEEN_FILES["push.js"].replace("]];", "], qpos[0]];"),
  "task.yaml": "benchmark: seen\nn_episodes: 1\n",
});
const env = {
  BENCHWRIGHT_PYTHON: learningPython(),
  HF_HOME: join(cwd, "cache"),
  HF_HUB_OFFLINE: "1",
  OMP_NUM_THREADS: "1",
};
const python = (source: string) => runPython(learningPython(), source, { cwd, env });

const READ_AND_TRAIN = `
import sys, numpy as np
from lerobot.datasets.lerobot_dataset import LeRobotDataset
from lerobot.datasets.dataset_tools import delete_episodes
from lerobot.scripts.lerobot_train import main

dataset = LeRobotDataset("local/seen", root="demos")
recorded, exact = json.load(open("seen.json")), np.load("demos.npz")
frames = [dataset[index] for index in range(len(dataset))]
column = lambda key: np.stack([frame[key].numpy() for frame in frames])
joined = lambda of: np.concatenate([of(episode) for episode in recorded]).astype("float32")
equal = np.testing.assert_array_equal
equal(column("action").ravel(), joined(lambda episode: episode["actions"]))
equal(column("observation.state")[:, 0], joined(lambda episode: episode["qpos"][:-1]))
equal(column("observation.state")[:, 1], exact["observations/qvel"][:, 0].astype("float32"))
equal(column("next.reward"), joined(lambda episode: episode["rewards"]))
equal(column("next.success"), exact["terminated"])
equal(column("next.done"), exact["terminated"] | exact["truncated"])
equal(column("episode_index"), joined(lambda episode: [episode["episode"]] * episode["steps"]))
equal([frame["task"] for frame in frames], np.repeat(exact["episode_instructions"], exact["episode_lengths"]))

pixels = exact["observations/image"].transpose(0, 3, 1, 2) / 255
pictures = column("observation.images.image")
errors = [float(np.abs(pictures - other).mean()) for other in (pixels, np.roll(pixels, 1, 0), np.roll(pixels, -1, 0))]
for key, values, axes in [("action", column("action"), 0), ("observation.state", column("observation.state"), 0), ("observation.images.image", pixels, (0, 2, 3))]:
    values = values.astype(float)
    figures = {name: getattr(values, name)(axes) for name in ("min", "max", "mean", "std")}
    figures |= {f"q{percent:02}": np.percentile(values, percent, axes) for percent in (1, 10, 50, 90, 99)}
    for name, figure in figures.items():
        np.testing.assert_allclose(dataset.meta.stats[key][name].ravel(), figure, atol=1e-6, err_msg=f"{key} {name}")

# LeRobot's tools read the statistics of each episode.
fewer = delete_episodes(dataset, [50, 51, 52], output_dir="fewer")
np.testing.assert_allclose(fewer.meta.stats["action"]["mean"], column("action")[: len(fewer)].mean(0), rtol=1e-5)

sizes = "chunk_size=4 n_action_steps=3 dim_model=32 dim_feedforward=32 n_heads=2 n_encoder_layers=1 n_vae_encoder_layers=1"
sys.argv = ["lerobot-train", *"--dataset.repo_id=local/seen --dataset.root=demos --output_dir=trained --steps=3 --batch_size=4 --num_workers=0 --trackio.enable=false".split()]
sys.argv += [f"--policy.{each}" for each in f"type=act device=cpu push_to_hub=false pretrained_backbone_weights=null {sizes}".split()]
main()
print(json.dumps({"episodes": dataset.num_episodes, "fps": dataset.fps, "tasks": sorted(dataset.meta.tasks.index), "errors": errors}))`;

/** LeRobot's own loop, on the observations of a run. */
const PREDICT = `
import numpy as np, torch
from lerobot.common.control_utils import predict_action
from lerobot.policies.act.modeling_act import ACTPolicy
from lerobot.policies.factory import make_pre_post_processors

folder = "trained/checkpoints/last/pretrained_model"
policy, played = ACTPolicy.from_pretrained(folder), np.load("played.npz")
before, after = make_pre_post_processors(policy.config, folder)
state = np.hstack([played["observations/qpos"], played["observations/qvel"]]).astype("float32")
actions = []
for step, image in enumerate(played["observations/image"]):
    if step in np.cumsum(played["episode_lengths"]):
        policy.reset()
    observation = {"observation.state": state[step], "observation.images.image": image}
    actions.extend(predict_action(observation, policy, torch.device("cpu"), before, after, False)[0].tolist())
print(json.dumps([actions, played["actions"].ravel().tolist()]))`;

const [exported] = await Promise.all([cli("export seen.bwr demos"), cli("export seen.bwr demos.npz")]);
const read = await python(READ_AND_TRAIN);

test("LeRobot reads an export as it was recorded, and trains on it", () => {
  expect(exported.json()).toMatchObject({ format: "lerobot", warnings: [expect.stringContaining('lacks "depth"')] });
  expect(read).toMatchObject({
    episodes: recorded.length,
    fps: 50,
    tasks: ["Push the puck gently.", "Push the puck très vite 🚀."],
  });
  const [error, ...ofNeighbours] = read.errors;
  expect(error).toBeLessThan(2 / 255);
  expect(error).toBeLessThan(Math.min(...ofNeighbours));
  expect(
    JSON.parse(readFileSync(join(cwd, "trained/checkpoints/last/training_state/training_step.json"), "utf8")).step,
  ).toBe(3);
});

test("its checkpoint acts as in LeRobot's own loop, and only on what it was trained on", async () => {
  writeFileSync(join(cwd, "wide.yaml"), readFileSync(join(cwd, "seen.yaml"), "utf8").replace("width: 48", "width: 64"));
  const [played, wide] = await Promise.all([
    cli("run seen.yaml --policy lerobot:trained --episodes 2 --record played.bwr", env),
    cli("run wide.yaml --policy lerobot:trained/checkpoints/last", env),
  ]);
  expect(played.json()).toMatchObject({
    n_faults: 0,
    policy: { name: "lerobot:trained/checkpoints/last/pretrained_model" },
  });
  expect(wide.json().message).toContain("reads observation.images.image [3, 32, 48], and the benchmark gives");
  await cli("export played.bwr played.npz");
  const [expected, actions] = await python(PREDICT);
  expect(new Set(actions).size).toBeGreaterThan(8);
  expect(actions).toEqual(expected.map((action) => expect.closeTo(action, 4)));
});

test("an evaluator never loads a checkpoint", async () => {
  const served = await forThisTest(serve(["seen.yaml"], { folder: cwd, env }));
  const asBatch = await served.cli("submit task.yaml --policy lerobot:trained --mode batch --json".split(" "));
  expect(asBatch.json().message).toContain("never runs submitted Python");
  const subject = { case: "task", value: { benchmark: "seen", nEpisodes: 1 } };
  await expect(served.harness.submit({ subject, policy: { builtin: "lerobot:trained" } })).rejects.toMatchObject({
    code: 3,
  });
});
