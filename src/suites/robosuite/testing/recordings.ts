import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { onTestFinished } from "vitest";
import { type Choices, resolveConfig } from "../../../catalog/env-config.ts";
import { openBenchmark } from "../../../catalog/open.ts";
import type { Observation, SimulatedEnv } from "../../../env/env.ts";
import { poseOf } from "../../../env/scene/placement.ts";
import { memorySource, textFiles } from "../../../files/file-source.ts";
import { SHARED } from "../../../files/packs/testing/shared-packs.ts";
import { largestGap } from "../../metaworld/testing/recordings.ts";

export { largestGap };

const ARM_JOINTS = 7;

/** ../shared/libero/FORMAT.md describes them. */
export const RECORDINGS = join(SHARED, "libero/recordings");

export const recordedText = (path: string) => gunzipSync(readFileSync(join(RECORDINGS, `${path}.gz`))).toString();
export const recorded = (path: string) => JSON.parse(recordedText(`${path}.json`));

/** The env is closed when the test ends. `texts` are the user's files. */
export async function open(name: string, choices: Choices = {}, texts: Record<string, string> = {}) {
  const benchmark = await openBenchmark(name, memorySource(textFiles(texts)));
  const [scenario] = benchmark.select(resolveConfig(benchmark, choices)).scenarios;
  const env = await scenario.createEnv();
  onTestFinished(() => env.close());
  return { scenario, env };
}

/** The key that differs most. A relative turn by half a circle has no sign that single precision could settle. */
export function observationGap(ours: Observation, theirs: Record<string, number | number[]>) {
  const gaps = Object.entries(theirs).map(([key, value]) => {
    const values = [value].flat();
    const isSignless = key.endsWith("_to_robot0_eef_quat") && Math.abs(values[3]) < 1e-6;
    const versions = isSignless ? [values, values.map((part) => -part)] : [values];
    return { key, gap: Math.min(...versions.map((version) => largestGap(ours[key], version))) };
  });
  return gaps.reduce((worst, each) => (each.gap <= worst.gap ? worst : each));
}

/** How a compiled scene differs from a recording's `model`, in its joints, actuators, bodies and masses. */
export function modelDifferences({ physics: { index, model } }: SimulatedEnv, theirs: ReturnType<typeof recorded>) {
  const ours = {
    joints: index.joints.map(({ name, type, qposAddress, dofAddress }) => ({
      name,
      type,
      qposadr: qposAddress,
      dofadr: dofAddress,
    })),
    actuators: index.actuators.map(({ name }) => name),
    bodies: index.bodies.map(({ name }) => name),
  };
  const masses: [string, number][] = theirs.body_mass;
  const expected = { ...theirs, bodies: masses.map(([name]) => name) };
  return [
    ...Object.entries(ours).flatMap(([key, list]) =>
      JSON.stringify(list) === JSON.stringify(expected[key]) ? [] : [key],
    ),
    ...masses.flatMap(([name, mass], id) =>
      Math.abs(model.body_mass[id] - mass) <= 1e-9 * mass ? [] : [`${name} weighs ${model.body_mass[id]}, not ${mass}`],
    ),
  ];
}

/** `qpos` after a reset, then the poses of `bodies` in the model. */
export function startOf(env: SimulatedEnv, seed: number, bodies: string[]) {
  env.reset({ seed });
  const { index, data } = env.physics;
  const poses = bodies.map((body) =>
    poseOf(
      env.physics,
      index.bodies.findIndex(({ name }) => name === body),
    ),
  );
  return [...data.qpos, ...poses.flatMap(({ position, quat }) => [...position, ...quat])];
}

/** Where recorded resets and our `draws` span different ranges. Neither are enough to reach a range's very ends. */
export function startDifferences(resets: ReturnType<typeof recorded>[], bodies: string[], draws: number[][]) {
  const rows: number[][] = resets.map(({ qpos, body_poses }) => [
    ...qpos,
    ...bodies.flatMap((body) => [...body_poses[body].pos, ...body_poses[body].quat]),
  ]);
  const spanOf = (table: number[][], at: number) =>
    [Math.min, Math.max].map((end) => end(...table.map((row) => row[at])));
  return rows[0].flatMap((_, at) => {
    const [[low, high], [least, most]] = [spanOf(draws, at), spanOf(rows, at)];
    const room = (high - low) * 0.75 + 1e-6;
    const isCovered = least >= low - room && most <= high + room;
    // LIBERO's own sampler puts no noise on the arm, and Lift's recorded cube keeps its size, which 2 mm allow for.
    const isTooWide = at >= ARM_JOINTS && 0.15 * (high - low - 0.002) > most - least;
    return isCovered && !isTooWide ? [] : [`${at}: theirs span [${least}, ${most}], ours [${low}, ${high}]`];
  });
}
