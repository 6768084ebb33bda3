import { describe, expect, test } from "vitest";
import { vec3At } from "../math/vector.ts";
import { compileCount } from "../physics/engine/compile.ts";
import { engineHandles } from "../physics/engine/engine-physics.ts";
import { findId } from "../physics/scene-index.ts";
import { mjcf, refusal } from "../physics/testing/scenes.ts";
import { registeredRobotFile, robotNames } from "./description/registry.ts";
import { EGRET, HERON } from "./testing/user-arms.ts";
import { about, worldOf } from "./testing/worlds.ts";

const ARM7 = { robot: { name: "arm7" } };
const lever = (name: string) => `<body name="${name}"><body><joint name="${name}"/><geom size=".1"/></body></body>`;
const levers = (...names: string[]) => ({
  "scene.xml": mjcf(
    names.map(lever).join(""),
    `<actuator>${names.map((name) => `<motor joint="${name}"/>`).join("")}</actuator>`,
  ).replace("<mujoco", `<mujoco model="rig"`),
});

describe("an added robot", () => {
  // The others need asset packs, and are tested with their suites.
  const bundled = robotNames().filter((name) => name !== "sawyer" && registeredRobotFile(name));
  test.each(bundled)("%s stands still at home on a floor", async (name) => {
    const { physics, robot } = await worldOf({}, { robot: { name } });
    const home = [...physics.data.qpos];
    expect(physics.index.bodies[robot.base].name).toBe("robot/base");
    physics.step(500);
    expect([...physics.data.qpos]).toEqual(about(home, 2));
  });

  test("goes to the mount site through every frame above it, and is arm7 unless named", async () => {
    const scene = mjcf(
      `<body pos="1 0 0" euler="0 0 90"><frame pos="1 0 0"><site name="robot_mount" pos="0 0 .5"/></frame></body>`,
    );
    const { robot, toolPose } = await worldOf({ "scene.xml": scene });
    expect([robot.name, toolPose().position]).toEqual(["arm7", about([1, 1.42, 0.75], 3)]);
    const moved = await worldOf(
      { "scene.xml": scene },
      { robot: { name: "arm6" }, mount: { pos: [0, 0, 1], yaw: Math.PI } },
    );
    expect(moved.toolPose().position).toEqual(about([-0.42, 0, 1.25], 3));
  });

  test("a mount site that can move is refused at its line", async () => {
    const scene = mjcf(`<body><joint/><geom size="1"/>\n<site name="robot_mount"/></body>`);
    expect(await refusal(worldOf({ "scene.xml": scene }))).toMatchObject({ code: "bad-mount", details: { line: 2 } });
  });

  test("keeps its names apart from the scene's, and owns only its own parts", async () => {
    const { physics, robot } = await worldOf(levers("joint1"), { ...ARM7, mount: { pos: [1, 0, 0], yaw: 0 } });
    expect(physics.index.joints[robot.arms[0].joints[0]].name).toBe("robot/joint1");
    expect(robot.actuators).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
    expect(robot.bodies.indexOf(true)).toBe(3);
  });

  test("lends the options that the scene leaves unset", async () => {
    const { physics } = await worldOf({ "scene.xml": mjcf("", `<option impratio="3"/>`) }, ARM7);
    const { mujoco, model } = engineHandles(physics);
    expect([model.opt.impratio, model.opt.integrator]).toEqual([3, mujoco.mjtIntegrator.mjINT_IMPLICITFAST.value]);
  });

  test("its keyframe moves only it, and the scene's only the scene", async () => {
    const scene = mjcf(lever("door"), `<keyframe><key name="ajar" qpos="0.5"/></keyframe>`);
    const { physics } = await worldOf({ "scene.xml": scene }, ARM7);
    const [home, held] = [[...physics.data.qpos.slice(1)], [...physics.data.ctrl]];
    physics.applyKeyframe(findId(physics.index, "keyframes", "ajar") as number);
    expect([[...physics.data.qpos], [...physics.data.ctrl]]).toEqual([[0.5, ...home], held]);
    physics.data.qpos.fill(0.01);
    physics.applyKeyframe(findId(physics.index, "keyframes", "home") as number);
    expect([...physics.data.qpos]).toEqual([0.01, ...home]);
  });

  test("a floating robot's keyframe counts from its mount", async () => {
    const texts = {
      "puck.xml": mjcf(
        `<geom type="plane" size="1 1 1"/><body name="puck"><freejoint/><geom size=".1"/></body>`,
        `<keyframe><key name="home" qpos="1 0 .3 1 0 0 0"/></keyframe>`,
      ),
      "puck.yaml": "model: puck.xml",
    };
    const { physics } = await worldOf(texts, {
      robot: { name: "puck", file: "puck.yaml" },
      mount: { pos: [5, 0, 0], yaw: Math.PI / 2 },
    });
    const expected = about([5, 1, 0.3, Math.SQRT1_2, 0, 0, Math.SQRT1_2], 9);
    expect([...physics.data.qpos]).toEqual(expected);
    physics.applyKeyframe(0);
    expect([[...physics.data.qpos], physics.index.geoms.length]).toEqual([expected, 2]);
  });

  test("an unknown one gets a suggestion", async () => {
    const error = await refusal(worldOf({}, { robot: { name: "rovr" } }));
    expect(error).toMatchObject({ code: "unknown-robot", details: { suggestion: "rover" } });
  });

  test("is not compiled again", async () => {
    await worldOf({}, ARM7);
    const before = compileCount();
    await worldOf({}, ARM7);
    expect(compileCount()).toBe(before);
  });
});

describe("a scene's own robot", () => {
  test("takes the given name, or else the model's", async () => {
    expect((await worldOf(levers("a"))).robot).toMatchObject({ name: "rig", base: 1, bodies: [false, true, true] });
    expect((await worldOf(levers("a"), { robot: { name: "mine" } })).robot.name).toBe("mine");
    expect((await worldOf({})).robot).toBeUndefined();
  });

  test("may have names that look like an added robot's", async () => {
    const scene = levers("robot/a")["scene.xml"].replace(
      "</mujoco>",
      `<keyframe><key qpos="0.5"/></keyframe></mujoco>`,
    );
    const { physics } = await worldOf({ "scene.xml": scene });
    physics.applyKeyframe(0);
    expect(physics.data.qpos[0]).toBe(0.5);
    expect((await refusal(worldOf({ "scene.xml": scene }, { mount: { pos: [1, 0, 0], yaw: 0 } }))).code).toBe(
      "bad-mount",
    );
  });

  test("of several, is only the one that is named", async () => {
    expect((await worldOf(levers("a", "b"))).robot).toBeUndefined();
    expect((await worldOf(levers("a", "b"), { robot: { name: "b" } })).robot).toMatchObject({
      base: 3,
      actuators: [1],
    });
  });

  test("a known robot that the scene lacks is an error, not a label", async () => {
    const error = await refusal(worldOf(levers("a"), ARM7));
    expect(error).toMatchObject({
      code: "robot-not-in-scene",
      message: expect.stringMatching(/scene.xml.*"arm7".*mount/),
    });
  });

  test.each([
    ["heron/heron.xml", "heron/heron.robot.yaml"],
    ["ros/urdf/egret.urdf", "egret.robot.yaml"],
  ])("%s is bound through its robot file", async (scene, file) => {
    const { physics, robot } = await worldOf({ ...HERON, ...EGRET }, { scene, robot: { name: "mine", file } });
    expect([physics.index.actuators.length, robot.arms[0].home[3]]).toEqual([8, 1.75]);
    expect(vec3At(physics.data.xpos, robot.base)).toEqual([0, 0, 0]);
  });

  test("a URDF scene gets servos, unless another robot is added to it", async () => {
    const scene = "ros/urdf/egret.urdf";
    expect((await worldOf(EGRET, { scene })).robot).toMatchObject({ name: "egret", actuators: { length: 8 } });
    const { physics } = await worldOf(EGRET, { scene, robot: { name: "rover" }, mount: { pos: [2, 0, 0], yaw: 0 } });
    expect(physics.index.actuators).toHaveLength(2);
  });
});
