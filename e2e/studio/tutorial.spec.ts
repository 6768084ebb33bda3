import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./support/studio.ts";
import { followTutorial } from "./support/tutorial.ts";

test.use({ reducedMotion: "reduce", webgl: false });

test("the tutorial leads from an empty folder to an official score for its own robot and camera", async ({ page }) => {
  const folder = await followTutorial(page);
  expect(JSON.parse(readFileSync(join(folder, "receipt.json"), "utf8"))).toMatchObject({
    task: { env_config: { robot: "scara" } },
    renderer: { revision: expect.any(Number) },
    metrics: { success_rate: 1, collision_rate: 0 },
    score: 1,
  });
});
