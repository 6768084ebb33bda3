import { describe, expect, test } from "vitest";
import { encodeText } from "../files/file-source.ts";
import { engineHandles } from "./engine/engine-physics.ts";
import { load, mjcf, refusal, TETRAHEDRON, type Texts } from "./testing/scenes.ts";
import { box, collada, joint, link, mesh, touchingBodies, urdf, warningsOf } from "./testing/urdfs.ts";

const CORNERS = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const FACES = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3].flatMap((corner) => CORNERS[corner]);

function binaryStl(corners: ArrayLike<number>, header = "", padding = 0) {
  const bytes = new Uint8Array(84 + (50 * corners.length) / 9 + padding);
  bytes.set(encodeText(header));
  const view = new DataView(bytes.buffer);
  view.setUint32(80, corners.length / 9, true);
  for (let at = 0; at < corners.length; at++)
    view.setFloat32(96 + 50 * Math.floor(at / 9) + 4 * (at % 9), corners[at], true);
  return bytes;
}

function asciiStl(corners: number[]) {
  const vertex = (at: number) =>
    `vertex ${corners
      .slice(at, at + 3)
      .map((value) => value.toExponential(6))
      .join(" ")}`;
  const facets = Array.from({ length: corners.length / 9 }, (_, face) =>
    ["facet normal 0 0 0", "outer loop", ...[0, 3, 6].map((at) => vertex(9 * face + at)), "endloop", "endfacet"].join(
      "\r\n",
    ),
  );
  return ["solid part", ...facets, "endsolid part"].join("\r\n");
}

/** A fixed link with no inertial, whose mass is so its mesh's litres. */
const part = (name: string, file: Texts[string], role = "collision") => ({
  "r.urdf": urdf(link("base"), link("a", mesh(role, name), ""), joint("fixed", "base", "a")),
  [name]: file,
});

async function shapeOf(name: string, file: Texts[string]) {
  const { model } = await load(part(name, file));
  const round = (value: number) => Math.round(value * 1e4) / 1e4 + 0;
  return { volume: round(model.body_mass[2] / 1000), centre: [...model.geom_pos].map(round) };
}

const UNIT = { volume: 0.1667, centre: [0.25, 0.25, 0.25] };
const INSTANCE = '<instance_geometry url="#g"/>';

describe("meshes", () => {
  test.each([
    ["binary STL", "a.stl", binaryStl(FACES, "solid, as SolidWorks starts it")],
    ["binary STL with bytes to spare", "a.stl", binaryStl(FACES, "", 2)],
    ["ASCII STL", "a.STL", asciiStl(FACES)],
    ["OBJ of several objects", "a.obj", TETRAHEDRON.replaceAll(".2", "1").replaceAll("f ", "o part\nf ")],
    ["Collada", "a.DAE", collada()],
    ["Collada with y up", "a.dae", collada(undefined, "<up_axis>Y_UP</up_axis>")],
    ["Collada with z up, after a byte-order mark", "a.dae", `\uFEFF${collada(undefined, "<up_axis>Z_UP</up_axis>")}`],
  ])("%s gives the same solid", async (_, name, file) => {
    expect(await shapeOf(name, file)).toEqual(UNIT);
  });

  test("an STL file of over 200,000 faces is whole", async () => {
    const corners = Float32Array.from({ length: 9 * 200_004 }, (_, at) => FACES[at % FACES.length]);
    const { model } = engineHandles(await load(part("a.stl", binaryStl(corners))));
    expect([model.nmeshface, model.nmeshvert]).toEqual([200_004, 4]);
  });

  test.each([
    ["a unit", `<node>${INSTANCE}</node>`, '<unit meter="2"/>', 1.3333, [0.5, 0.5, 0.5]],
    [
      "a matrix",
      `<node><matrix>1 0 0 5 0 1 0 0 0 0 2 0 0 0 0 1</matrix>${INSTANCE}</node>`,
      "",
      0.3333,
      [5.25, 0.25, 0.5],
    ],
    ["a mirror", `<node><scale>-1 1 1</scale>${INSTANCE}</node>`, "", 0.1667, [-0.25, 0.25, 0.25]],
    [
      "nested and instanced nodes",
      '<node><translate>1 0 0</translate><rotate>0 0 1 90</rotate><node><instance_node url="#up"/></node></node>',
      "",
      0.1667,
      [0.75, 2.25, 0.25],
    ],
  ])("Collada with %s", async (_, nodes, asset, volume, centre) => {
    const library = `<node id="up"><translate>2 0 0</translate>${INSTANCE}</node>`;
    expect(await shapeOf("a.dae", collada(nodes, asset, library))).toEqual({ volume, centre });
  });

  test("a Collada visual is drawn in its colours, flat parts too, and leaves its name to the collision", async () => {
    const bound = '<instance_material symbol="one" target="#red"/><instance_material symbol="two" target="#blue"/>';
    const shapes = (mesh("visual", "a.dae") + box()).replace(/<(visual|collision)>/g, '<$1 name="shell">');
    const texts = {
      "r.urdf": urdf(link("a", shapes)),
      "a.dae": collada(
        `<node><instance_geometry url="#g"><bind_material><technique_common>${bound}</technique_common></bind_material></instance_geometry></node>`,
      ),
    };
    const physics = await load(texts, { visuals: true });
    expect([...engineHandles(physics).model.geom_rgba.subarray(0, 8)]).toEqual([1, 0, 0, 1, 0, 0, 1, 1]);
    expect(physics.index.geoms.map(({ name }) => name)).toEqual(["", "", "shell"]);
    expect([...engineHandles(physics).model.geom_group]).toEqual([1, 1, 3]);
    expect((await load(texts)).index.geoms.map(({ name }) => name)).toEqual(["shell"]);
  });

  test("a link without a visual is drawn by its collision", async () => {
    const physics = await load({ "r.urdf": urdf(link("a", mesh("visual", "gone.dae") + box())) }, { visuals: true });
    expect([...engineHandles(physics).model.geom_group]).toEqual([0]);
  });

  test("a flat collision gets a thickness", async () => {
    expect(warningsOf(await load(part("a.stl", asciiStl(FACES.slice(0, 9)))))).toEqual([["flat-mesh", 2]]);
  });

  test.each([
    ["text that is no STL", "a.stl", "version https://git-lfs.github.com/spec/v1\n".repeat(3), /Git LFS/],
    ["an empty file", "a.stl", "", /no STL/],
    ["an STL that is cut short", "a.stl", binaryStl(FACES).slice(0, -20), /cut short/],
    ["Collada that is cut short", "a.dae", collada().slice(0, 900), /XML/],
    ["Collada with strips", "a.dae", collada().replaceAll("triangles", "tristrips"), /<tristrips>/],
    ["Collada with a corner that it lacks", "a.dae", collada().replace("1 2 3", "1 2 9"), /corners/],
    ["Collada that instances itself", "a.dae", collada('<node id="n"><instance_node url="#n"/></node>'), /loop/],
  ])("%s is refused as a collision, and left out as a visual", async (_, name, file, cause) => {
    const { message, details } = await refusal(load(part(name, file)));
    expect(message).toMatch(/of the link "a" cannot be read.* Export it again/);
    expect([message, details.line]).toEqual([expect.stringMatching(cause), 2]);
    expect(warningsOf(await load(part(name, file, "visual"), { visuals: true }))).toEqual([["bad-mesh", 2]]);
  });

  test.each([
    ["a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"],
    ["my part.stl", binaryStl([...FACES.slice(0, 9), 1, 0, 0, 0, 1, 0, 1, 1, 0])],
  ])("what the engine refuses in %s is placed at its link", async (name, file) => {
    const { message, details } = await refusal(load(part(name, file)));
    expect([message, details.line]).toEqual([expect.stringMatching(/of the link "a" is refused.* Export it/), 2]);
  });
});

describe("links that overlap", () => {
  const slide = (parent: string, child: string, lower = -9) =>
    joint("prismatic", parent, child, `<limit lower="${lower}" upper="9"/>`);
  const chain = (hand: string, lower?: number) =>
    urdf(
      link("base"),
      link("arm", box()),
      link("wrist"),
      hand,
      slide("base", "arm"),
      slide("arm", "wrist"),
      slide("wrist", "hand", lower),
    );

  test("at rest never collide", async () => {
    const physics = await load({ "r.urdf": chain(link("hand", box(0.9))) });
    expect([touchingBodies(physics), warningsOf(physics)]).toEqual([[], [["links-overlap", 4]]]);
    expect(physics.notes.isRevised).toBe(true);
  });

  test("at rest never collide in a scene that attaches the URDF", async () => {
    const scene = mjcf('<attach model="r" body="base" prefix="r/"/>', '<asset><model file="r.urdf"/></asset>');
    const physics = await load({ "scene.xml": scene, "r.urdf": chain(link("hand", box(0.9))) });
    expect([physics.index.bodies.at(-1)?.name, touchingBodies(physics)]).toEqual(["r/hand", []]);
  });

  test.each([
    ["merely touch at rest", link("hand", box(1)), undefined],
    ["overlap only outside the joints' ranges", link("hand", box()), 2],
  ])("still collide where they %s", async (_, hand, lower) => {
    const physics = await load({ "r.urdf": chain(hand, lower) });
    physics.data.qpos[2] = -0.1;
    expect([touchingBodies(physics), physics.notes]).toEqual([["arm,hand"], { warnings: [], isRevised: false }]);
  });

  test("still collide where one is a loose object", async () => {
    const parts = [link("world"), link("table", box()), link("cube", box(0.9))];
    const physics = await load({
      "r.urdf": urdf(...parts, joint("fixed", "world", "table"), joint("floating", "world", "cube")),
    });
    expect(touchingBodies(physics)).toEqual(["table,cube"]);
  });

  test("the first link does not jam against a fixed base, which later links still hit", async () => {
    const parts = [link("world"), link("base", box()), link("one", box()), link("two"), link("three", box(2))];
    const joints = [joint("fixed", "world", "base"), slide("base", "one"), slide("one", "two"), slide("two", "three")];
    const physics = await load({ "r.urdf": urdf(...parts, ...joints) });
    physics.data.qpos[2] = -1.5;
    expect([touchingBodies(physics), warningsOf(physics)]).toEqual([["base,three", "one,three"], []]);
  });
});
