// Trains a small policy on MuJoCo's own frames alone, then plays the same new starts there and here.
// Argument: a path at which to keep the model. The Python needs mujoco on OSMesa, onnx and onnxruntime.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { localFiles } from "#local-files";
import { openBenchmark } from "../../src/catalog/open.ts";
import type { SimulatedEnv } from "../../src/env/env.ts";
import type { Policy } from "../../src/env/policy.ts";
import { sum } from "../../src/math/portable.ts";
import { createPolicy } from "../../src/policy/create-policy.ts";
import { readPolicy } from "../../src/policy/read-policy.ts";
import { evaluateBenchmark } from "../../src/runs/policy-runner.node.ts";
import type { EpisodeOutcome } from "../../src/scoring/episode.ts";
import { median, report } from "./speed/figures.ts";
import { type AskPython, withPythonSide } from "./speed/python-side.ts";

const SPEC = "examples/find-green/find-green.yaml";
const SCENE = "examples/find-green/table.xml";
/** The spec's `success`, which the other side judges for itself. */
const GOAL = { reach: 0.01, hold: 3 };
const DRAWN = ["body_pos", "geom_rgba", "light_pos", "light_dir", "light_diffuse", "light_specular"] as const;
const [EPISODES, TRAINING_FRAMES] = [100, 3000];

type Episode = Pick<EpisodeOutcome, "success" | "steps">;

function startsOf(env: SimulatedEnv, firstSeed: number, count: number): Record<string, number[]>[] {
  const { model, data } = env.physics;
  return Array.from({ length: count }, (_, at) => {
    env.reset({ seed: firstSeed + at });
    return { qpos: [...data.qpos], ...Object.fromEntries(DRAWN.map((name) => [name, [...model[name]]])) };
  });
}

async function playHere(policy: Policy["act"]): Promise<Episode[]> {
  const result = await evaluateBenchmark(SPEC, { policy, nEpisodes: EPISODES });
  if (!("episodes" in result) || result.n_faults > 0) throw new Error(JSON.stringify(result));
  return result.episodes;
}

function percentOf(episodes: Episode[]): number {
  return (100 * episodes.filter(({ success }) => success).length) / episodes.length;
}

async function measure(env: SimulatedEnv, model: string, ask: AskPython): Promise<void> {
  const [{ camera, width: size }] = env.observedViews;
  const { maxSteps, controlPeriod } = env;
  const version = await ask<string>("open", SCENE, { camera, size, maxSteps, controlPeriod, ...GOAL });
  await ask("train", startsOf(env, EPISODES, TRAINING_FRAMES), model);
  const theirs = await ask<(Episode & { firstFrame: number[] })[]>("play", startsOf(env, 0, EPISODES), model);
  await ask("close");

  const policy = await createPolicy(await readPolicy(model, localFiles()), { env });
  const ours = await playHere((observation, context) => policy.act(observation, context));
  const blank = await playHere((_, context) => policy.act({ image: new Uint8Array(3 * size * size) }, context));
  await policy.close?.();

  const errors = theirs.map(({ firstFrame }, seed) => {
    const { image } = env.reset({ seed }).observation;
    return sum(firstFrame.map((byte, at) => Math.abs(byte - image[at]))) / image.length;
  });
  const alike = (key: keyof Episode): number => ours.filter((each, at) => each[key] === theirs[at][key]).length;
  report(`Success on MuJoCo ${version}, %`, percentOf(theirs), { least: 70 });
  report(`Points from that to ours, ${percentOf(ours)}%`, Math.abs(percentOf(ours) - percentOf(theirs)), { most: 10 });
  report("Success with black images, %", percentOf(blank), { most: 5 });
  console.log(
    `Of ${EPISODES} episodes, ${alike("success")} have the same verdict and ${alike("steps")} the same length.`,
  );
  console.log(
    `Mean error of a first frame: median ${median(errors).toFixed(2)}, worst ${Math.max(...errors).toFixed(2)}`,
  );
}

const folder = mkdtempSync(join(tmpdir(), "image-policy-"));
const [model = join(folder, "policy.onnx")] = process.argv.slice(2);
const env = await (await openBenchmark(SPEC, localFiles())).select({}).scenarios[0].createEnv();
try {
  await withPythonSide((ask) => measure(env, model, ask), "e2e/bench/image-policy/mujoco_side.py");
} finally {
  env.close();
  rmSync(folder, { recursive: true });
}
