import { describe, expect, test } from "vitest";
import { load as loadScene } from "../testing/scenes.ts";
import { captureFrame } from "./capture.ts";
import { describeScene, sceneFacts } from "./scene.ts";
import { LINK_WIDTH, POSE_WIDTH } from "./visuals.ts";

async function load(inside: string) {
  const physics = await loadScene(`<mujoco>${inside}</mujoco>`, { visuals: true });
  physics.forward();
  return physics;
}

const near = (values: number[]) => values.map((value) => expect.closeTo(value, 5));

describe("a scene's description", () => {
  test("takes a geom's own colour over its material's, unless it is the default", async () => {
    const { solids } = describeScene(
      await load(`<asset><material name="red" rgba="1 0 0 1" emission=".25"/></asset><worldbody>
        <geom size=".1" material="red"/><geom size=".1" material="red" rgba="0 1 0 1"/><site type="box"/></worldbody>`),
    );
    expect(solids.map(({ appearance }) => appearance.rgba)).toEqual([
      [1, 0, 0, 1],
      [0, 1, 0, 1],
      [0.5, 0.5, 0.5, 1],
    ]);
    expect(solids[1].appearance.emission).toBe(0.25);
    expect(solids[2]).toMatchObject({ isSite: true, type: "box", collides: false });
  });

  test("carries the textures that are worn and the skybox, as RGBA", async () => {
    const flat = 'builtin="flat" width="2" height="2"';
    const { textures, solids } = describeScene(
      await load(`<asset><texture name="idle" type="2d" ${flat}/><texture name="worn" type="2d" ${flat} rgb1="1 0 1"/>
        <texture type="skybox" ${flat}/><material name="m" texture="worn" texrepeat="3 4" texuniform="true"/></asset>
        <worldbody><geom size=".1" material="m"/></worldbody>`),
    );
    expect(textures.map((texture) => texture?.kind)).toEqual([undefined, "2d", "skybox"]);
    expect([...textures[1].rgba.subarray(0, 4)]).toEqual([255, 0, 255, 255]);
    expect(textures[2].height).toBe(12);
    expect(solids[0].appearance.texture).toEqual({ id: 1, repeat: [3, 4], uniform: true });
  });

  test.each([
    ["linear", 127],
    ["sRGB", 54],
  ])("gives a %s texture's half grey as the engine's renderer shows it", async (space, shown) => {
    const { textures } = describeScene(
      await load(
        `<asset><texture name="t" type="2d" builtin="flat" width="2" height="2" rgb1=".5 .5 .5" rgb2=".5 .5 .5" colorspace="${space}"/>
        <material name="m" texture="t"/></asset><worldbody><geom size="1" material="m"/></worldbody>`,
      ),
    );
    expect([...textures[0].rgba.subarray(0, 4)]).toEqual([shown, shown, shown, 255]);
  });

  test("keeps a mesh's sharp edges sharp", async () => {
    const corners = [-1, 1].flatMap((x) => [-2, 2].flatMap((y) => [-3, 3].flatMap((z) => [x, y, z])));
    const { meshes } = describeScene(
      await load(`<asset><mesh name="brick" vertex="${corners.join(" ")}"/></asset>
        <worldbody><geom type="mesh" mesh="brick"/></worldbody>`),
    );
    const { triangles, normals, positions } = meshes[0];
    expect(triangles).toHaveLength(36);
    for (const vertex of triangles) {
      const normal = [...normals.subarray(3 * vertex, 3 * vertex + 3)];
      const axis = normal.findIndex((component) => Math.abs(component) > 0.8);
      expect(Math.sign(normal[axis])).toBe(Math.sign(positions[3 * vertex + axis]));
    }
  });

  test("has one key for one content", async () => {
    const keyOf = async (size: number) => sceneFacts(await load(`<worldbody><geom size="${size}"/></worldbody>`)).key;
    expect(await keyOf(1)).toBe(await keyOf(1));
    expect(await keyOf(1)).not.toBe(await keyOf(2));
  });
});

describe("a frame", () => {
  test("shows edits of body_pos and site_pos, as adapters make at a reset", async () => {
    const physics = await load(`<worldbody><site pos="1 1 1"/><body><geom size=".1" pos="0 0 1"/></body></worldbody>`);
    physics.model.body_pos.set([1, 2, 3], 3);
    physics.model.site_pos.set([4, 5, 6]);
    physics.forward();
    const { solids } = captureFrame(physics);
    expect([...solids.subarray(0, 3)]).toEqual([1, 2, 4]);
    expect([...solids.subarray(POSE_WIDTH, POSE_WIDTH + 3)]).toEqual([4, 5, 6]);
  });

  test("has a link for each piece of a tendon, and none across a pulley", async () => {
    const { links } = captureFrame(
      await load(`<worldbody><site name="a"/><site name="b" pos="0 0 1"/>
        <body><joint/><geom size=".1"/><site name="c" pos="1 0 0"/><site name="d" pos="2 0 0"/></body></worldbody>
        <tendon><spatial width=".02" rgba="1 0 0 1"><site site="a"/><site site="c"/><pulley divisor="2"/>
        <site site="b"/><site site="d"/></spatial></tendon>`),
    );
    expect(links).toHaveLength(2 * LINK_WIDTH);
    expect([...links.subarray(LINK_WIDTH)]).toEqual(near([0, 0, 1, 2, 0, 0, 0.02, 1, 0, 0, 0]));
  });

  test("moves a skin with its bone", async () => {
    const physics = await load(`<worldbody><body name="bone"><joint axis="0 0 1"/><geom size=".1"/></body></worldbody>
      <deformable><skin vertex="1 0 0  0 1 0  0 0 1" face="0 1 2">
        <bone body="bone" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/></skin></deformable>`);
    physics.data.qpos[0] = Math.PI / 2;
    physics.forward();
    expect([...captureFrame(physics).surfaces[0]]).toEqual(near([0, 1, 0, -1, 0, 0, 0, 0, 1]));
  });

  test.each([
    ["a rope", 1, "3 1 1", 2, 2],
    ["a sheet", 2, "2 2 1", 3, 2],
    ["a block", 3, "2 2 2", 3, 12],
  ])("outlines %s", async (_, dimension, count, cornersPerElement, elements) => {
    const physics = await load(`<worldbody><flexcomp name="f" type="grid" dim="${dimension}" count="${count}"
      spacing=".1 .1 .1"><edge equality="true"/></flexcomp></worldbody>`);
    const [surface] = describeScene(physics).surfaces;
    expect(surface.cornersPerElement).toBe(cornersPerElement);
    expect(surface.corners).toHaveLength(cornersPerElement * elements);
    expect(captureFrame(physics).surfaces[0]).toHaveLength(3 * (Math.max(...surface.corners) + 1));
  });
});
