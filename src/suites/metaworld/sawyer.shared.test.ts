import { expect, test } from "vitest";
import { lintFile } from "../../catalog/lint.ts";
import { openBenchmark, openBundle } from "../../catalog/open.ts";
import { withInstalledFiles } from "../../catalog/sources.ts";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { distance, vec3At } from "../../math/vector.ts";
import { drive } from "../../robots/control/controller.ts";
import { createController } from "../../robots/control/controllers.ts";
import { buildWorld } from "../../robots/world.ts";
import { describeInvariants } from "../../runs/testing/invariants.ts";
import { scenePath } from "./task.ts";
import { TASKS } from "./tasks/index.ts";

useSharedPacks({ metaworld: "metaworld/assets" });

const EXAMPLE = "@benchwright/examples/sawyer-lift/sawyer-lift.yaml";
const NO_FILES = memorySource(new Map());

describeInvariants("the example spec", () => openBenchmark(EXAMPLE, NO_FILES));

test("the example has no diagnostics, and its bundle opens again", async () => {
  expect((await lintFile(NO_FILES, EXAMPLE)).diagnostics).toEqual([]);
  const { bundle, digest } = await openBenchmark(EXAMPLE, NO_FILES);
  expect((await openBundle(bundle)).digest).toBe(digest);
});

test.each([
  ["in its own scene", { scene: scenePath(TASKS.reach) }, [0, 0.6, 0.2]],
  [
    "added to another",
    { scene: "@benchwright/scenes/floor.xml", mount: { pos: [1, 0, 0], yaw: Math.PI } },
    [1, -0.6, 0.2],
  ],
])("the Sawyer, %s, rests at home and follows end-effector actions", async (_, where, home) => {
  const {
    physics,
    robots: [robot],
  } = await buildWorld({
    files: withInstalledFiles(NO_FILES),
    robot: { name: "sawyer" },
    ...where,
  });
  const config = { type: "end_effector", max_move: 0.002, max_turn: 0.01, rotation: "fixed" } as const;
  const controller = createController([config], physics, [robot], 5 * physics.index.timestep);
  const handAfter = (steps: number, action: number[]) => {
    for (let step = 0; step < steps; step++) {
      drive(physics, controller, Float64Array.from(action), 5);
      physics.forward();
    }
    return vec3At(physics.data.xpos, robot.arms[0].tool.body);
  };
  robot.goHome();
  controller.start();
  const rest = handAfter(40, [0, 0, 0, -1]);
  expect(distance(rest, home)).toBeLessThan(0.015);
  handAfter(50, [1, 0, 1, -1]);
  expect(distance(handAfter(40, [0, 0, 0, -1]), [rest[0] + 0.1, rest[1], rest[2] + 0.1])).toBeLessThan(0.01);
  physics.close();
});

test("a mocap body that does not drag the tool is refused", async () => {
  const text = `model: "@benchwright/robots/sawyer/sawyer.xml"\nbase: base\ntool: { body: right_l6 }\nmocap: mocap\n`;
  const { diagnostics } = await lintFile(memorySource(textFiles({ "a.robot.yaml": text })), "a.robot.yaml", "robot");
  expect(diagnostics).toMatchObject([{ path: ["mocap"], message: expect.stringContaining("welded") }]);
});
