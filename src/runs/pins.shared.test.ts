// A pin moves only with a fix that CHANGELOG.md lists, and that raises the benchmark's revision.
import { expect, test } from "vitest";
import { bundledFiles } from "../files/bundled.ts";
import { decodeText } from "../files/file-source.ts";
import { useSharedPacks } from "../files/packs/testing/shared-packs.ts";
import PINS from "./fixtures/suite-pins.json" with { type: "json" };
import { pinOf } from "./testing/pins.ts";

useSharedPacks({ metaworld: "metaworld/assets", robosuite: "libero/robosuite.zip", libero: "libero/libero.zip" });

const pins: Record<string, unknown> = PINS;

test.each([
  ["metaworld/reach-v3", undefined],
  ["metaworld/door-open-v3", undefined],
  ["metaworld/pick-place-v3", undefined],
  ["robosuite/Lift", "Panda"],
  ["robosuite/Lift", "Sawyer"],
  ["robosuite/Door", "IIWA"],
  ["libero/libero_goal/open_the_middle_drawer_of_the_cabinet", undefined],
  ["libero/libero_spatial/pick_up_the_black_bowl_on_the_ramekin_and_place_it_on_the_plate", undefined],
])("%s with %s", async (name, robot) => {
  expect(await pinOf(name, { robot, steps: 40 })).toEqual(pins[`${name} ${robot ?? "own"}`]);
});

test("the sawyer, whose hand a mocap body drags", async () => {
  const texts = Object.fromEntries(
    ["sawyer-lift.yaml", "reference.ts"].map((file) => [
      file,
      decodeText(bundledFiles.get(`@benchwright/examples/sawyer-lift/${file}`) as Uint8Array),
    ]),
  );
  expect(await pinOf("sawyer-lift.yaml", { texts })).toEqual(pins["sawyer-lift"]);
});
