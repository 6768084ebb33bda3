import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderSource } from "../files/folder-source.node.ts";
import { loadPhysics } from "./testing/scenes.ts";

const files = folderSource("../shared");
const xmlIn = (folder: string) =>
  readdirSync(`../shared/${folder}`, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".xml"))
    .map((file) => `${folder}/${file}`);

const REFUSED = {
  "models/hammock/hammock.xml": /^models\/hammock\/hammock.xml:\d+:7: In <contact>: unrecognized attribute: 'internal'/,
  "models/tendon_arm/arm26.xml": /^models\/tendon_arm\/arm26.xml:\d+:5: In <muscle name="SE">: Lengthrange/,
};
const scenes = [
  ...xmlIn("models").filter((scene) => !(scene in REFUSED)),
  ...xmlIn("playground").filter((scene) => scene.includes("/scene_")),
  ...xmlIn("metaworld/assets/sawyer_xyz"),
];

async function trajectory(scene: string, visuals: boolean) {
  const physics = await loadPhysics(files, scene, { visuals });
  if (physics.index.keyframes.length > 0) physics.applyKeyframe(0);
  physics.step(30);
  const state = { qpos: [...physics.data.qpos], qvel: [...physics.data.qvel], sensors: [...physics.data.sensordata] };
  const geoms = physics.index.geoms.map((geom) => geom.name).filter(Boolean);
  physics.close();
  return { state, geoms };
}

describe("real scenes", () => {
  test.each(scenes)("%s runs the same, with the same names, with and without visuals", async (scene) => {
    expect(await trajectory(scene, false)).toEqual(await trajectory(scene, true));
  });

  test.each(Object.entries(REFUSED))("%s is refused at its line", async (scene, message) => {
    const error = await loadPhysics(files, scene).catch((error) => error);
    expect(error).toMatchObject({ code: "compile-error", details: { file: scene } });
    expect(error.message).toMatch(message);
  });
});
