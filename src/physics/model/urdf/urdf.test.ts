import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { load, refusal, TETRAHEDRON } from "../../testing/scenes.ts";
import { box, inertial, joint, link, mesh, urdf, warningsOf } from "../../testing/urdfs.ts";

test.each([
  ["package://arm/meshes/a.obj", "ws/arm/meshes/a.obj", false],
  ["package:///arm/meshes/a.obj", "ws/arm/meshes/a.obj", false],
  ["model://arm/meshes/a.obj", "ws/arm/meshes/a.obj", false],
  ["package://renamed/meshes/a.obj", "ws/arm/meshes/a.obj", false],
  ["package://hand/a.obj", "ws/hand/a.obj", false],
  ["../meshes/a.obj", "ws/arm/meshes/a.obj", false],
  ["file:///opt/my%20arm/a.obj", "/opt/my arm/a.obj", false],
  ["package://arm/meshes/a.obj", "ws/arm/urdf/a.obj", true],
  ["package://all/robots/arm/meshes/a.obj", "ws/arm/meshes/a.obj", true],
  ["file:///opt/ros/share/arm/meshes/a.obj", "ws/arm/meshes/a.obj", true],
  ["file://$(find arm)/meshes/a.obj", "ws/arm/meshes/a.obj", true],
  ["C:\\Users\\me\\arm\\meshes\\a.obj", "ws/arm/meshes/a.obj", true],
])("%s is found at %s", async (reference, path, isGuess) => {
  const physics = await load({
    "ws/arm/urdf/r.urdf": urdf(link("a", mesh("collision", reference))),
    [path]: TETRAHEDRON,
  });
  expect(physics.index.geoms).toEqual([{ name: "", body: 1, collides: true }]);
  expect(warningsOf(physics)).toEqual(isGuess ? [["mesh-path", 1]] : []);
});

test("a visual and a collision mesh of one name stay apart", async () => {
  const texts = {
    "r.urdf": urdf(link("a", mesh("visual", "visual/a.obj") + mesh("collision", "collision/a.obj"))),
    "visual/a.obj": TETRAHEDRON.replaceAll(".2", ".4"),
    "collision/a.obj": TETRAHEDRON,
  };
  const [visual, collision] = (await load(texts, { visuals: true })).model.geom_rbound;
  expect(visual / collision).toBeCloseTo(2);
});

test("of another machine's path, the longest end that exists counts", async () => {
  const physics = await load({
    "arm/urdf/r.urdf": urdf(link("a", mesh("collision", "file:///opt/arm/meshes/hull/a.obj"))),
    "arm/urdf/hull/a.obj": TETRAHEDRON,
    "arm/meshes/hull/a.obj": TETRAHEDRON,
  });
  expect(physics.notes.warnings[0].message).toContain(" arm/meshes/hull/a.obj stands in");
});

describe("masses", () => {
  const arm = (...parts: string[]) =>
    load({ "r.urdf": urdf(link("base"), ...parts, joint("continuous", "base", "a")) });
  const momentsOf = ({ model }) => [...model.body_inertia.subarray(6, 9)].sort();

  test.each([
    ["a thin plate", inertial(1, [0.25, 0.25, 0.5])],
    ["a turned body", inertial(1, [2, 2, 2, 0.3, -0.2, 0.1])],
  ])("%s stays as it is", async (_, mass) => {
    expect((await arm(link("a", "", mass))).notes).toEqual({ warnings: [], isRevised: false });
  });

  test.each([
    ["one moment above the sum of the others", [3, 1, 1], [2, 2, 4]],
    ["the same, turned", [2, 2, 1, 1], [2, 2, 4]],
    ["the same number everywhere", [1, 1, 1, 1, 1, 1], [3, 3, 6]],
    ["a negative moment", [-1, 2, 2], [0, 3, 3]],
  ])("%s gets the least that makes it possible", async (_, written, moments) => {
    const physics = await arm(link("a", "", inertial(1, written)));
    expect(momentsOf(physics)).toEqual(moments.map((moment) => expect.closeTo(moment, 4)));
    expect(warningsOf(physics)).toEqual([["link-inertia", 2]]);
  });

  test("any six numbers load", async () => {
    const six = fc.array(fc.integer({ min: -3, max: 9 }), { minLength: 6, maxLength: 6 });
    for (const [numbers, unit] of fc.sample(fc.tuple(six, fc.constantFrom(1e-12, 1e-6, 1)), { seed: 1, numRuns: 25 })) {
      const physics = await arm(
        link(
          "a",
          "",
          inertial(
            1,
            numbers.map((number) => number * unit),
          ),
        ),
      );
      expect(momentsOf(physics)[0]).toBeGreaterThan(0);
    }
  });

  test("the file's own boundinertia is kept", async () => {
    const physics = await arm(link("a", "", inertial(1, [2, 2, 0])), '<mujoco><compiler boundinertia="0.5"/></mujoco>');
    expect([momentsOf(physics), warningsOf(physics)]).toEqual([[0.5, 2, 2], []]);
  });

  test("the file's own balanceinertia is kept", async () => {
    const physics = await arm(
      link("a", "", inertial(1, [4, 1, 1])),
      '<mujoco><compiler balanceinertia="true"/></mujoco>',
    );
    expect(momentsOf(physics)).toEqual([2, 2, 2]);
  });

  test.each([
    ["no inertial", link("a", "", ""), 0.001],
    ["zeros", link("a", box(), inertial(0, [0, 0, 0])), 0.001],
    ["a mass alone", link("a", "", '<inertial><mass value="2"/></inertial>'), 2],
    ["shapes alone", link("a", box(), ""), 1000],
  ])("a moving link with %s loads, with a warning", async (_, part, mass) => {
    const physics = await arm(part);
    expect([physics.model.body_mass[2], warningsOf(physics)]).toEqual([mass, [["link-inertia", 2]]]);
    expect(physics.notes.isRevised).toBe(false);
  });

  test("a link without mass needs none where it carries a fixed one", async () => {
    const physics = await arm(link("a", "", ""), link("b"), joint("fixed", "a", "b"));
    expect([[...physics.model.body_mass], warningsOf(physics)]).toEqual([[0, 1, 0, 1], []]);
  });

  test("a shape without an inertial adds no mass to a link that has its own", async () => {
    const physics = await arm(link("a"), link("b", box(), ""), joint("fixed", "a", "b"));
    expect([[...physics.model.body_mass], warningsOf(physics)]).toEqual([[0, 1, 1, 0], [["link-inertia", 3]]]);
    expect(physics.notes.isRevised).toBe(true);
  });
});

test.each([
  ["revolute", 'lower="-1" upper="2"', [-1, 2], false],
  ["revolute", 'upper="2"', [0, 2], false],
  ["prismatic", 'lower="1" upper="1"', [1 - 1e-6, 1 + 1e-6], true],
  ["revolute", 'lower="1" upper="-1"', undefined, true],
  ["revolute", "", undefined, true],
  ["continuous", 'lower="0" upper="0"', undefined, false],
])("a %s joint with the limit <%s>", async (type, limit, range, isWarned) => {
  const physics = await load({ "r.urdf": urdf(link("a"), link("b"), joint(type, "a", "b", `<limit ${limit}/>`)) });
  expect([physics.index.joints[0].range, warningsOf(physics)]).toEqual([range, isWarned ? [["joint-limits", 3]] : []]);
});

test("an empty frame on a link that is gone is left out", async () => {
  const physics = await load({ "r.urdf": urdf(link("a"), link("imu", "", ""), joint("fixed", "pelvis", "imu")) });
  expect([physics.index.bodies.length, warningsOf(physics)]).toEqual([2, [["loose-link", 2]]]);
});

test.each([
  [
    "a missing mesh",
    link("b", mesh("collision", "package://p/b.stl")),
    /"package:\/\/p\/b.stl" of the link "b" does not exist/,
  ],
  ["a joint without its link", joint("continuous", "a", "b"), /the link "b", which .* Correct the name/],
  ["a mesh of another format", link("b", mesh("collision", "b.ply")), /link "b" is not an STL.* Export it/],
  ["a negative mass", link("b", "", inertial(-1, [1, 1, 1])), /link "b" has a negative mass/],
  ["a loop", joint("fixed", "a", "a"), /loop/],
  ["a macro", `<xacro:arm/>`, /xacro template/],
])("%s is placed at its line", async (_, part, message) => {
  const error = await refusal(load({ "r.urdf": urdf(link("a"), part) }));
  expect(error).toMatchObject({ details: { file: "r.urdf", line: 2 }, message: expect.stringMatching(message) });
});
