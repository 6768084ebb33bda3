import { createHash } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { engineHandles } from "../physics/engine/engine-physics.ts";
import { load, mjcf, refusal } from "../physics/testing/scenes.ts";
import { LOOKS } from "./looks.ts";
import { OVERVIEW, PICTURE_KINDS, RENDERER_REVISION } from "./picture.ts";
import { loadRasteriser } from "./rasteriser.ts";
import { createRenderer, type RendererOptions } from "./renderer.ts";
import { SHOWCASE } from "./testing/showcase.ts";

const SMALL = { camera: 0, width: 32, height: 32 };
/** It looks down from 2 m, and sees from −2 to 2 m on the ground. */
const ABOVE = '<camera pos="0 0 2" fovy="90"/>';
/** Colours come out as they are written. */
const FLAT_LIGHT = '<visual><headlight ambient="1 1 1" diffuse="0 0 0" specular="0 0 0"/></visual>';

async function open(scene: string, options?: RendererOptions) {
  const physics = await load(scene, { visuals: true });
  physics.forward();
  const renderer = await createRenderer(physics, options);
  onTestFinished(() => renderer.close());
  return { physics, renderer, model: engineHandles(physics).model };
}

function pixel({ data, shape }, column: number, row: number) {
  const channels = shape[2] ?? 1;
  return [...data.subarray((row * shape[1] + column) * channels).slice(0, channels)];
}

const hashOf = (data: ArrayBufferView) => createHash("sha256").update(data).digest("hex").slice(0, 12);

test("a picture has rows from the top, metres of depth and ids of bodies", async () => {
  const { renderer } = await open(
    mjcf(
      `${ABOVE}<geom type="plane" size="1.5 1.5 1" rgba="0 0 1 1"/>
      <body/><body pos="-.5 .5 0"><geom type="box" size=".2 .2 .5" rgba="1 .2 0 1"/></body>`,
      FLAT_LIGHT,
    ),
  );
  const [rgb, depth, segmentation] = (["rgb", "depth", "segmentation"] as const).map((kind) =>
    renderer.render({ camera: 0, width: 41, height: 32, kind }),
  );
  expect([rgb, depth, segmentation].map(({ dtype, shape, data }) => [dtype, shape, data.length])).toEqual([
    ["uint8", [32, 41, 3], 3936],
    ["float32", [32, 41], 1312],
    ["int32", [32, 41], 1312],
  ]);
  const at = (column: number, row: number) => [rgb, depth, segmentation].flatMap((each) => pixel(each, column, row));
  expect(at(15, 10)).toEqual([255, 51, 0, expect.closeTo(1.5, 5), 2]);
  expect(at(15, 21)).toEqual([0, 0, 255, expect.closeTo(2, 5), 0]);
  expect(at(0, 0)).toEqual([0, 0, 0, expect.toSatisfy((far) => far > 20), -1]);
});

test("an edge through a pixel's middle covers two of its four samples", async () => {
  const { renderer } = await open(
    mjcf(`${ABOVE}<geom type="box" size="1 1 .1" pos="1.0625 0 -.1" rgba=".8 .8 .8 1"/>`, FLAT_LIGHT),
  );
  expect([15, 16, 17].map((column) => pixel(renderer.render(SMALL), column, 16)[0])).toEqual([0, 102, 204]);
});

test("each frame has the model's present cameras, lights, colours and materials", async () => {
  const { physics, renderer, model } = await open(SHOWCASE);
  const edits = [
    () => model.cam_pos.set([0.2], 0),
    () => model.cam_fovy.set([60], 0),
    () => model.light_diffuse.set([0.1], 0),
    () => model.light_dir.set([0.6, 0, -0.8], 3),
    () => model.geom_rgba.set([0, 0, 1], 4),
    () => model.mat_rgba.set([0.5], 0),
    () => model.geom_matid.set([2], 2),
    () => model.mat_texid.set([2], 1),
    () => model.mat_texrepeat.set([5], 0),
  ];
  const plain = await createRenderer(physics, { takesShortcuts: false });
  onTestFinished(() => plain.close());
  const hashes = [() => {}, ...edits].map((edit) => {
    edit();
    const hash = hashOf(plain.render(SMALL).data);
    // What stands still is kept from the second frame on, and used in the third.
    for (let again = 0; again < 3; again++) expect(hashOf(renderer.render(SMALL).data), `${edit}`).toBe(hash);
    return hash;
  });
  expect(new Set(hashes).size).toBe(edits.length + 1);
});

test.each(LOOKS)(
  "in the look %s a shadow falls where the light is blocked, and a mirror adds its share",
  async (look) => {
    const { renderer } = await open(
      mjcf(
        `${ABOVE}<light type="directional" pos="2 0 2" dir="-1 0 -1" ambient=".4 .4 .4" diffuse="0 0 0" specular="0 0 0"/>
      <geom type="plane" size="2 2 1" material="shiny"/>
      <geom type="box" size=".1 .5 .01" pos=".5 0 1" rgba="1 0 0 1"/>`,
        `${FLAT_LIGHT.replace("1 1 1", ".2 .2 .2")}<statistic extent="3"/><asset><material name="shiny" reflectance=".5"/></asset>`,
      ),
      { look },
    );
    const picture = renderer.render({ camera: 0, width: 64, height: 64 });
    // On the ground at x = −1, at −0.5 and at 1/3, where the underside of the plate is mirrored; and the plate.
    expect([16, 24, 37, 48].map((column) => pixel(picture, column, 32))).toEqual([
      [153, 153, 153],
      [51, 51, 51],
      [expect.closeTo(229.5, -0.1), 153, 153],
      [153, 0, 0],
    ]);
  },
);

test("a skin follows its bone", async () => {
  const skin = `<skin vertex="-.3 -.3 0  .3 -.3 0  0 .3 0" face="0 1 2" rgba="0 1 0 1">
    <bone body="bone" bindpos="0 0 0" bindquat="1 0 0 0" vertid="0 1 2" vertweight="1 1 1"/></skin>`;
  const { renderer } = await open(
    mjcf(`${ABOVE}<body name="bone" pos="1 0 0"/>`, `${FLAT_LIGHT}<deformable>${skin}</deformable>`),
  );
  expect([16, 24].map((column) => pixel(renderer.render(SMALL), column, 16)[1])).toEqual([0, 255]);
});

test("new masses change no picture, even for a renderer that is made after them", async () => {
  const { physics, renderer } = await open(SHOWCASE);
  const before = hashOf(renderer.render(SMALL).data);
  physics.updateConstants();
  const later = await createRenderer(physics);
  onTestFinished(() => later.close());
  expect([later.clipping, hashOf(later.render(SMALL).data)]).toEqual([renderer.clipping, before]);
});

test("absurd settings of a model are bounded or refused", async () => {
  const ball = (visual: string) => mjcf(`${ABOVE}<geom size=".5"/>`, `<visual>${visual}</visual>`);
  for (const count of [0, 1e6]) {
    const { renderer } = await open(ball(`<quality numslices="${count}" numstacks="${count}" shadowsize="${count}"/>`));
    expect(pixel(renderer.render({ ...SMALL, kind: "segmentation" }), 16, 16)).toEqual([0]);
  }
  expect((await refusal(open(ball('<map znear="2" zfar="1"/>')))).message).toMatch(/znear/);
});

test("what is hidden is neither seen nor casts a shadow", async () => {
  const world = `${ABOVE}<light pos="1 0 2" dir="-1 0 -2"/><geom type="plane" size="2 2 .1"/>`;
  const marked = mjcf(`${world}<site size=".3" pos="0 0 .5"/>`, '<statistic extent="2"/>');
  const [bare, shown, hidden] = [
    await open(mjcf(world, '<statistic extent="2"/>')),
    await open(marked),
    await open(marked, { hides: ({ owner }) => owner === "site" }),
  ].map(({ renderer }) => hashOf(renderer.render(SMALL).data));
  expect(hidden).toBe(bare);
  expect(shown).not.toBe(bare);
});

test("drawing leaves the simulation as it is", async () => {
  const [watched, alone] = [await open(SHOWCASE), await open(SHOWCASE)];
  for (let step = 0; step < 30; step++) {
    for (const { physics } of [watched, alone]) {
      physics.step(10);
      if (step % 2) physics.forwardOnDemand();
    }
    watched.renderer.render({ ...SMALL, camera: step % 3 });
  }
  expect(watched.physics.save()).toEqual(alone.physics.save());
});

test("shortcuts change no pixel, whatever was drawn before", async () => {
  const { physics, renderer } = await open(SHOWCASE);
  const plain = await createRenderer(physics, { takesShortcuts: false });
  onTestFinished(() => plain.close());
  for (let step = 0; step < 5; step++) {
    physics.step(60);
    physics.forward();
    for (const camera of ["front", "above", "rider"]) {
      for (const kind of step === 4 ? PICTURE_KINDS : (["rgb"] as const)) {
        const request = { camera, width: 75, height: 53, kind };
        expect(hashOf(renderer.render(request).data), `${camera} ${step}`).toBe(hashOf(plain.render(request).data));
      }
    }
  }
});

test("the pixels are those of this revision", async () => {
  const { renderer } = await open(SHOWCASE);
  const hashes = LOOKS.flatMap((look) =>
    PICTURE_KINDS.map((kind) => hashOf(renderer.render({ camera: "front", width: 96, height: 72, kind, look }).data)),
  );
  expect([RENDERER_REVISION, hashes.join(" ")]).toMatchInlineSnapshot(`
    [
      1,
      "c607f00aa373 e13b3ad6f62e 1aa9ddf44d3c 7b64d666f44c 0fc37d4194bb e13b3ad6f62e 1aa9ddf44d3c 7b64d666f44c",
    ]
  `);
});

test("memory stops growing over frames and over scenes", async () => {
  const { memory } = await loadRasteriser();
  const physics = await load(SHOWCASE, { visuals: true });
  physics.forward();
  const sizes = [];
  for (let round = 0; round < 6; round++) {
    const renderer = await createRenderer(physics);
    for (let frame = 0; frame < 10; frame++) renderer.render(SMALL);
    renderer.close();
    sizes.push([memory.buffer.byteLength, physics.data.qpos.buffer.byteLength]);
  }
  expect(sizes[5]).toEqual(sizes[1]);
});

test.each([
  [{ width: 100_000 }, "A picture's width must be a whole number of pixels from 1 to 2048, not 100000."],
  [{ height: 0 }, "height must be a whole number"],
  [{ height: 2.5 }, "not 2.5"],
  [{ width: "64" }, 'not "64"'],
  [{ kind: "dept" }, 'Did you mean "depth"?'],
  [{ look: 3.2 }, 'The look must be a text, such as "3.12", not 3.2.'],
  [{ camera: "frnt" }, 'Unknown camera "frnt". Did you mean "front"?'],
  [{ camera: 3 }, "Unknown camera"],
])("%j is refused", async (change, message) => {
  const { renderer } = await open(SHOWCASE);
  const error = await refusal(() => renderer.render({ ...SMALL, ...change }));
  expect([error.code, error.message]).toEqual(["bad-options", expect.stringContaining(message)]);
});

test("nothing is drawn once the renderer or its scene is closed", async () => {
  const [first, second] = [await open(mjcf(ABOVE)), await open(mjcf(ABOVE))];
  first.renderer.close();
  expect(() => first.renderer.render(SMALL)).toThrow("The renderer is closed.");
  expect(second.renderer.render(SMALL).data.some(Boolean)).toBe(false);
  second.physics.close();
  expect(() => second.renderer.render(SMALL)).toThrow("The scene is closed.");
});

test("the overview sees what a camera does from where the scene asks a viewer to start", async () => {
  const view = '<statistic center="0 0 1" extent="2"/><visual><global azimuth="90" elevation="0" fovy="60"/></visual>';
  const things = '<body pos=".5 0 1.5"><geom size=".3"/></body><body pos="-1 1 0"><geom size=".5"/></body>';
  const { renderer } = await open(mjcf(`<camera pos="0 -3 1" xyaxes="1 0 0 0 0 1" fovy="60"/>${things}`, view));
  const [fixed, free] = [0, OVERVIEW].map((camera) => renderer.render({ ...SMALL, camera, kind: "segmentation" }));
  expect(new Set(free.data)).toEqual(new Set([-1, 1, 2]));
  expect(free).toEqual(fixed);
});
