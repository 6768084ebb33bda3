import { expect, test } from "vitest";
import { envOf, score, turned } from "../../catalog/testing/lab.ts";
import { OBSERVATION_TERMS } from "./observation.ts";

const pose = {
  trunk: [1, -3, 1, ...turned([0, 0, 1], 90)],
  cube: [1, 0, 2, ...turned([1, 0, 0], 90)],
  wag: [0.75],
  slide: [0.5],
  velocity: { trunk: [0, 2, 0, 0, 0, 1] },
};

const CASES: [{ type: string; [key: string]: unknown }, number[]][] = [
  [{ type: "qpos" }, [...pose.trunk, 0.75, ...pose.cube, 1, 0, 1, 1, 0, 0, 0, 0.5, 0]],
  [{ type: "qvel" }, [...pose.velocity.trunk, ...new Array(15).fill(0)]],
  [{ type: "ctrl" }, [0]],
  [{ type: "sensor", sensor: "opening", scale: 2 }, [1]],
  [{ type: "joint_positions" }, [0.75]],
  [{ type: "joint_positions", joints: ["slide", "wag"], offset: "ajar", scale: [1, -1] }, [0.25, -0.25]],
  [{ type: "joint_velocities" }, [0]],
  [{ type: "joint_errors" }, [0.75]],
  [{ type: "position", body: "cube", relative_to: "base" }, [3, 0, 1]],
  [{ type: "position", body: "cube", origin: "base" }, [0, 3, 1]],
  [{ type: "orientation", body: "tail", relative_to: "trunk" }, [Math.cos(0.375), 0, 0, Math.sin(0.375)]],
  [{ type: "rotation_rows", body: "cube", rows: [1, 2] }, [0, 0, -1, 0, 1, 0]],
  [{ type: "rotation_rows", body: "cube", goal: "trunk", rows: [0] }, [0, 1, 0]],
  [{ type: "yaw", body: "trunk" }, [Math.PI / 2]],
  [{ type: "linear_velocity", body: "tail" }, [-0.3, 2, 0]],
  [{ type: "linear_velocity", body: "trunk", local: true }, [2, 0, 0]],
  [{ type: "angular_velocity", body: "trunk" }, [0, 0, 1]],
  [{ type: "gravity", body: "cube" }, [0, -1, 0]],
  [{ type: "previous_action" }, [7]],
  [{ type: "expr", value: "[1, 2]^2", scale: 2 }, [2, 8]],
  [{ type: "constant", values: [1, 2] }, [1, 2]],
  [{ type: "phase", frequency: 12.5, offsets: [0, Math.PI] }, [0, 0, 1, -1]],
  [{ type: "condition", condition: { joint_above: ["slide", 0] } }, [1]],
];

test("every term has a case", () => {
  // cameras.test.ts has the camera.
  expect(new Set([...CASES.map(([{ type }]) => type), "camera"])).toEqual(
    new Set(OBSERVATION_TERMS.map(({ name }) => name)),
  );
});

test.each(CASES)("%j", async (term, expected) => {
  const env = await envOf({ observation: [term] });
  expect([...score(env, pose, [7]).observation[term.type]]).toEqual(expected.map((value) => expect.closeTo(value, 9)));
  expect(env.observationSpaces).toMatchObject([{ name: term.type, shape: [expected.length] }]);
});

test("by default: the state, the sensors, and each body that the spec names", async () => {
  const env = await envOf({
    success: { distance_less_than: ["cube", "mark", 1] },
    failure: { touching: ["bowl", "floor"] },
  });
  const { observation } = score(env);
  expect(Object.keys(observation)).toEqual(["qpos", "qvel", "opening", "cube_pos", "mark_pos", "bowl_pos"]);
  expect([...observation.mark_pos]).toEqual([0, 3, 1]);
});
