// Scenes as specs use them: what a start does to the engine's state, and what lint says about a model.
import { describe, expect, test } from "vitest";
import type { SimulatedEnv } from "../env/env.ts";
import { mjcf, TETRAHEDRON } from "../physics/testing/scenes.ts";
import { about } from "../robots/testing/worlds.ts";
import { lintFile } from "./lint.ts";
import { openBenchmark } from "./open.ts";
import { diagnosticsOf, envOf, sourceOf } from "./testing/lab.ts";

type Files = Record<string, string>;

const ADDED = {
  scene: "floor.xml",
  robots: { a: "arm.robot.yaml" },
  default_robot: "a",
  mount: { pos: [0, 0, 0], yaw: 0 },
};
const LINK = `<body name="l" pos="0 0 1"><joint name="j" axis="0 1 0" range="-2 2" damping="5"/>
  <geom type="capsule" fromto="0 0 0 .3 0 0" size=".02"/></body>`;

function armFiles(sections: string, scene = ""): Files {
  return {
    "floor.xml": mjcf("", scene),
    "arm.xml": mjcf(LINK, `<compiler angle="radian"/>${sections}`),
    "arm.robot.yaml": "model: arm.xml\narm_joints: [j]",
  };
}

async function revisionOf(spec: Record<string, unknown>, files: Files) {
  return (await openBenchmark("spec.yaml", sourceOf(spec, files))).revision;
}

/** The `qpos` after each step. */
function run(env: SimulatedEnv, action: number[], steps = 25) {
  return Array.from({ length: steps }, () => {
    env.step(action);
    return [...env.physics.data.qpos];
  });
}

async function warningsOf(spec: Record<string, unknown>, files: Files) {
  return (await diagnosticsOf(spec, files)).filter(({ origin }) => origin);
}

describe.each([
  [`<position joint="j" kp="200" dampratio="1" timeconst=".2"/>`, [1.5]],
  [`<position joint="j" kp="200" delay=".05" nsample="30"/>`, [1.5]],
  [
    `<general joint="j" dyntype="filter" dynprm=".2" gear="2" gainprm="50" biastype="affine" biasprm="0 -100 -1"/>`,
    [6],
  ],
  [`<intvelocity joint="j" kp="200" actrange="-2 2"/>`, [0]],
  [`<pid joint="j" kp="200" ki="5" slewmax="1"/>`, [1.5, 0]],
  [`<pid joint="j" kp="200" delay=".05" nsample="30"/>`, [1.5, 0]],
  [`<dcmotor joint="j" motorconst="1" resistance="1" input="pos" controller="200 0 1 1"/>`, [1.5]],
])("%s stays at 1.5 rad", (actuator, action) => {
  const weightless = `<option integrator="implicitfast" gravity="0 0 0"/>`;
  const arm = (key: string) =>
    armFiles(`${weightless}<actuator>${actuator}</actuator><keyframe>${key}</keyframe>`, weightless);
  const up = `<key name="up" qpos="1.5"/>`;

  test.each([
    ["from home", `<key name="home" qpos="1.5"/>`, []],
    ["after set", up, [{ set: { joint: "j", value: 1.5 } }, { settle: 0.1 }]],
    ["after a draw", up, [{ randomize: { type: "choice", joint: "j", values: [1.5] } }]],
    ["after its keyframe", up, [{ keyframe: "up" }]],
  ])("%s", async (_, key, init_state) => {
    const env = await envOf({ ...ADDED, init_state }, { files: arm(key) });
    expect(run(env, action).flat()).toEqual(about(Array(25).fill(1.5), 9));
    expect(await revisionOf({ ...ADDED, init_state }, arm(key))).toBe(2);
  });
});

describe("a filtered servo", () => {
  const filtered = `<actuator><position joint="j" kp="200" timeconst=".2"/></actuator>`;

  test("that starts at 0 is at revision 1", async () => {
    expect(await revisionOf(ADDED, armFiles(filtered))).toBe(1);
  });

  test.each([
    [["down", "up"], 2],
    [["down", "low"], 1],
  ])("whose keyframe a task picks from %j is at revision %d", async (values, revision) => {
    const files = armFiles(
      `${filtered}<keyframe><key name="down"/><key name="low"/><key name="up" qpos="1"/></keyframe>`,
    );
    const env_config_schema = { pose: { type: "enum", values, default: "down", desc: "The pose" } };
    expect(await revisionOf({ ...ADDED, env_config_schema, init_state: [{ keyframe: "$pose" }] }, files)).toBe(
      revision,
    );
  });

  test.each([
    [`qpos="1" ctrl="1.2" act=".5"`, 0.5],
    [`qpos="1" ctrl="1.2"`, 1.2],
  ])("starts from the keyframe %s at %d", async (key, activation) => {
    const files = armFiles(`${filtered}<keyframe><key name="up" ${key}/></keyframe>`);
    const env = await envOf({ ...ADDED, init_state: [{ keyframe: "up" }] }, { files });
    expect([...env.physics.data.act]).toEqual([activation]);
  });
});

test("the scene's keyframe leaves an added robot's activations alone", async () => {
  const arm = `<actuator><position joint="j" kp="200" timeconst=".2"/></actuator><keyframe><key name="home" qpos="1"/></keyframe>`;
  const files = armFiles(arm, `<keyframe><key name="laid"/></keyframe>`);
  const settled = { ...ADDED, init_state: [{ settle: 0.2 }] };
  for (const spec of [settled, { ...ADDED, init_state: [{ settle: 0.2 }, { keyframe: "laid" }] }])
    expect([...(await envOf(spec, { files })).physics.data.act]).toEqual([1]);
});

describe("joint_targets drives a tendon's servo", () => {
  const finger = (actuators: string) =>
    mjcf(
      `<site name="palm" pos="0 .02 0"/><body name="prox"><joint name="j1" range="0 90"/><geom size=".01" pos=".02 0 0"/>
      <body pos=".04 0 0"><joint name="j2" range="0 90"/><geom size=".01" pos=".02 0 0"/><site name="pad" pos=".02 0 0"/>
      <body pos=".04 0 0"><joint name="j3" range="0 90"/><geom size=".01" pos=".02 0 0"/></body></body></body>`,
      `<default><joint damping=".01" armature=".001"/><position kp=".1" kv=".001"/></default>
      <tendon><fixed name="t"><joint joint="j2" coef="1"/><joint joint="j3" coef="1"/></fixed>
        <spatial name="cord"><site site="pad"/><site site="palm"/></spatial></tendon>
      <actuator><position joint="j1"/>${actuators}</actuator>`,
    );
  const CURL = `<position name="curl" tendon="t" gear="2" ctrlrange="0 6"/>`;
  const spec = (action = {}) => ({ scene: "s.xml", action: { type: "joint_targets", ...action } });

  test("to the sum that is asked for", async () => {
    const files = { "s.xml": finger(CURL) };
    const env = await envOf(spec(), { files });
    expect(env.actionSpace).toMatchObject({ labels: ["j1", "t"], low: [0, 0], high: [Math.PI / 2, 3] });
    const [j1, j2, j3] = run(env, [0.2, 2.4], 100)[99];
    expect([j1, j2 + j3]).toEqual(about([0.2, 2.4], 2));
    expect(j3).toBeGreaterThan(1);
    expect([await revisionOf(spec(), files), await revisionOf({ scene: "s.xml" }, files)]).toEqual([2, 1]);
  });

  test.each([CURL, `<position tendon="cord" kp="1000"/>`])("by changes from where it starts: %s", async (servo) => {
    const start = { ...spec({ max_delta: 0.1 }), init_state: [{ set: { joint: "j2", value: 0.5 } }] };
    const env = await envOf(start, { files: { "s.xml": finger(servo) } });
    expect(run(env, [0, 0]).at(-1)).toEqual(about([0, 0.5, 0], 6));
    expect(run(env, [0, 0.003]).at(-1)?.[1]).not.toBeCloseTo(0.5, 3);
  });

  test("once for all the arm's joints that it moves", async () => {
    const files = {
      ...armFiles(""),
      "arm.xml": finger(CURL),
      "arm.robot.yaml": "model: arm.xml\narm_joints: [j1, j2, j3]",
    };
    const env = await envOf({ ...ADDED, action: { type: "joint_targets" } }, { files });
    expect(env.actionSpace.labels).toEqual(["j1", "t"]);
  });

  test("and lint names an actuator that it cannot drive", async () => {
    expect(await warningsOf(spec(), { "s.xml": finger(`<motor name="pull" tendon="t"/>`) })).toMatchObject([
      { code: "no-effect", message: expect.stringContaining('"pull"') },
    ]);
  });
});

describe("a fixed body that a start moves", () => {
  const rig = (pose: string, tie: string) =>
    mjcf(
      `<site name="hook" pos="0 2 2"/><body name="ball" pos="1 0 .5"><freejoint/><geom size=".03"/></body>
      <body name="rig" ${pose}><body name="link"><joint name="a" axis="0 1 0"/><joint name="x" type="slide" axis="1 0 0"/>
        <geom type="capsule" fromto="0 0 0 .3 0 0" size=".02"/><site name="tip" pos=".3 0 0"/>
        <body name="load" pos="0 .1 0"><geom size=".05"/></body></body></body>`,
      `${tie}<actuator><motor joint="a"/></actuator>`,
    );
  const move = (body: string, to: number[], more = {}) => ({
    randomize: { type: "choice", body, values: [to], ...more },
  });
  const CONNECT = `<equality><connect body1="link" body2="world" anchor=".3 0 0"/></equality>`;

  test.each([
    CONNECT,
    `<equality><weld body1="link"/></equality>`,
    `<equality><weld body1="ball" body2="link" anchor=".1 0 0"/></equality>`,
    `<equality><weld body1="world" body2="link" relpose=".2 2 1 1 0 0 0"/></equality>`,
    `<tendon><spatial name="t"><site site="hook"/><site site="tip"/></spatial></tendon><equality><tendon tendon1="t"/></equality>`,
  ])("moves as if the file had it there, with %s", async (tie) => {
    const files = {
      "s.xml": rig(`pos="0 2 1"`, tie),
      "there.xml": rig(`pos=".5 2 1" axisangle="0 0 1 ${90 / Math.PI}"`, tie),
    };
    const spec = {
      scene: "s.xml",
      init_state: [move("rig", [0.3, 2, 1]), move("rig", [0.5, 2, 1], { yaw: [0.5, 0.5] })],
    };
    const expected = about(run(await envOf({ scene: "there.xml" }, { files }), [0.1]).flat(), 6);
    const env = await envOf(spec, { files });
    expect(run(env, [0.1]).flat()).toEqual(expected);
    env.reset({ seed: 1 });
    expect(run(env, [0.1]).flat()).toEqual(expected);
    expect(await revisionOf(spec, files)).toBe(2);
  });

  test("moves alike whether or not a mass is drawn too", async () => {
    const files = { "s.xml": rig(`pos="0 2 1"`, CONNECT) };
    const link = async (...more: object[]) => {
      const env = await envOf({ scene: "s.xml", init_state: [move("rig", [0.5, 2, 1]), ...more] }, { files });
      return run(env, [0]).flatMap((qpos) => qpos.slice(7));
    };
    expect(await link()).toEqual(about(await link({ randomize: { type: "choice", mass: "ball", values: [0.1] } }), 6));
  });

  test("raises the revision only where a constant depends on it", async () => {
    const files = { "s.xml": rig(`pos="0 2 1"`, "") };
    expect(await revisionOf({ scene: "s.xml", init_state: [move("rig", [0.5, 2, 1])] }, files)).toBe(1);
    expect(await revisionOf({ scene: "s.xml", init_state: [move("load", [0.5, 0, 0])] }, files)).toBe(2);
  });
});

describe("an added robot's flags", () => {
  const flagged = (flag: string) => `<option><flag ${flag}/></option><actuator><motor joint="j"/></actuator>`;
  const swing = async (spec: Record<string, unknown>, files: Files) => run(await envOf(spec, { files }), [0]);

  test("hold as in its own file, unless the scene sets them", async () => {
    const files = armFiles(flagged(`eulerdamp="disable"`));
    const overruled = { ...files, "floor.xml": mjcf("", `<option><flag eulerdamp="enable"/></option>`) };
    const own = await swing({ scene: "arm.xml" }, files);
    expect(await swing(ADDED, files)).toEqual(own);
    expect(await swing(ADDED, overruled)).not.toEqual(own);
    expect([await revisionOf(ADDED, files), await revisionOf(ADDED, overruled)]).toEqual([2, 1]);
  });

  test("cannot switch off the scene's contacts, and lint says so on the robot", async () => {
    const files = armFiles(`\n${flagged(`contact="disable"`)}`);
    expect(await warningsOf(ADDED, files)).toMatchObject([
      { severity: "warning", code: "no-effect", path: ["robots", "a"], origin: { file: "arm.xml", line: 2 } },
    ]);
    expect(await revisionOf(ADDED, files)).toBe(1);
  });
});

test("a URDF's flag switches gravity off", async () => {
  const urdf = `<robot name="r"><mujoco><option><flag gravity="disable"/></option></mujoco><link name="world"/>
    <link name="ball"><collision><geometry><sphere radius=".05"/></geometry></collision></link>
    <joint name="f" type="floating"><parent link="world"/><child link="ball"/><origin xyz="0 0 1"/></joint></robot>`;
  const env = await envOf({ scene: "r.urdf" }, { files: { "r.urdf": urdf } });
  expect(run(env, []).at(-1)?.[2]).toBe(1);
  expect(await revisionOf({ scene: "r.urdf" }, { "r.urdf": urdf })).toBe(2);
});

describe("a robot stands on its mount site", () => {
  const CLASSES = `<default><site pos="0 .1 0"/><default class="m"><site pos="0 0 .8" euler="0 0 90"/>
    <default class="n"><site zaxis="1 0 1"/></default></default><default class="plain"/></default>`;

  test.each([
    [`<site name="robot_mount" class="m"/>`, 2],
    [`<site name="robot_mount"/>`, 2],
    [`<site name="robot_mount" class="plain" euler="0 0 20"/>`, 2],
    [`<body childclass="n" pos="1 0 0" euler="0 0 30"><body><site name="robot_mount"/></body></body>`, 2],
    [`<frame childclass="m" pos="1 0 0"><site name="robot_mount" quat="0 0 0 1"/></frame>`, 2],
    [`<site name="robot_mount" pos="0 0 0" type="capsule" fromto="0 0 1 1 0 0"/>`, 2],
    [`<site name="robot_mount" class="m" pos="1 0 0" quat="1 0 0 0"/>`, 1],
  ])("%s", async (world, revision) => {
    const files = { "s.xml": mjcf(world, CLASSES) };
    const { index, data } = (await envOf({ scene: "s.xml" }, { files })).physics;
    const base = index.bodies.findIndex(({ name }) => name === "robot/base");
    const site = index.sites.findIndex(({ name }) => name === "robot_mount");
    const row = (table: Float64Array, width: number, id: number) => [...table.subarray(width * id, width * (id + 1))];
    expect(row(data.xpos, 3, base)).toEqual(about(row(data.site_xpos, 3, site), 9));
    expect(row(data.xmat, 9, base)).toEqual(about(row(data.site_xmat, 9, site), 9));
    expect(await revisionOf({ scene: "s.xml" }, files)).toBe(revision);
  });

  const TABLE = `<body name="table" euler="0 0 20"><body pos="0 1 1"><site name="robot_mount" pos="1 0 0"/></body></body>`;
  const files = { "s.xml": mjcf(`${TABLE}<body name="shelf"/>`) };
  const moving = (body: string) => ({
    scene: "s.xml",
    init_state: [{ randomize: { type: "uniform", body, low: [1, 1, 0], high: [2, 2, 0], yaw: [1, 2] } }],
  });

  test("wherever a start puts the site's body", async () => {
    const env = await envOf(moving("table"), { files });
    env.reset({ seed: 1 });
    const { index, data } = env.physics;
    const base = index.bodies.findIndex(({ name }) => name === "robot/base");
    expect([...data.xpos.subarray(3 * base, 3 * base + 3)]).toEqual(about([...data.site_xpos.subarray(0, 3)], 9));
    expect([...data.xmat.subarray(9 * base, 9 * base + 9)]).toEqual(about([...data.site_xmat.subarray(0, 9)], 9));
    expect(await revisionOf(moving("table"), files)).toBe(2);
  });

  test("and is left alone by other bodies, or where the spec gives its mount", async () => {
    expect(await revisionOf(moving("shelf"), files)).toBe(1);
    expect(await revisionOf({ ...moving("table"), mount: { pos: [0, 0, 0] } }, files)).toBe(1);
  });
});

describe("an included keyframe", () => {
  const CUBE = `<worldbody><body name="cube"><freejoint/><geom size=".02"/></body></worldbody>`;
  const INCLUDE = `<include file="arm.xml"/>`;
  const warnings = (scene: string, key = `qpos=".7"`) =>
    warningsOf(
      { scene: "s.xml" },
      {
        ...armFiles(`<actuator><position joint="j"/></actuator><keyframe>\n<key name="home" ${key}/></keyframe>`),
        "s.xml": `<mujoco>${scene}</mujoco>`,
      },
    );

  test("that lands on another joint or actuator is a warning on its line", async () => {
    expect(await warnings(CUBE + INCLUDE)).toMatchObject([
      {
        code: "displaced-keyframe",
        origin: { file: "arm.xml", line: 2 },
        message: expect.stringMatching(/<freejoint> at s.xml:1/),
      },
    ]);
    expect(await warnings(`<actuator><motor joint="j"/></actuator>${INCLUDE}`, `ctrl="1"`)).toHaveLength(1);
  });

  test("that comes first, or covers the whole scene, is none", async () => {
    expect(await warnings(INCLUDE + CUBE)).toEqual([]);
    expect(await warnings(CUBE + INCLUDE, `qpos="0 0 0 1 0 0 0 .7"`)).toEqual([]);
  });
});

describe("a mesh that collides as its hull", () => {
  const FACES = [
    "1 2 4",
    "1 4 3",
    "5 7 8",
    "5 8 6",
    "1 5 6",
    "1 6 2",
    "3 4 8",
    "3 8 7",
    "1 3 7",
    "1 7 5",
    "2 6 8",
    "2 8 4",
  ];
  /** Boxes, each as its two ends along x, y and z. */
  function obj(boxes: number[][][], inParts = false) {
    const parts = boxes.map(([xs, ys, zs], box) => [
      inParts ? `o part${box}` : "",
      ...xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => `v ${x} ${y} ${z}`))),
      ...FACES.map((face) => `f ${face.replace(/\d/g, (corner) => `${Number(corner) + 8 * box}`)}`),
    ]);
    return parts.flat().join("\n");
  }
  const [wide, high, low] = [
    [-0.1, 0.1],
    [0, 0.2],
    [0, 0.01],
  ];
  const walls = [
    [-0.105, -0.095],
    [0.095, 0.105],
  ];
  const BIN = [
    [wide, wide, low],
    ...walls.flatMap((wall) => [
      [wall, wide, high],
      [wide, wall, high],
    ]),
  ];
  const FORK = [[wide, wide, low], ...walls.map((wall) => [wall, wide, high])];

  async function codes(mesh: string, { asset = "", geom = "", isDriven = false, child = "" } = {}) {
    const body = `<body><joint name="j"/><geom type="mesh" mesh="bin" ${geom}/>${child}</body>`;
    const rest = `<asset><mesh name="rock" file="rock.obj"/>\n<mesh name="bin" file="bin.obj" ${asset}/></asset>
      <actuator>${isDriven ? `<motor joint="j"/>` : ""}</actuator>`;
    const files = {
      "s.xml": mjcf(`<geom type="mesh" mesh="rock"/>${body}`, rest),
      "bin.obj": mesh,
      "rock.obj": TETRAHEDRON,
    };
    return (await warningsOf({ scene: "s.xml" }, files)).map(
      ({ code, origin }) => `${code} ${origin?.file}:${origin?.line}`,
    );
  }

  test("is a warning on its line where that closes a hollow", async () => {
    for (const found of [
      await codes(obj(BIN)),
      await codes(obj(BIN, true)),
      await codes(obj(FORK)),
      await codes(obj(BIN), { isDriven: true }),
    ])
      expect(found).toEqual(["concave-mesh s.xml:2"]);
  });

  test("is none for a convex, tiny or unseen one, nor for a robot's fork or inner link", async () => {
    expect(await codes(obj([[wide, wide, high]]))).toEqual([]);
    expect(await codes(obj(BIN), { asset: `scale=".05 .05 .05"` })).toEqual([]);
    expect(await codes(obj(BIN), { geom: `contype="0" conaffinity="0"` })).toEqual([]);
    expect(await codes(obj(FORK), { isDriven: true })).toEqual([]);
    expect(await codes(obj(BIN), { isDriven: true, child: "<body/>" })).toEqual([]);
  });

  test("in a URDF is a warning on the collision's line, for a robot file too", async () => {
    const shape = `<geometry><mesh filename="bin.obj"/></geometry>`;
    const urdf = `<robot name="r"><link name="base"/><link name="tray"><visual>${shape}</visual>\n<collision>${shape}</collision></link>
      <joint name="j" type="continuous"><parent link="base"/><child link="tray"/></joint></robot>`;
    const files = { "r.urdf": urdf, "bin.obj": obj(BIN), "r.robot.yaml": "model: r.urdf\narm_joints: [j]" };
    const warning = { code: "concave-mesh", origin: expect.objectContaining({ file: "r.urdf", line: 2 }) };
    expect(await warningsOf({ scene: "r.urdf" }, files)).toContainEqual(expect.objectContaining(warning));
    expect((await lintFile(sourceOf("", files), "r.robot.yaml")).diagnostics).toContainEqual(
      expect.objectContaining(warning),
    );
  });
});

test("lint finds a fault in what is only seen, for a spec and a robot file", async () => {
  const sections = `<actuator><motor joint="j"/></actuator><asset>\n<texture name="t" type="2d" file="t.png"/></asset>`;
  const files = { ...armFiles(sections), "t.png": "junk" };
  const expected = [{ severity: "warning", code: "mujoco-refuses", origin: { file: "arm.xml", line: 2 } }];
  expect(await warningsOf({ scene: "arm.xml" }, files)).toMatchObject(expected);
  expect((await lintFile(sourceOf("", files), "arm.robot.yaml")).diagnostics).toMatchObject(expected);
});
