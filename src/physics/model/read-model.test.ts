import { describe, expect, test } from "vitest";
import { recordingSource } from "../../files/file-source.ts";
import { load, loadPhysics, mjcf, refusal, sourceOf, TETRAHEDRON } from "../testing/scenes.ts";

const BALL = `<body name="ball"><freejoint/><geom size=".1"/></body>`;
const names = (entries: { name: string }[]) => entries.map(({ name }) => name);

describe("files", () => {
  test("reads includes, nested models and assets where the engine would, and nothing else", async () => {
    const needed = {
      "a/scene.xml": `<mujoco><include file="parts/one.xml"/><compiler meshdir="meshes"/>
        <asset><model name="m" file="../b/model.xml"/></asset>
        <worldbody><geom type="mesh" mesh="rock"/><attach model="m" prefix="b_"/></worldbody></mujoco>`,
      "a/parts/one.xml": `<mujocoinclude><include file="two.xml"/><asset><mesh file="rock.obj"/></asset></mujocoinclude>`,
      "a/parts/two.xml": mjcf(BALL),
      "a/meshes/rock.obj": TETRAHEDRON,
      "b/model.xml": mjcf(
        `<body name="rock"><geom type="mesh" mesh="rock"/></body>`,
        `<compiler assetdir="x"/><asset><mesh file="rock.obj"/></asset>`,
      ),
      "b/x/rock.obj": TETRAHEDRON.replaceAll(".2", ".4"),
    };
    const files = recordingSource(sourceOf({ ...needed, "a/unused.obj": TETRAHEDRON }));
    const physics = await loadPhysics(files, "a/scene.xml");
    expect(names(physics.index.bodies)).toEqual(["world", "ball", "b_rock"]);
    expect(physics.model.geom_rbound[2] / physics.model.geom_rbound[0]).toBeCloseTo(2);
    expect([...files.files.keys()].sort()).toEqual(Object.keys(needed).sort());
    physics.close();
  });

  test("reads a flexcomp's file", async () => {
    const flex = `<flexcomp name="f" type="mesh" file="skin.obj" dim="2"><edge equality="true"/></flexcomp>`;
    expect((await load({ "scene.xml": mjcf(flex), "skin.obj": TETRAHEDRON })).index.nv).toBe(12);
  });

  test("never sees the files of an earlier load", async () => {
    const scene = mjcf(`<geom type="mesh" mesh="rock"/>`, `<asset><mesh file="rock.obj"/></asset>`);
    await load({ "scene.xml": scene, "rock.obj": TETRAHEDRON });
    expect((await refusal(load(scene))).code).toBe("missing-file");
  });

  test.each([
    ["a BOM and CRLF", `\uFEFF<mujoco>\r\n<worldbody>${BALL}</worldbody></mujoco>\r\n`],
    ["dashes in a comment", `<!-- a -- b --->${mjcf(`<!-- <x> ------ -->${BALL}`)}`],
    ["a declaration after a licence", `<!-- MIT -->\n<?xml version="1.0"?>${mjcf(BALL)}`],
    ["a bare ampersand", mjcf(BALL).replace("<mujoco", `<mujoco model="R&D <2>"`)],
    ["no space between attributes", mjcf(BALL.replace(`size=".1"`, `size=".1"mass='1'group="0"`))],
  ])("accepts %s", async (_, text) => {
    expect(names((await load(text)).index.bodies)).toEqual(["world", "ball"]);
  });

  test("keeps names in other scripts and with markup", async () => {
    const physics = await load(mjcf(`<body name="把手 &amp; &quot;x&quot;"/>`));
    expect(physics.index.bodies[1].name).toBe(`把手 & "x"`);
  });
});

describe("errors", () => {
  const including = (text: string) => ({
    "scene.xml": `<mujoco>\n<include file="in/part.xml"/></mujoco>`,
    "in/part.xml": text,
  });

  test.each([
    [
      "an unclosed element",
      "<mujoco>\n<worldbody>\n  </mujoco>",
      "bad-xml",
      3,
      /Missing end tag for element worldbody/,
    ],
    ["a missing quote", `<mujoco>\n<option timestep="1/>\n<size memory="1M"/></mujoco>`, "bad-xml", 3, /Malformed/],
    ["an empty file", "", "bad-xml", 1, /Root element is missing/],
    ["a missing mesh", `<mujoco><asset>\n\n  <mesh file="cup.stl"/></asset></mujoco>`, "missing-file", 3, /"cup.stl"/],
    ["a missing include", `<mujoco>\n\n\n<include file="no.xml"/></mujoco>`, "missing-file", 4, /"no.xml"/],
    ["an old attribute", mjcf(`\n<geom size="1"\n solmix="1"/>`), "compile-error", 2, /'solmix'.*3\.x/],
    ["an unknown material", mjcf(`\n\n<geom name="g" size="1" material="gold"/>`), "compile-error", 3, /"g".*'gold'/],
    ["a cycle", `<mujoco>\n<include file="scene.xml"/></mujoco>`, "bad-xml", 2, /scene.xml → in\/part.xml → scene.xml/],
  ])("%s is placed in the included file", async (_, text, code, line, cause) => {
    const error = await refusal(load(including(text)));
    expect(error).toMatchObject({ code, details: { file: "in/part.xml", line } });
    expect(error.message).toMatch(new RegExp(`^in/part.xml:${line}:\\d+: `));
    expect(error.message).toMatch(cause);
  });

  test.each([`size="big"`, `size="-1"`])("%s is placed in a nested model", async (fault) => {
    const scene = mjcf(`<attach model="m" prefix="m"/>`, `<asset><model name="m" file="m.xml"/></asset>`);
    const error = await refusal(load({ "scene.xml": scene, "m.xml": mjcf(`<body>\n\n  <geom ${fault}/></body>`) }));
    expect(error.details).toEqual({ file: "m.xml", line: 3, column: 3 });
  });

  test("a missing scene, a broken mesh and another kind of XML are named", async () => {
    expect(await refusal(loadPhysics(sourceOf({}), "gone.xml"))).toMatchObject({
      code: "missing-file",
      message: "The model file gone.xml does not exist.",
    });
    const scene = mjcf(`<geom type="mesh" mesh="cup"/>`, `<asset>\n<mesh file="cup.stl"/></asset>`);
    expect((await refusal(load({ "scene.xml": scene, "cup.stl": "junk" }))).message).toMatch(
      /^scene.xml:2:1: .*'cup.stl'/,
    );
    expect((await refusal(load("<sdf/>"))).message).toMatch(/not <sdf>/);
  });
});

describe("limits", () => {
  const nested = (depth: number) => mjcf("<body>".repeat(depth) + "</body>".repeat(depth));

  test("bodies nest to the limit, and no deeper", async () => {
    expect((await load(nested(199))).index.bodies).toHaveLength(200);
    for (const depth of [400, 50_000])
      expect((await refusal(load(nested(depth)))).message).toMatch(/more than 200 deep/);
  });

  test.each([
    `<asset><texture name="t" type="2d" builtin="flat" width="40000" height="40000"/></asset>`,
    `<asset><hfield name="h" nrow="30000" ncol="30000" size="1 1 1 1"/></asset>`,
    `<size nkey="3000000"/>`,
    ...["0", "-0.002", "nan", "0,002"].map((timestep) => `<option timestep="${timestep}"/>`),
  ])("%s is refused at its line", async (section) => {
    expect(await refusal(load(mjcf("", `\n${section}`)))).toMatchObject({
      code: "compile-error",
      details: { line: 2 },
    });
  });

  test("includes that double at each level are refused", async () => {
    const level = (n: number) => `<mujoco>${n < 40 ? `<include file="${n + 1}.xml"/>`.repeat(2) : ""}</mujoco>`;
    const texts = Object.fromEntries(Array.from({ length: 41 }, (_, n) => [`${n}.xml`, level(n)]));
    expect((await refusal(load(texts))).message).toMatch(/more than 1000 files/);
  });

  test.each([
    `<replicate count="1000"><replicate count="1000"><geom size="1"/></replicate></replicate>`,
    `<flexcomp name="f" type="grid" count="500 500 500" dim="3"/>`,
  ])("%s is refused before it is made", async (world) => {
    expect((await refusal(load(mjcf(world)))).message).toMatch(/makes more than \d+ elements/);
  });
});
