// Frames against MuJoCo's on OSMesa, by CPU time. Both sides draw the same states, of an episode of random actions.
import { join } from "node:path";
import { createRng } from "../../../src/math/rng.ts";
import { createRenderer } from "../../../src/render/renderer.ts";
import { readFrames, SHARED, stage } from "../../../src/render/testing/reference.ts";
import { installedAmong } from "../speed/cases.ts";
import { cpuSeconds, geometricMean, median, type Pair, report, speedUp } from "../speed/figures.ts";
import { type AskPython, withPythonSide } from "../speed/python-side.ts";

const TURNS = 5;
const STEPS = 4;
const WARM_UP_STEPS = 40;
const ZIPS = ["robosuite", "libero"].map((pack) => join(SHARED, `libero/${pack}.zip`));

const FRAMES = readFrames("index.json");
const startOf = (prefix: string) => FRAMES.find(({ name }) => name.startsWith(prefix));
const CASES = [
  {
    title: "LIBERO",
    start: startOf("libero/tabletop-a"),
    scene: `libero/recordings/libero/scenes/${startOf("libero/tabletop-a").benchmark.slice("libero/".length)}.xml.gz`,
    cameras: ["agentview", "robot0_eye_in_hand"],
    size: 256,
  },
  {
    title: "Lift",
    start: startOf("robosuite/Lift_Panda-a"),
    scene: "libero/recordings/robosuite/Lift_Panda.xml.gz",
    cameras: ["agentview"],
    size: 84,
  },
  {
    title: "Meta-World",
    start: startOf("metaworld/pick-place-a"),
    scene: "metaworld/assets/sawyer_xyz/sawyer_pick_place_v3.xml",
    cameras: ["corner2"],
    size: 224,
  },
];

function describe(pairs: Pair[]): string {
  const milliseconds = (side: "ours" | "theirs") => median(pairs.map((pair) => (1000 * pair[side]) / pair.count));
  return `${milliseconds("ours").toFixed(1)} ms against ${milliseconds("theirs").toFixed(0)}`;
}

async function measure({ title, start, scene, cameras, size }: (typeof CASES)[number], ask: AskPython) {
  const { physics, env, pose, close } = await stage(start);
  const renderer = await createRenderer(physics);
  const rng = createRng(0, "bench");
  pose(start);
  function play(steps: number) {
    const played = { states: [] as number[][], stepping: 0, drawing: 0 };
    for (let step = 0; step < steps; step++) {
      played.stepping += cpuSeconds(() => env.step(env.actionSpace.low.map(() => rng.uniform(-1, 1))));
      played.states.push([...physics.data.qpos]);
      for (const camera of cameras)
        played.drawing += cpuSeconds(() => renderer.render({ camera, width: size, height: size }));
    }
    return played;
  }

  const zips = scene.endsWith(".gz") ? ZIPS : [];
  const version = await ask<string>("open_renderer", join(SHARED, scene), zips, start.options.body_poses ?? {}, size);
  // Both sides compile as they run.
  await ask("time_frames", cameras, play(WARM_UP_STEPS).states.slice(-2));
  const [frames, steps]: Pair[][] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    const { states, stepping, drawing } = play(STEPS);
    const theirs = await ask("time_frames", cameras, states);
    frames.push({ count: STEPS * cameras.length, ours: drawing, theirs });
    steps.push({ count: STEPS, ours: stepping + drawing, theirs });
  }
  await ask("close_renderer");
  renderer.close();
  close();

  console.log(`${title} at ${size}², a frame: ${describe(frames)} on MuJoCo ${version}: ${speedUp(frames).toFixed(1)}`);
  // The original's step costs its two frames and more, so the true ratio is higher.
  if (cameras.length > 1)
    report(`A whole step against their frames alone, ${describe(steps)}`, speedUp(steps), { least: 6 });
  return speedUp(frames);
}

const names = CASES.map(({ start }) => start.benchmark);
if ((await installedAmong(names)).length === names.length) {
  await withPythonSide(async (ask) => {
    const ratios = [];
    for (const each of CASES) ratios.push(await measure(each, ask));
    report("Frames, geometric mean", geometricMean(ratios), { least: 8 });
  });
}
