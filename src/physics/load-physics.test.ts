import { describe, expect, test } from "vitest";
import { encodeText, textFiles } from "../files/file-source.ts";
import { runBare, runOurs } from "./testing/bare-engine.ts";
import { generateScene } from "./testing/generate-scene.ts";
import { load, mjcf, refusal, TETRAHEDRON } from "./testing/scenes.ts";

const STEPS = 20;
const UNSEEN = `contype="0" conaffinity="0"`;
const BALL = `<body name="ball"><freejoint/><geom size=".1"/></body>`;
const ROCK = `<body><freejoint/><geom type="mesh" mesh="m"/></body>`;
const MESH = `<asset><mesh name="m" file="m.obj"/></asset>`;
const LARGE = TETRAHEDRON.replaceAll(".2", ".4");

/** Ours with and without visuals, having checked both against the bare engine. */
async function agreed(texts: Record<string, string>) {
  const files = textFiles(texts);
  const bare = await runBare(files, "scene.xml", STEPS);
  const [lean, full] = [
    await runOurs(files, "scene.xml", STEPS, false),
    await runOurs(files, "scene.xml", STEPS, true),
  ];
  expect(lean.state).toEqual(bare);
  expect(full.state).toEqual(bare);
  expect(lean.notes).toEqual(full.notes);
  return { ...lean.state, ...lean.notes } as typeof lean.state & typeof lean.notes;
}

describe("the scene is the one that MuJoCo simulates", () => {
  test("generated scenes move and sense as in the bare engine, or we say that it refuses them", async () => {
    let compared = 0;
    for (let seed = 0; seed < 60; seed++) {
      const files = generateScene(seed);
      const bare = await runBare(files, "scene.xml", STEPS).catch(() => undefined);
      const ours = (visuals: boolean) => runOurs(files, "scene.xml", STEPS, visuals);
      if (!bare) {
        const codes = await ours(true).then(
          ({ notes }) => notes.warnings.map(({ code }) => code),
          () => undefined,
        );
        if (codes) expect(codes, `seed ${seed}`).toContain("mujoco-refuses");
        continue;
      }
      const [lean, full] = [await ours(false), await ours(true)];
      expect(lean.state, `seed ${seed} without visuals`).toEqual(bare);
      expect(full.state, `seed ${seed} with visuals`).toEqual(bare);
      expect(lean.geoms, `seed ${seed}`).toEqual(full.geoms);
      expect(lean.notes.warnings, `seed ${seed}`).toEqual([]);
      compared++;
    }
    expect(compared).toBeGreaterThan(35);
  }, 120_000);

  test("a distance to a body counts a geom that touches nothing", async () => {
    const world = `<body name="a" pos="0 0 1"><joint type="slide" axis="1 0 0"/><geom size=".05"/></body>
      <body name="zone" pos="1 0 1"><geom size=".3" ${UNSEEN}/></body>`;
    const scene = mjcf(world, `<sensor><distance name="d" body1="a" body2="zone" cutoff="5"/></sensor>`);
    expect(await agreed({ "scene.xml": scene })).toMatchObject({
      sensordata: [expect.closeTo(0.65, 9)],
      isRevised: true,
    });
    expect((await agreed({ "scene.xml": scene.replace(UNSEEN, "") })).isRevised).toBe(false);
  });

  test("fused bodies have the same bits with and without visuals", async () => {
    const world = `<geom name="floor" type="plane" size="1 1 .1"/><body name="a" pos="0 0 1"><freejoint/><geom size=".05"/>
      <body pos=".2 0 0"><geom size=".1" ${UNSEEN}/><geom name="n" size=".02" ${UNSEEN}/></body></body>`;
    expect((await agreed({ "scene.xml": mjcf(world, `<compiler fusestatic="true"/>`) })).isRevised).toBe(true);
  });

  test("a model is attached without a prefix", async () => {
    const world = `<geom name="floor" type="plane" size="1 1 .1"/><attach model="c" body="cb" prefix=""/>`;
    const { qpos } = await agreed({
      "scene.xml": mjcf(world, `<asset><model name="c" file="c.xml"/></asset>`),
      "c.xml": mjcf(`<body name="cb" pos="0 0 1"><freejoint/><geom name="cg" size=".1"/></body>`),
    });
    expect(qpos).toHaveLength(7);
  });

  test.each([
    {
      "scene.xml": mjcf(ROCK, `<compiler meshdir="a"/><compiler assetdir="b"/>${MESH}`),
      "a/m.obj": TETRAHEDRON,
      "b/m.obj": LARGE,
    },
    {
      "scene.xml": mjcf(ROCK, `<include file="sub/r.xml"/>`),
      "sub/r.xml": `<mujoco><compiler meshdir="assets"/>${MESH}</mujoco>`,
      "sub/assets/m.obj": TETRAHEDRON,
      "sub/m.obj": LARGE,
    },
  ] as Record<string, string>[])("of two meshes, the engine's own choice is used (%#)", async (texts) => {
    expect(await agreed(texts)).toMatchObject({ masses: [0, expect.closeTo(10.67)], isRevised: true });
  });
});

describe("what MuJoCo refuses and we load", () => {
  const part = `<mujoco><geom size="1"/></mujoco>`;
  test.each([
    [/come before all else/, { "scene.xml": `<!-- MIT -->\n<?xml version="1.0"?>${mjcf(BALL)}` }],
    [/beside njmax/, { "scene.xml": mjcf(BALL, `\n<size njmax="500" memory="1M"/>`) }],
    [/included twice/, { "scene.xml": mjcf(`<include file="i.xml"/>\n<include file="./i.xml"/>`), "i.xml": part }],
    [/holds no element/, { "scene.xml": mjcf(`\n<include file="i.xml"/>`), "i.xml": "<mujoco/>" }],
    [/cannot hold/, { "scene.xml": mjcf(`\n<include file="i.xml"><site/></include>`), "i.xml": part }],
    [
      /looks for a\/m.obj.*m.obj is used/,
      { "scene.xml": mjcf(ROCK, `<compiler meshdir="a"/>\n${MESH}`), "m.obj": LARGE },
    ],
  ] as [RegExp, Record<string, string>][])("%s is a warning on its line", async (cause, texts) => {
    await expect(runBare(textFiles(texts), "scene.xml", 0)).rejects.toThrow();
    expect((await load(texts)).notes).toMatchObject({
      warnings: [
        { code: "mujoco-refuses", message: expect.stringMatching(cause), place: { file: "scene.xml", line: 2 } },
      ],
      isRevised: false,
    });
  });

  test("a plugin's error says what to use, and that works", async () => {
    const cart = `<body><joint name="rail" type="slide" axis="1 0 0" damping="20"/><geom size=".05"/></body>`;
    const { message } = await refusal(load(mjcf(cart, `<extension><plugin plugin="mujoco.pid"/></extension>`)));
    expect(message).toMatch(/^scene.xml:1:\d+: .*This engine has no plugins\. Use <pid input="pos"/);
    const physics = await load(
      mjcf(cart, `<actuator><pid joint="rail" input="pos" kp="100" ki="1" kv="1"/></actuator>`),
    );
    physics.data.ctrl[0] = 0.6;
    physics.step(1000);
    expect(physics.data.qpos[0]).toBeCloseTo(0.6);
  });
});

describe("encodings", () => {
  const door = mjcf(`\n<body name="Tür"/>`);
  const declared = (encoding: string) => `<?xml version="1.0" encoding="${encoding}"?>${door}`;
  const utf16 = (text: string) => Buffer.from(text, "utf16le");

  test.each([
    ["UTF-8 with a mark", encodeText(`\uFEFF${door}`), []],
    ["declared Latin-1", Buffer.from(declared("ISO-8859-1"), "latin1"), []],
    ["declared Windows-1252", Buffer.from(declared("windows-1252"), "latin1"), []],
    ["UTF-8 that is declared as UTF-16", encodeText(declared("utf-16")), []],
    ["UTF-16 with a mark", utf16(`\uFEFF${door}`), ["mujoco-refuses"]],
    ["big-endian UTF-16", utf16(`\uFEFF${declared("UTF-16")}`).swap16(), ["mujoco-refuses"]],
  ])("%s is read, also when included", async (_, bytes, codes) => {
    const included = { "scene.xml": `<mujoco><include file="i.xml"/></mujoco>`, "i.xml": bytes };
    for (const { index, notes } of [await load({ "scene.xml": bytes }), await load(included)]) {
      expect(index.bodies[1].name).toBe("Tür");
      expect(notes.warnings.map(({ code }) => code)).toEqual(codes);
    }
  });

  test("other bytes are said not to be UTF-8", async () => {
    expect((await load({ "scene.xml": Buffer.from(door, "latin1") })).notes.warnings).toMatchObject([
      { code: "not-utf8", place: { line: 2, column: 14 } },
    ]);
    expect((await refusal(load({ "scene.xml": utf16(door) }))).message).toMatch(/not UTF-8/);
    const including = Buffer.from(mjcf(`<include file="Tür.xml"/>`), "latin1");
    expect((await refusal(load({ "scene.xml": including, "Tür.xml": door }))).message).toMatch(/not UTF-8/);
  });
});
