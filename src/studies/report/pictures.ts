// The report's pictures of failures. They are simulated again from stored actions, so no policy is asked twice.
import { encode } from "fast-png";
import type { OpenedStudy } from "../../catalog/study-file.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { rowsOf } from "../../policy/observation-layout.ts";
import { OVERVIEW } from "../../render/picture.ts";
import { causeOf } from "../../runs/cause/group.ts";
import type { EpisodeStore, StoredEpisode } from "../../runs/episode-store.ts";
import { resimulate } from "../../runs/resimulate.ts";
import type { FailureExample, FailureGroup } from "../failures.ts";
import type { StudyPlan } from "../study.ts";
import type { FailurePicture, FailurePictures } from "./report.ts";

const MOST_PICTURES = 36;
const SIZE = { width: 320, height: 240 };

/** What the store has of an example. */
export interface StoredExample {
  actions: Float64Array;
  /** From an earlier report. */
  picture?: FailurePicture;
  keep(picture: FailurePicture): void;
}

/** Keeps the actions of only those episodes that are, so far, their run's first to fail for their cause. */
export function keepingExamples(store: EpisodeStore): EpisodeStore {
  return {
    async open(key, options) {
      const run = await store.open(key, options);
      const firsts = new Map<string, number>();
      function isFirst({ scenario, episode, seed, result: { outcome, cause } }: StoredEpisode): boolean {
        const kind = JSON.stringify([scenario, seed - episode, causeOf({ ...outcome, cause }).key]);
        if (outcome.success || episode > (firsts.get(kind) ?? episode)) return false;
        firsts.set(kind, episode);
        return true;
      }
      run.episodes.forEach(isFirst);
      return {
        ...run,
        add: (each) => run.add(isFirst(each) ? each : { ...each, result: { ...each.result, trace: undefined } }),
      };
    },
  };
}

function draw(env: SimulatedEnv, { seed, step }: FailureExample, actions: Float64Array): FailurePicture {
  env.reset({ seed });
  resimulate(env, rowsOf(actions, actions.length / (env.actionSpace.low.length || 1)).slice(0, step));
  const png = encode({ ...SIZE, channels: 3, data: env.render({ camera: OVERVIEW, ...SIZE }).data });
  const source = `data:image/png;base64,${btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(""))}`;
  return { source, instruction: env.instruction };
}

/** Each benchmark's commonest cause comes before any one's second. */
function chooseExamples(
  failures: readonly FailureGroup[],
  isDrawable: (example: FailureExample) => boolean,
): FailureExample[] {
  const seen = new Map<string, number>();
  const ranked = failures.flatMap(({ benchmark, policies }) => {
    const rank = seen.get(benchmark) ?? 0;
    seen.set(benchmark, rank + 1);
    return policies.map(({ example }, place) => ({ example, order: rank + place / policies.length }));
  });
  return ranked
    .sort((a, b) => a.order - b.order)
    .map(({ example }) => example)
    .filter(isDrawable)
    .slice(0, MOST_PICTURES);
}

/** `warn` is told of a scene that cannot be drawn. An adapter has none. */
export async function drawFailures(
  { rows }: OpenedStudy,
  plan: StudyPlan,
  failures: readonly FailureGroup[],
  storedOf: (example: FailureExample) => StoredExample | undefined,
  warn: (message: string) => void,
): Promise<FailurePictures> {
  const pictures = new Map<FailureExample, FailurePicture>();
  const scenes = new Map<string, [FailureExample, StoredExample][]>();
  for (const example of chooseExamples(failures, ({ row }) => rows[row].benchmark.bundle !== undefined)) {
    const stored = storedOf(example);
    if (stored?.picture) pictures.set(example, stored.picture);
    if (!stored || stored.picture) continue;
    const scene = JSON.stringify([example.row, example.scenario, plan.cells[example.cell].setup.envConfig]);
    scenes.set(scene, [...(scenes.get(scene) ?? []), [example, stored]]);
  }
  for (const examples of scenes.values()) {
    const [[{ row, cell, scenario }]] = examples;
    const shown = rows[row].benchmark.select(plan.cells[cell].setup.envConfig).scenarios[scenario];
    let env: SimulatedEnv | undefined;
    try {
      env = await shown.createEnv({ visuals: true });
      for (const [example, { actions, keep }] of examples) {
        const picture = draw(env, example, actions);
        pictures.set(example, picture);
        keep(picture);
      }
    } catch (error) {
      if (!(error instanceof BenchwrightError)) throw error;
      warn(`The report has no pictures of ${shown.name}: ${error.message}`);
    } finally {
      env?.close();
    }
  }
  return pictures;
}
