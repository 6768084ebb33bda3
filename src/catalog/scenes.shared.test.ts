import { expect, test } from "vitest";
import { memorySource } from "../files/file-source.ts";
import { useSharedPacks } from "../files/packs/testing/shared-packs.ts";
import { ARM_NAMES } from "../robots/description/robosuite/arms.ts";
import { inspectFile } from "./lint.ts";
import { sourceOf } from "./testing/lab.ts";

useSharedPacks({ metaworld: "metaworld/assets", robosuite: "libero/robosuite.zip" });

test("the Sawyer example has no warning, and its first rules", async () => {
  const path = "@benchwright/examples/sawyer-lift/sawyer-lift.yaml";
  const { diagnostics, benchmark } = await inspectFile(memorySource(new Map()), path, "spec", { visuals: true });
  expect([diagnostics, benchmark?.revision]).toEqual([[], 1]);
});

test.each(ARM_NAMES)("so has a spec with robosuite's %s", async (robot) => {
  const spec = `default_robot: ${robot}\nsuccess: {contact_any: []}`;
  const { diagnostics, benchmark } = await inspectFile(sourceOf(spec), "spec.yaml", "spec");
  expect([diagnostics, benchmark?.revision]).toEqual([[], 1]);
});
