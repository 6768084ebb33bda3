import { join } from "node:path";
import { expect, test } from "vitest";
import { SHARED } from "../src/files/packs/testing/shared-packs.ts";
import { onnxModel, TYPES } from "../src/policy/testing/onnx-model.ts";
import { SLIDER_SCENE } from "../src/runs/testing/slider.ts";
import { benchwright, scratchFolder } from "./support/cli.ts";
import { HARNESS_TOKEN, serve } from "./support/evaluator.ts";
import { forThisTest } from "./support/for-this-test.ts";
import { fullPython, runPython } from "./support/python.ts";
import { startRedis, startWorker } from "./support/queue.ts";

const SPEC = `name: seen
scene: slider.xml
max_steps: 20
cameras:
  side: { pos: [0, -0.5, 0], look_at: [0, 0, 0] }
init_state:
  - randomize: { type: uniform, joint: rail, low: -0.1, high: 0 }
observation:
  - { type: camera, name: image, camera: side, width: 16, height: 8 }
  - { type: camera, name: depth, camera: side, width: 4, height: 2, kind: depth }
  - { type: camera, name: bodies, camera: side, width: 16, height: 8, kind: segmentation }
success:
  joint_above: [rail, 0.2]
`;
const HAMMER = "metaworld/hammer-v3";
const TERMS = { image: ["uint8", [8, 16, 3]], depth: ["float32", [2, 4]], bodies: ["int32", [8, 16]] };

// Each pushes as hard as the picture's brightest byte, so a blank picture would fail.
const cwd = scratchFolder({
  "slider.xml": SLIDER_SCENE,
  "seen.yaml": SPEC,
  "task.yaml": "benchmark: seen\nn_episodes: 2\n",
  "bright.js": "export const act = ({ image }) => [Math.max(...image)];",
  "bright.py": `class Bright:
    def act(self, observation):
        assert {key: [str(term.dtype), list(term.shape)] for key, term in observation.items()} == ${JSON.stringify(TERMS)}
        return [float(observation["image"].max())]
`,
  "bright.onnx": onnxModel({
    inputs: { image: { dims: [1, 3, 8, 16], type: "uint8" } },
    outputs: { action: [1, 1] },
    nodes: [
      ["Cast", ["image"], "reals", { to: TYPES.float32 }],
      ["ReduceMax", ["reals"], "most"],
      ["Flatten", ["most"], "action"],
    ],
  }),
});
const env = { BENCHWRIGHT_PYTHON: fullPython(), BENCHWRIGHT_TOKEN: HARNESS_TOKEN };
const cli = async (line: string) => (await benchwright([...line.split(" "), "--json"], { cwd, env })).json();

test("a script, a model and a Python class see the same pixels", async () => {
  const [script, ...others] = await Promise.all(
    ["bright.js", "bright.onnx", "bright.py:Bright"].map((policy) =>
      cli(`run seen.yaml --episodes 2 --workers 1 --policy ${policy}`),
    ),
  );
  expect(script).toMatchObject({ n_success: 2, renderer: { revision: 1 } });
  for (const other of others) expect(other).toMatchObject({ episodes: script.episodes });
});

test("a queue's worker scores an image policy, the receipt verifies, and ale_gym gets the arrays", async () => {
  const { url: queue } = await forThisTest(startRedis());
  const [{ url }] = await Promise.all([
    forThisTest(serve(["seen.yaml", "--queue", queue], { folder: cwd })),
    forThisTest(startWorker(queue)),
  ]);
  const [, terms] = await Promise.all([
    cli(`submit task.yaml --policy bright.onnx --receipt receipt.json --evaluator ${url}`),
    runPython(
      fullPython(),
      `import ale_gym
with ale_gym.make("${url}", "seen") as env:
    observation, _ = env.reset(seed=0)
    assert env.observation_space.contains(observation) and observation["image"].any()
    print(json.dumps({key: [str(term.dtype), term.shape] for key, term in observation.items()}))`,
      { env },
    ),
  ]);
  expect(terms).toEqual(TERMS);
  await cli(`seeds rotate --all --evaluator ${url}`);
  expect(await cli(`verify receipt.json --evaluator ${url}`)).toMatchObject({
    status: "verified",
    receipt: { mode: "batch", metrics: { success_rate: 1 }, renderer: { revision: 1 } },
  });
});

test("a receipt of a suite with images names its stand-ins, has practice's digest, and verifies", async () => {
  const envConfig = JSON.stringify({ obs_mode: "image", camera_size: 16 });
  const folder = scratchFolder({ "task.yaml": `{benchmark: ${HAMMER}, n_episodes: 1, env_config: ${envConfig}}` });
  const local = async (line: string) =>
    (
      await benchwright([...line.split(" "), "--json"], { cwd: folder, env: { ...env, BENCHWRIGHT_HOME: folder } })
    ).json();
  await local(`assets add metaworld --from ${join(SHARED, "metaworld/assets")}`);
  const served = await forThisTest(serve([HAMMER], { folder }));
  const [practice] = await Promise.all([
    local(`run ${HAMMER} --policy zero --episodes 1 --env-config ${envConfig}`),
    served.cli("submit task.yaml --policy zero --receipt receipt.json".split(" ")),
  ]);
  await served.cli(["seeds", "rotate", "--all"]);
  expect(await local(`verify receipt.json --evaluator ${served.url}`)).toMatchObject({
    status: "verified",
    receipt: { origin: "served", benchmark_digest: practice.digest, renderer: { stand_ins: [expect.any(String)] } },
  });
});
