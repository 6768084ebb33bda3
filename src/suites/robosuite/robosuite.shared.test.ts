import { describe, expect, test } from "vitest";
import { openBenchmark } from "../../catalog/open.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { memorySource } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { fromRotationVector, multiply, quatAt } from "../../math/quaternion.ts";
import { add, distance, scale, subtract, vec3At } from "../../math/vector.ts";
import { ARM_NAMES } from "../../robots/description/robosuite/arms.ts";
import { describeInvariants, play } from "../../runs/testing/invariants.ts";
import { TASK_NAMES } from "./names.ts";
import {
  largestGap,
  modelDifferences,
  observationGap,
  open,
  recorded,
  recordedText,
  startDifferences,
  startOf,
} from "./testing/recordings.ts";

useSharedPacks({ robosuite: "libero/robosuite.zip" });

const RECORDED = [...TASK_NAMES.map((task) => [task, "Panda"]), ["Lift", "Sawyer"], ["Lift", "IIWA"]];
const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

async function startRecorded(task: string, robot: string) {
  const recording = recorded(`robosuite/${task}_${robot}`);
  const size = /size="([^"]+)"[^>]*name="cube_g0"/.exec(recordedText(`robosuite/${task}_${robot}.xml`))?.[1];
  const { env } = await open("robosuite", { robot, envConfig: { task } });
  const { qpos0: qpos, body_poses } = recording;
  const options = { qpos, body_poses, ...(size && { cube_size: size.split(" ").map(Number) }) };
  return { env, recording, ...env.reset({ options }) };
}

describe.each(RECORDED)("%s with the %s", (task, robot) => {
  test("has the recorded model, keys and first observation", async () => {
    const { env, recording, observation } = await startRecorded(task, robot);
    expect(modelDifferences(env, recording.model)).toEqual([]);
    expect(Object.keys(observation)).toEqual([...Object.keys(recording.obs0), "robot0_proprio-state", "object-state"]);
    expect(observationGap(observation, recording.obs0).gap).toBeLessThan(1e-6);
    const joined = [...observation["robot0_proprio-state"], ...observation["object-state"]];
    expect(joined).toEqual(Object.keys(recording.obs0).flatMap((key) => [...observation[key]]));
  });

  test("moves its arm as recorded until it touches something, and then succeeds too", async () => {
    const { env, recording } = await startRecorded(task, robot);
    let hasTouched = false;
    let gap = 0;
    for (const { action, qpos, robot_contact } of recording.steps) {
      env.step(action);
      hasTouched ||= robot_contact;
      if (!hasTouched) gap = Math.max(gap, largestGap(env.physics.data.qpos.slice(0, 7), qpos.slice(0, 7)));
    }
    expect(gap).toBeLessThan(1e-4);
    expect(env.summary().success).toBe(true);
  });

  test("gives the recorded reward and verdict, one substep before each recorded state", async () => {
    const { env, recording } = await startRecorded(task, robot);
    const { index } = env.physics;
    for (const { qpos, qvel, action, reward, success } of recording.steps) {
      // The original scores poses and contacts from before its last Euler step, but the door's joints as they are after it.
      const isOpen = task === "Door" && env.scoreState({ qpos }).info.success;
      const result = env.scoreState({ qpos: isOpen ? qpos : stepBack(env, qpos, qvel, -index.timestep), qvel }, action);
      expect(result.info.success).toBe(success);
      const latchLag = task === "Door" ? (0.25 * Math.abs(qvel.at(-1)) * index.timestep) / (Math.PI / 2) : 0;
      expect(Math.abs(result.reward - reward)).toBeLessThan(latchLag + 1e-9);
    }
  });

  test("draws starts from the recorded ranges", async () => {
    const { env, recording } = await startRecorded(task, robot);
    const bodies = Object.keys(recording.body_poses);
    const draws = seeds(40).map((seed) => startOf(env, seed, bodies));
    expect(startDifferences(recording.resets, bodies, draws)).toEqual([]);
  });
});

/** Undoes an Euler step. */
function stepBack({ physics }: SimulatedEnv, qpos: number[], qvel: number[], seconds: number) {
  const before = [...qpos];
  for (const { type, qposAddress: at, dofAddress: dof } of physics.index.joints) {
    if (type !== "free") {
      before[at] += seconds * qvel[dof];
      continue;
    }
    const turn = fromRotationVector(scale(vec3At(qvel.slice(dof), 1), seconds));
    const position = add(vec3At(qpos.slice(at), 0), scale(vec3At(qvel.slice(dof), 0), seconds));
    before.splice(at, 7, ...position, ...multiply(quatAt(qpos.slice(at + 3), 0), turn));
  }
  return before;
}

test.each(ARM_NAMES)("the reference lifts the cube with the %s on at least 18 of 20 seeds", async (robot) => {
  const { scenario, env } = await open("robosuite/Lift", { robot, envConfig: { max_steps: 80 } });
  const outcomes = await play(scenario, env, "reference", seeds(20), { untilSuccess: true });
  expect(outcomes.filter(({ success }) => success).length).toBeGreaterThanOrEqual(18);
});

test.each(ARM_NAMES.flatMap((robot) => TASK_NAMES.map((task) => [task, robot])))(
  "%s starts unsolved and runs with the %s",
  async (task, robot) => {
    const { scenario, env } = await open(`robosuite/${task}`, { robot, envConfig: { max_steps: 10 } });
    const [outcome] = await play(scenario, env, "random", [0]);
    expect(outcome).toMatchObject({ steps: 10, success: false });
    expect(outcome.fault).toBeFalsy();
  },
);

test("a bad reset option is refused by name", async () => {
  const { env } = await open("robosuite/Lift");
  expect(() => env.reset({ options: { qpos: [0] } })).toThrow("qpos must be a list of 16 numbers");
  expect(() => env.reset({ options: { body_poses: { table: { pos: [0, 0, 0] } } } })).toThrow("body_poses must be");
  expect(() => env.reset({ options: { body_poses: { tabel: { pos: [0, 0, 0], quat: [1, 0, 0, 0] } } } })).toThrow(
    'Did you mean "table"?',
  );
});

test.each(ARM_NAMES)("a spec drives the %s with osc_pose", async (robot) => {
  const spec = `{name: own, scene: "@benchwright/scenes/floor.xml", default_robot: ${robot}, mount: {pos: [0, 0, 0.5]}, max_steps: 200, action: {type: osc_pose}}`;
  const { env } = await open("own.yaml", {}, { "own.yaml": spec });
  const tool = () => vec3At(env.physics.data.xpos, env.robots[0].arms[0].tool?.body ?? 0);
  env.reset();
  const target = add(tool(), [0.05, 0.1, 0.1]);
  for (let step = 0; step < 100; step++) env.step([...scale(subtract(target, tool()), 20), 0, 0, 0, -1]);
  expect(distance(tool(), target)).toBeLessThan(0.005);
});

describeInvariants("robosuite/Lift", () => openBenchmark("robosuite/Lift", memorySource(new Map())), {
  envConfig: { max_steps: 80 },
  referenceEpisodes: 2,
});
