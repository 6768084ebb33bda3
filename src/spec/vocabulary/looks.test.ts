import { expect, it } from "vitest";
import { envOf, marksOf } from "../../catalog/testing/lab.ts";

const flat = (name: string, rgb: string) =>
  `<texture name="${name}" type="2d" builtin="flat" rgb1="${rgb}" rgb2="${rgb}" width="4" height="4"/>`;
const files = {
  "room.xml": `<mujoco><asset>${flat("white", "1 1 1")}${flat("red", "1 0 0")}${flat("blue", "0 0 1")}
    <material name="floor" texture="white"/><material name="skin" rgba="0 1 0 1"/></asset>
  <worldbody><light name="sun" type="directional" pos="0 0 3" dir="0 .3 -1" diffuse=".3 .3 .3" specular="0 0 0"/><geom type="plane" size="2 2 1" material="floor"/>
    <body name="ball" pos="0 0 .2"><joint name="x" type="slide" axis="1 0 0"/><geom size=".1" material="skin" contype="0" conaffinity="0"/>
      <camera name="track" mode="track" pos="0 0 1"/><camera name="trackcom" mode="trackcom" pos="0 0 1"/>
      <camera name="aimed" mode="targetbody" target="world" pos="0 0 1"/>
      <camera name="sensor" pos="0 0 1" sensorsize=".01 .01" focal=".02 .02" resolution="15 15"/>
      <light name="track" mode="track" pos="0 0 .5" diffuse=".1 .1 .1" specular="0 0 0" castshadow="false"/>
      <light name="trackcom" mode="trackcom" pos="0 0 .5" diffuse=".1 .1 .1" specular="0 0 0" castshadow="false"/>
    </body>
  </worldbody><actuator><motor joint="x"/></actuator></mujoco>`,
};
const PLACE = { randomize: { type: "uniform", joint: "x", low: -0.01, high: 0.01 } };

async function startsOf(camera: string, ...draws: object[]) {
  const spec = {
    scene: "room.xml",
    cameras: { top: { pos: [0, 0, 1], look_at: [0, 0, 0] } },
    init_state: [...draws.map((randomize) => ({ randomize })), PLACE],
    observation: ["qpos", { type: "camera", camera, width: 15, height: 15 }],
  };
  const env = await envOf(spec, { files });
  return (seed: number) => ({ ...env.reset({ seed }).observation });
}

it.each([
  { type: "camera", camera: "top", shift: 0.1 },
  { type: "camera", camera: "top", turn: 0.2 },
  { type: "camera", camera: "top", fovy: [20, 30] },
  ...["track", "trackcom"].flatMap((name) => [
    { type: "camera", camera: name, shift: 0.1 },
    { type: "camera", camera: name, turn: 0.2 },
    { type: "light", light: name, shift: 0.2 },
    { type: "light", light: name, turn: 0.5 },
  ]),
  { type: "light", light: "sun", turn: 0.5 },
  { type: "light", light: "sun", brightness: [0.1, 0.6] },
  { type: "colour", body: "ball" },
  { type: "colour", material: "floor" },
  { type: "texture", material: "floor", textures: ["red", "blue"] },
])("%j changes the picture by the seed alone, and nothing else", async (draw) => {
  const camera = "camera" in draw ? draw.camera : "top";
  const [plain, drawn] = [await startsOf(camera), await startsOf(camera, draw)];
  const first = drawn(1);
  expect(first.camera).not.toEqual(plain(1).camera);
  expect(first.qpos).toEqual(plain(1).qpos);
  drawn(2);
  expect(drawn(1)).toEqual(first);
});

it("draws each texture, and colours within their bounds", async () => {
  const drawn = await startsOf(
    "top",
    { type: "texture", material: "floor", textures: ["red", "blue"] },
    { type: "colour", body: "ball", low: [0.8, 0, 0.8], high: [1, 0, 1] },
  );
  const lit = (pixel: number) =>
    new Set(
      [0, 1, 2, 3, 4, 5].map((seed) =>
        [...drawn(seed).camera.slice(3 * pixel, 3 * pixel + 3)].map((value) => Number(value > 100)).join(""),
      ),
    );
  expect(lit(0)).toEqual(new Set(["100", "001"]));
  expect(lit(7 * 15 + 8)).toEqual(new Set(["101"]));
});

it.each([
  ["{type: texture, material: floor, textures: [rde]}", [["unknown-name", "rde"]]],
  ["{type: light, light: son}", [["unknown-name", "son"]]],
  ["{type: colour}", [["missing-key", expect.any(String)]]],
  ["{type: colour, material: skin}", []],
  ["{type: camera, camera: aimed, shift: 0.1}", []],
  ["{type: camera, camera: aimed, turn: 0.1}", [["bad-value", expect.any(String)]]],
  ["{type: camera, camera: sensor, fovy: [30, 40]}", [["bad-value", expect.any(String)]]],
])("checks %s where no camera is observed", async (draw, marks) => {
  expect(await marksOf(`scene: room.xml\ninit_state: [{randomize: ${draw}}]`, files)).toEqual(marks);
});
