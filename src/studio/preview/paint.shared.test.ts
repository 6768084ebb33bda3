import { expect, test } from "vitest";
import { openBenchmark } from "../../catalog/open.ts";
import { memorySource } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { PACK_ORIGINS } from "../../render/testing/reference.ts";
import { PreviewHost } from "./preview-host.ts";

useSharedPacks(PACK_ORIGINS);

test("shows robosuite's bottom-up observation as upright as a replay draws it", async () => {
  const { bundle, digest } = await openBenchmark("robosuite/Lift", memorySource(new Map()));
  const host = new PreviewHost();
  const { views } = await host.open({ bundle, digest, envConfig: { obs_mode: "image", camera_size: 32 }, scenario: 0 });
  expect(views.map(({ term }) => term)).toEqual(["agentview_image", "robot0_eye_in_hand_image"]);
  await host.begin({ kind: "hand", seed: 0 });
  const live = host.paint();
  await host.begin({ kind: "replay", seed: 0, trace: { actions: new Float64Array(7) }, outcome: { steps: 1 } });
  expect(host.paint()).toEqual(live);
  expect(new Set(live[0].pixels).size).toBeGreaterThan(50);
});
