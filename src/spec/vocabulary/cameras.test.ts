import { describe, expect, it, onTestFinished, vi } from "vitest";
import { makeEnv } from "../../catalog/make-env.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { envOf, marksOf, sourceOf } from "../../catalog/testing/lab.ts";
import { exportedArrays } from "../../records/datasets/testing/export.ts";
import { Renderer } from "../../render/renderer.ts";
import { runInThisThread } from "../../runs/practice.ts";
import { compareResults } from "../../scoring/compare.ts";

/** A red ball of 10 cm at the origin, which slides along x, and a green one above it. */
const BALLS = `<mujoco><default><camera mode="trackcom" sensorsize=".01 .01" focal=".03 .03" resolution="9 9"/></default><worldbody><camera name="own" pos="0 0 2"/>
  <body name="ball"><joint name="x" type="slide" axis="1 0 0"/><geom size=".1" rgba="1 0 0 1" contype="0" conaffinity="0"/></body>
  <body name="above" pos="0 0 .3"><geom size=".05" rgba="0 1 0 1" contype="0" conaffinity="0"/></body>
  </worldbody><actuator><motor joint="x"/></actuator></mujoco>`;
const files = { "balls.xml": BALLS };
const FRONT = { pos: [0, -1, 0], look_at: [0, 0, 0] };
const term = (kind: string, more = {}) => ({
  type: "camera",
  camera: "front",
  name: kind,
  kind,
  width: 41,
  height: 31,
  ...more,
});
const specOf = (front: object = FRONT, observation = [term("segmentation")]) => ({
  scene: "balls.xml",
  max_steps: 3,
  cameras: { front },
  observation,
});

/** The mean column and row of a body's pixels, from the picture's centre. */
function placeOf(labels, body: number) {
  const pixels = [...labels.keys()].filter((at) => labels[at] === body);
  const mean = (of) => Math.round(pixels.reduce((sum, at) => sum + of(at), 0) / pixels.length) + 0;
  return [mean((at) => (at % 41) - 20), mean((at) => Math.floor(at / 41) - 15)];
}

describe("a camera term", () => {
  it("gives colours, metres and bodies, with rows from the top", async () => {
    const env = await envOf(
      specOf(
        FRONT,
        ["rgb", "depth", "segmentation"].map((kind) => term(kind)),
      ),
      { files },
    );
    const { rgb, depth, segmentation } = env.reset().observation;
    expect(env.observationSpaces).toMatchObject([
      { dtype: "uint8", shape: [31, 41, 3] },
      { dtype: "float32", shape: [31, 41] },
      { dtype: "int32", shape: [31, 41], labels: ["world", "ball", "above"] },
    ]);
    const centre = 15 * 41 + 20;
    expect(rgb[3 * centre]).toBeGreaterThan(rgb[3 * centre + 1] + 80);
    expect(depth[centre]).toBeCloseTo(0.9, 2);
    expect([segmentation[0], segmentation[centre]]).toEqual([-1, 1]);
    // 0.3 m at 1 m is 0.3 / tan 22.5° of half the height.
    expect(placeOf(segmentation, 2)).toEqual([0, -11]);
  });

  it.each([
    [{ ...FRONT, up: [1, 0, 0] }, [-11, 0]],
    [{ ...FRONT, up: [0, 0, -1] }, [0, 11]],
    [{ ...FRONT, fovy: 60 }, [0, -8]],
    [{ pos: [0.6, 0.8, 0], look_at: [0, 0, 0] }, [0, -11]],
    [{ pos: [0, 0.16, 1.3], look_at: [0, 0.16, 0] }, [0, 6]],
    [{ ...FRONT, body: "above" }, [0, 0]],
  ])("from %j has the upper ball at %j", async (camera, place) => {
    const env = await envOf(specOf(camera), { files });
    expect(placeOf(env.reset().observation.segmentation, 2)).toEqual(place);
  });

  it("shows the state after the step, and is drawn only when read", async () => {
    const env = await envOf(specOf(), { files });
    const render = vi.spyOn(Renderer.prototype, "render");
    onTestFinished(() => render.mockRestore());
    env.step([1]);
    const { observation } = env.scoreState({ qpos: [0.3] });
    expect(render).not.toHaveBeenCalled();
    expect(placeOf(observation.segmentation, 1)).toEqual([11, 0]);
  });

  it.each([
    ["observation: [{type: camera, camera: onw}]", "unknown-name", "onw"],
    ["observation: [{type: camera, camera: own, width: 2049}]", "out-of-range", "2049"],
    ["observation: [{type: camera, camera: own, kind: rbg}]", "bad-value", "rbg"],
    ["cameras: {own: {pos: [1, 0, 0], look_at: [0, 0, 0]}}", "repeated-item", "own"],
    ["cameras: {a: {pos: [1, 0, 0], look_at: [0, 0, 0], body: bal}}", "unknown-name", "bal"],
    ["cameras: {a: {pos: [1, 0, 0], look_at: [1, 0, 0]}}", "bad-value", expect.stringContaining("look_at")],
    [
      "observation: [{type: camera, camera: own, width: 2048, height: 2048}, {type: camera, camera: own, name: b}]",
      "too-large",
      expect.any(String),
    ],
  ])("refuses %s", async (text, code, word) => {
    expect(await marksOf(`scene: balls.xml\n${text}`, files)).toEqual([[code, word]]);
  });
});

describe("a run that reads a camera", () => {
  const run = async (scene = BALLS) => {
    const benchmark = await openBenchmark("spec.yaml", sourceOf(specOf(FRONT, [term("rgb")]), { "balls.xml": scene }));
    const seen = [];
    const policy = {
      act({ rgb }) {
        seen.push(...rgb);
        return [500];
      },
    };
    const options = { episodes: 1, seed: 0, keep: "states" } as const;
    return {
      seen,
      bundle: benchmark.bundle,
      ...(await runInThisThread(benchmark, {}, { kind: "object", policy }, options)),
    };
  };

  it("names the renderer, and pairs with no run of another", async () => {
    const { result } = await run();
    expect(result.renderer).toEqual({ revision: 1 });
    expect(() => compareResults(result, { ...result, renderer: { revision: 2 } })).toThrow("renderer 2");
    expect((await run(BALLS.replace("0 1 0 1", "0 0 1 1"))).result.digest).not.toBe(result.digest);
  });

  it("fails, and gives no score, where the renderer does", async () => {
    const render = vi.spyOn(Renderer.prototype, "render").mockImplementation(() => {
      throw new RangeError("out of memory");
    });
    onTestFinished(() => render.mockRestore());
    await expect(run()).rejects.toMatchObject({ code: "engine" });
  });

  it("is exported with the pixels that its policy saw", async () => {
    const { seen, ...recording } = await run();
    const exported = (await exportedArrays(recording))["observations/rgb"];
    expect(exported).toMatchObject({ descr: "|u1", shape: [3, 31, 41, 3] });
    expect(exported.values).toEqual(seen);
    expect(seen.slice(0, seen.length / 3)).not.toEqual(seen.slice(-seen.length / 3));
  });
});

describe("env.render", () => {
  const request = { camera: "wrist", width: 32, height: 24, kind: "segmentation" } as const;

  it.each(["arm6", "arm7"])(
    "shows the fingers of %s from its wrist, and leaves the episode as it is",
    async (robot) => {
      const envs = [await makeEnv("lift", { robot }), await makeEnv("lift", { robot, visuals: false })];
      for (const env of envs) onTestFinished(() => env.close());
      for (const env of envs) env.reset({ seed: 1 });
      for (let step = 0; step < 5; step++) {
        const picture = envs[0].render(request);
        expect(picture).toMatchObject({ dtype: "int32", shape: [24, 32] });
        expect(new Set(picture.data).size).toBeGreaterThanOrEqual(3);
        const [seen, plain] = envs.map((env) => env.step([1, 0, -1, 1, 1]));
        expect(seen).toEqual(plain);
      }
      expect(() => envs[0].render({ ...request, camera: "rist" })).toThrow('"wrist"');
      expect(() => envs[1].render(request)).toThrow("without visuals");
    },
  );
});
