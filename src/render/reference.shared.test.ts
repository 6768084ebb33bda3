import type { MjModel } from "@mujoco/mujoco";
import { beforeAll, describe, expect, test } from "vitest";
import { useSharedPacks } from "../files/packs/testing/shared-packs.ts";
import { engineHandles } from "../physics/engine/engine-physics.ts";
import type { Look } from "./looks.ts";
import { createRenderer } from "./renderer.ts";
import * as reference from "./testing/reference.ts";

useSharedPacks(reference.PACK_ORIGINS);

const OMISSIONS: Record<string, (model: MjModel) => void> = {
  "specular light": (model) => [model.light_specular, model.vis.headlight.specular].map((colours) => colours.fill(0)),
  shadows: (model) => model.light_castshadow.fill(0),
  reflection: (model) => model.mat_reflectance.fill(0),
};

/** Each frame beside MuJoCo's. `edit` changes the model first; without one, each is also drawn without shortcuts. */
async function compare(frames: reference.Frame[], look: Look, edit?: (model: MjModel) => void) {
  const gaps = [];
  for (const ofScene of reference.byScene(frames)) {
    const { physics, pose, close } = await reference.stage(ofScene[0]);
    const options = { look, labelOf: reference.elementLabel };
    const renderer = await createRenderer(physics, options);
    const plain = await createRenderer(physics, { ...options, takesShortcuts: false });
    for (const frame of ofScene) {
      pose(frame);
      edit?.(engineHandles(physics).model);
      const [ours, theirs] = [reference.ourPicture(renderer, frame), reference.theirPicture(frame)];
      // What stands still is kept from the second frame on, and used in the third.
      const others = edit ? [] : [plain, renderer, renderer].map((each) => reference.ourPicture(each, frame));
      gaps.push({
        name: frame.name,
        kind: frame.kind,
        ...(frame.kind === "rgb" && reference.colourGap(ours, theirs)),
        agreement: reference.agreement(ours, theirs, frame.kind === "depth" ? 0.001 : 0),
        isRepeated: others.every((other) => Buffer.from(other.buffer).equals(Buffer.from(ours.buffer))),
      });
    }
    for (const each of [renderer, plain]) each.close();
    close();
  }
  return gaps;
}

type Gaps = Awaited<ReturnType<typeof compare>>;

function colourFigures(gaps: Gaps) {
  const colours = gaps.filter(({ kind }) => kind === "rgb");
  const errors = colours.map(({ error }) => error).sort((a, b) => a - b);
  return {
    median: (errors[(errors.length - 1) >> 1] + errors[errors.length >> 1]) / 2,
    worst: errors.at(-1),
    shareOf32dB: colours.filter(({ psnr }) => psnr >= 32).length / colours.length,
    leastPsnr: Math.min(...colours.map(({ psnr }) => psnr)),
  };
}

function expectColoursToMatch(gaps: Gaps) {
  const { median, worst, shareOf32dB } = colourFigures(gaps);
  expect(median, "the median error").toBeLessThanOrEqual(1);
  expect(worst, "the worst error").toBeLessThanOrEqual(2);
  expect(shareOf32dB, "the share of frames at 32 dB").toBeGreaterThanOrEqual(0.95);
}

describe.each([
  ["3.12", "index.json", 311],
  ["3.2", "mujoco-3.2.7/index.json", 10],
] as const)("the look %s", (look, index, count) => {
  let gaps: Gaps;
  beforeAll(async () => {
    gaps = await compare(reference.readFrames(index), look);
  }, 3_600_000);

  test("has MuJoCo's colours", async ({ annotate }) => {
    await annotate(JSON.stringify(colourFigures(gaps)));
    expect(gaps).toHaveLength(count);
    expectColoursToMatch(gaps);
  });

  test("is the same without shortcuts", () => {
    expect(gaps.filter(({ isRepeated }) => !isRepeated)).toEqual([]);
  });

  if (look === "3.2") return;

  test.for(["depth", "segmentation"])(
    "has MuJoCo's %s on 99 in 100 pixels of each frame",
    async (kind, { annotate }) => {
      const ofKind = gaps.filter((gap) => gap.kind === kind);
      await annotate(`least share ${Math.min(...ofKind.map(({ agreement }) => agreement))}`);
      expect(ofKind.length).toBeGreaterThanOrEqual(40);
      expect(ofKind.filter(({ agreement }) => agreement < 0.99)).toEqual([]);
    },
  );

  test.each(Object.keys(OMISSIONS))("would not have them without %s", async (omitted) => {
    // Only small scenes are drawn again. The other frames keep their good figures, which makes failing harder.
    const isRedrawn = ({ name, kind }) => kind === "rgb" && /^frames.(light|shadow|reflection)_/.test(name);
    const redrawn = await compare(reference.readFrames(index).filter(isRedrawn), look, OMISSIONS[omitted]);
    expect(() => expectColoursToMatch([...gaps.filter((gap) => !isRedrawn(gap)), ...redrawn])).toThrow(
      "the worst error",
    );
  });
});
