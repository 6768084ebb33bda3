import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { folderSource } from "../files/folder-source.node.ts";
import { runBare, runOurs } from "./testing/bare-engine.ts";
import { loadPhysics } from "./testing/scenes.ts";

const STEPS = 30;
const REFUSED = {
  "models/hammock/hammock.xml": /^models\/hammock\/hammock.xml:\d+:7: In <contact>: unrecognized attribute: 'internal'/,
  "models/tendon_arm/arm26.xml": /^models\/tendon_arm\/arm26.xml:\d+:5: In <muscle name="SE">: Lengthrange/,
};
/** With how many of each folder's XML files the engine compiles. The others are parts of scenes, or made to fail. */
const FOLDERS = { models: 9, playground: 4, robots: 22, "metaworld/assets": 36, "cameras/scenes": 20, cases: 19 };

/** Every file, so that the engine makes its own choice among them. */
function filesIn(folder: string) {
  const entries = readdirSync(`../shared/${folder}`, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => `${parentPath}/${name}`);
  return new Map(paths.map((path) => [path.slice("../shared/".length), readFileSync(path)]));
}

describe("real scenes", () => {
  test.each(Object.entries(FOLDERS))(
    "those in %s move and sense as in the bare engine, with and without visuals",
    async (folder, compiling) => {
      const files = filesIn(folder);
      let compared = 0;
      for (const scene of [...files.keys()].filter((path) => path.endsWith(".xml"))) {
        if (!/<mujoco[\s>]/.test(`${files.get(scene)}`)) continue;
        const bare = await runBare(files, scene, STEPS).catch(() => undefined);
        if (!bare) {
          const loaded = await runOurs(files, scene, 0, true).catch(() => undefined);
          if (loaded)
            expect
              .soft(
                loaded.notes.warnings.map(({ code }) => code),
                scene,
              )
              .toContain("mujoco-refuses");
          continue;
        }
        const [lean, full] = [await runOurs(files, scene, STEPS, false), await runOurs(files, scene, STEPS, true)];
        expect.soft(lean.state, `${scene} without visuals`).toEqual(bare);
        expect.soft(full.state, `${scene} with visuals`).toEqual(bare);
        expect.soft(lean.geoms, scene).toEqual(full.geoms);
        expect
          .soft(
            lean.notes.warnings.map(({ code }) => code),
            scene,
          )
          .not.toContain("mujoco-refuses");
        compared++;
      }
      expect(compared).toBeGreaterThanOrEqual(compiling);
    },
    600_000,
  );

  test.each(Object.entries(REFUSED))("%s is refused at its line", async (scene, message) => {
    const error = await loadPhysics(folderSource("../shared"), scene).catch((error) => error);
    expect(error).toMatchObject({ code: "compile-error", details: { file: scene } });
    expect(error.message).toMatch(message);
  });
});
