import { expect, test } from "vitest";
import { load, refusal, TETRAHEDRON } from "./testing/scenes.ts";

const MASS = `<inertial><mass value="1"/><inertia ixx="1" iyy="1" izz="1" ixy="0" ixz="0" iyz="0"/></inertial>`;
const BOX = `<collision><geometry><box size="1 1 1"/></geometry></collision>`;
const mesh = (role: string, file: string) => `<${role}><geometry><mesh filename="${file}"/></geometry></${role}>`;
const link = (name: string, shapes = "") => `<link name="${name}">${MASS}${shapes}</link>`;
const joint = (type: string, parent: string, child: string) =>
  `<joint name="${child}" type="${type}"><parent link="${parent}"/><child link="${child}"/></joint>`;
const urdf = (...parts: string[]) => `<robot name="r">${parts.join("\n")}</robot>`;

test.each([
  ["package://arm/meshes/a.obj", "ws/arm/meshes/a.obj"],
  ["package://renamed/meshes/a.obj", "ws/arm/meshes/a.obj"],
  ["package://hand/a.obj", "ws/hand/a.obj"],
  ["package://arm/meshes/a.obj", "ws/arm/urdf/a.obj"],
  ["../meshes/a.obj", "ws/arm/meshes/a.obj"],
])("%s is found at %s", async (reference, path) => {
  const physics = await load({
    "ws/arm/urdf/r.urdf": urdf(link("a", mesh("collision", reference))),
    [path]: TETRAHEDRON,
  });
  expect(physics.index.geoms).toEqual([{ name: "", body: 1, collides: true }]);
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

test("the first link does not jam against a fixed base, which later links still hit", async () => {
  const parts = [link("world"), link("base", BOX), link("one", BOX), link("two"), link("three", BOX)];
  const joints = [
    joint("fixed", "world", "base"),
    joint("continuous", "base", "one"),
    joint("continuous", "one", "two"),
  ];
  const physics = await load({ "r.urdf": urdf(...parts, ...joints, joint("continuous", "two", "three")) });
  const { index, contacts } = physics;
  physics.forward();
  const pairs = Array.from({ length: contacts.count }, (_, id) =>
    ([0, 1] as const).map((side) => index.bodies[index.geoms[contacts.geom(id, side)].body].name).join(),
  );
  expect(new Set(pairs)).toEqual(new Set(["base,three", "one,three"]));
});

test.each([
  ["a missing mesh", link("b", mesh("collision", "package://p/b.stl")), /"package:\/\/p\/b.stl" does not exist/],
  ["a joint without its link", joint("continuous", "a", "b"), /link|child/],
  ["a loop", joint("fixed", "a", "a"), /loop/],
  ["a macro", `<xacro:arm/>`, /xacro template/],
])("%s is placed at its line", async (_, part, message) => {
  const error = await refusal(load({ "r.urdf": urdf(link("a"), part) }));
  expect(error).toMatchObject({ details: { file: "r.urdf", line: 2 }, message: expect.stringMatching(message) });
});
