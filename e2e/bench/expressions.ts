// A step whose reward is written as `expr` against the same step with built-in terms, by CPU time. The scenes are
// small, so that the physics hides as little as it can.
import { resolveConfig } from "../../src/catalog/env-config.ts";
import { openBenchmark } from "../../src/catalog/open.ts";
import type { SimulatedEnv } from "../../src/env/env.ts";
import { memorySource, textFiles } from "../../src/files/file-source.ts";
import { drawEpisode, stepThrough } from "./speed/episodes.ts";
import { cpuSeconds, describeRates, type Pair, report, speedUp } from "./speed/figures.ts";

/** CPU seconds of the built-in side, for each case. */
const [WARM_UP, MEASURED] = [0.5, 1.5];

const FLYER = `<mujoco><option gravity="0 0 0"/><worldbody><site name="goal" pos="1 0 1"/>
  <body name="trunk"><freejoint/><geom size="0.1"/>
    <body name="tail" pos="0.3 0 0"><joint name="wag" axis="0 1 1" damping="1"/><geom size="0.05"/></body>
  </body></worldbody><actuator><motor joint="wag" ctrlrange="-1 1"/></actuator></mujoco>`;

const TRACKING = "exp(-sum((vel(base, base).xy - [1, 0])^2) / 0.25) + 0.5 * exp(-angvel(base, base).z^2 / 0.25)";
const COSTS =
  "vel(base, base).z^2 + sum(angvel(base, base).xy^2) + sum(gravity(base).xy^2) + sum((action - action_before)^2)";
const WALKING = {
  terms: [
    { base_velocity_tracking: { vx: 1 } },
    "base_lin_vel_z",
    "base_ang_vel_xy",
    "base_orientation",
    "action_rate",
  ],
  expr: `${TRACKING} - (${COSTS})`,
};

const CASES = {
  "reaching, by an arm": {
    spec: { default_robot: "arm7" },
    terms: [{ distance_neg: ["tool", "base"] }, { control_cost: 0.01 }],
    expr: "-distance(pos(tool), pos(base)) - 0.01 * sum(action^2)",
  },
  "five terms for walking, on two bodies": { spec: { scene: "flyer.xml" }, ...WALKING },
  "the same, with one physics step a control step": { spec: { scene: "flyer.xml", control_hz: 500 }, ...WALKING },
};

async function open(spec: object, dense_reward: unknown[]): Promise<SimulatedEnv> {
  const text = JSON.stringify({ ...spec, max_steps: 1000, observation: ["qpos", "qvel"], dense_reward });
  const benchmark = await openBenchmark(
    "spec.json",
    memorySource(textFiles({ "spec.json": text, "flyer.xml": FLYER })),
  );
  return benchmark.select(resolveConfig(benchmark)).scenarios[0].createEnv();
}

console.log("A reward as expr against built-in terms, in control steps a CPU second, and the ratio of their costs");
for (const [name, { spec, terms, expr }] of Object.entries(CASES)) {
  const envs = [await open(spec, [{ expr }]), await open(spec, terms)];
  const episode = drawEpisode(envs[0], 0);

  function alternate(seconds: number): Pair[] {
    const pairs: Pair[] = [];
    for (let spent = 0; spent < seconds; spent += pairs[pairs.length - 1].theirs) {
      const [ours, theirs] = envs.map((env) => {
        env.reset({ seed: episode.seed });
        return cpuSeconds(() => stepThrough(env, episode));
      });
      pairs.push({ count: episode.actions.length, ours, theirs });
    }
    return pairs;
  }

  alternate(WARM_UP);
  const pairs = alternate(MEASURED);
  const [written, builtIn] = envs.map((env) => env.summary().cumulative_reward);
  if (!(Math.abs(written / builtIn - 1) < 1e-9)) throw new Error(`The rewards differ: ${written} and ${builtIn}.`);
  report(`${name}, ${describeRates(pairs)}`, 1 / speedUp(pairs), { most: 1.1 });
  for (const env of envs) env.close();
}
