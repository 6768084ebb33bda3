import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { stringify } from "yaml";
import { resolveConfig } from "../catalog/env-config.ts";
import { lintFile } from "../catalog/lint.ts";
import { openBenchmark } from "../catalog/open.ts";
import { layeredSource, memorySource, textFiles } from "../files/file-source.ts";
import { folderSource } from "../files/folder-source.node.ts";
import { loadRobotModel } from "./description/read-robot.ts";
import { draftRobot } from "./draft/draft-robot.ts";

const ROBOTS = "../shared/robots";
const ALOHA = readFileSync("src/suites/playground/specs/aloha.robot.yaml", "utf8").replace(/@playground.*\//, "");

function filesIn(folder: string, texts: Record<string, string> = {}) {
  return layeredSource(
    memorySource(textFiles({ "aloha.robot.yaml": ALOHA, ...texts })),
    folderSource(`${ROBOTS}/${folder}`),
  );
}

async function open(path: string, files: ReturnType<typeof filesIn>) {
  const benchmark = await openBenchmark(path, files);
  const [scenario] = benchmark.select(resolveConfig(benchmark)).scenarios;
  const env = await scenario.createEnv();
  onTestFinished(() => env.close());
  return { scenario, env };
}

async function drafted(folder: string, model: string) {
  const physics = await loadRobotModel(filesIn(folder), "", model);
  const draft = draftRobot(physics);
  physics.close();
  return { draft, "draft.yaml": stringify({ model, ...draft }) };
}

describe("ALOHA", () => {
  test("a handover from right to left counts only in that order", async () => {
    const scene = readFileSync(`${ROBOTS}/aloha/mjx_hand_over.xml`, "utf8")
      .replace('<body name="box"', '<body name="cube"')
      .replace('"home"', '"neutral_pose"');
    const spec = `
name: handover
instruction: Pick up the cube with the right arm and hand it to the left.
scene: handover.xml
robots: { aloha: aloha.robot.yaml }
default_robot: aloha
max_steps: 400
action: { type: end_effector, rotation: full }
init_state:
  - keyframe: neutral_pose
  - randomize: { type: uniform, body: cube, low: [0.0, -0.1, 0.031], high: [0.2, 0.1, 0.031] }
success:
  sequence:
    - all: [{grasped: [cube, right/]}, {body_above_z: [cube, 0.08]}]
    - hold: {steps: 10, all: [{grasped: [cube, left/]}, {not: {touching: [right/base_link, cube]}}, {body_above_z: [cube, 0.08]}]}
failure: {body_below_z: [cube, -0.1]}
collision: {touching: [left/base_link, right/base_link]}`;
    const files = filesIn("aloha", { "handover.xml": scene, "sketch.yaml": spec });
    // This model's arms pass through each other.
    expect((await lintFile(files, "sketch.yaml")).diagnostics).toMatchObject([{ code: "no-collision", line: 17 }]);
    const { env } = await open("sketch.yaml", files);
    expect(env.actionSpace.labels?.slice(6, 8)).toEqual(["left/gripper", "right/x"]);

    const { index, model } = env.physics;
    const [inLeft, inRight] = [1, 2].map((key) => model.key_qpos.slice(key * index.nq, (key + 1) * index.nq));
    const succeeds = (first: Float64Array, then: Float64Array) => {
      env.reset({ seed: 0 });
      return [first, ...Array(10).fill(then)].map((qpos) => env.scoreState({ qpos }).info.success).at(-1);
    };
    expect([succeeds(inRight, inLeft), succeeds(inLeft, inRight), succeeds(inLeft, inLeft)]).toEqual([
      true,
      false,
      false,
    ]);
  });
});

test.each([
  [
    "aloha",
    "mjx_aloha.xml",
    14,
    { arms: { left: { gripper: { open: 0.037 } }, right: { tool: { site: "right/gripper" } } } },
  ],
  ["so101", "so101.xml", 6, { gripper: { closed: -0.17453, palm: "gripper" }, tool: { site: "gripperframe" } }],
  ["shadow-hand", "left_hand.xml", 20, { gripper: { palm: "lh_palm" } }],
  ["leap", "leap_rh_mjx.xml", 16, { gripper: { fingers: ["if_bs", "mf_bs", "rf_bs", "th_mp"] } }],
  ["spot", "spot_mjx.xml", 12, { base: "body", gripper: undefined }],
  ["h1", "h1_mjx_feetonly.xml", 19, { base: "pelvis", arms: undefined }],
])("the draft for %s puts it on a floor, under joint targets", async (folder, model, size, facts) => {
  const { draft, ...texts } = await drafted(folder, model);
  expect(draft).toMatchObject(facts);
  const spec = stringify({ robots: { it: "draft.yaml" }, default_robot: "it", action: "joint_targets" });
  const { env } = await open("spec.yaml", filesIn(folder, { ...texts, "spec.yaml": spec }));
  expect(env.actionSpace.shape).toEqual([size]);
});

test.each([
  ["shadow-hand", "right_hand.xml", "scene_right.xml", "object", [], /FJ[03]$/],
  ["leap", "leap_rh_mjx.xml", "scene_mjx_cube.xml", "cube", [{ keyframe: "home" }], /_(mcp|pip|ipl)$/],
])(
  "the %s grasps what it closes on, and not what lies in it",
  async (folder, model, scene, body, init_state, flexing) => {
    const { draft: _, ...texts } = await drafted(folder, model);
    const observation = [{ type: "condition", condition: { grasped: [body] } }];
    const action = { type: "joint_targets", max_delta: 0.04 };
    const spec = stringify({
      scene,
      robots: { it: "draft.yaml" },
      default_robot: "it",
      init_state,
      action,
      observation,
    });
    const { env } = await open("spec.yaml", filesIn(folder, { ...texts, "spec.yaml": spec }));
    const flex = (sign: number) => {
      const action = (env.actionSpace.labels ?? []).map((label) => (flexing.test(label) ? sign : 0));
      return Array.from({ length: 60 }, () => env.step(action).observation.condition[0]).at(-1);
    };
    env.reset({ seed: 0 });
    expect([flex(0), flex(1), flex(-1)]).toEqual([0, 1, 0]);
  },
);
