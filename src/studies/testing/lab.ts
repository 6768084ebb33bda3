import { memorySource, textFiles } from "../../files/file-source.ts";
import { memoryStore } from "../../runs/episode-store.ts";
import { keptRunner, openRunner } from "../../runs/pools/episode-host.ts";
import type { EpisodePool } from "../../runs/pools/pool.ts";
import { SLIDER_SPEC, SUITE_FILES } from "../../runs/testing/slider.ts";
import { openStudy, planStudy } from "../plan.ts";
import { type PlayOptions, playStudy } from "../play.ts";

export const PUSH = "export default { act: (_, { random }) => [5 + random()] };";

export const STUDY = `benchmarks:
  - slider.yaml
  - far.yaml
  - rails.yaml
  - { benchmark: goal.yaml, sweep: { goal: [0.4, 0.05, 0.1, 0.2, 0.3] } }
policies: { idle: zero, noise: random, push: push.js }
n_episodes: 4
seed: 3
`;

export const STUDY_FILES = {
  ...SUITE_FILES,
  "goal.yaml": `${SLIDER_SPEC.replace("name: slider", "name: goal").replace("0.2]", "$goal]")}env_config_schema:
  goal: { type: float, range: [0, 1], default: 0.2, desc: How far }
`,
  "push.js": PUSH,
  "study.yaml": STUDY,
};

export function sourceOf(changes: Record<string, string> = {}) {
  return memorySource(textFiles({ ...STUDY_FILES, ...changes }));
}

/** On a pool that takes three episodes at once, and plays them in turn on this thread. */
export async function playFiles(changes: Record<string, string> = {}, options: Partial<PlayOptions> = {}) {
  const files = sourceOf(changes);
  const plan = await planStudy(await openStudy(files, "study.yaml"), files);
  let played = 0;
  let turn: Promise<unknown> = Promise.resolve();
  const pool: EpisodePool = {
    size: 3,
    run(setup, job) {
      played++;
      const result = turn.then(async () => (keptRunner(setup.key) ?? (await openRunner(setup))).run(job));
      turn = result.catch(() => {});
      return result;
    },
    close: async () => {},
  };
  const results = await playStudy(plan, { pool, store: memoryStore(), ...options });
  return { plan, results, played };
}
