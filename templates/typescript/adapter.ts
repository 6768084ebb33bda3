// A cart in a corridor. Replace it with your simulator, and keep metrics/README.md in step.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { EnvAdapter, EvalResult, type FieldSpec } from "benchwright";

type Observation = Record<"x" | "goal", number[]>;
type Info = Record<string, unknown>;
type Episode = { success: boolean; steps: number; info: Info };

/** Metres in one step at full speed. */
const STRIDE = 0.1;
/** Metres. */
const TOLERANCE = 0.05;

/** In [0, 1). It is a hash, so that a start tells nothing of its seed. */
function draw(seed: bigint, purpose: string): number {
  return createHash("sha256").update(`${purpose}:${seed}`).digest().readUInt32BE() / 2 ** 32;
}

export class Corridor extends EnvAdapter {
  static override envConfigSchema: Record<string, FieldSpec> = {
    length: { type: "float", range: [2, 8], default: 4, desc: "The corridor's length, in metres" },
  };
  static override metricName = "success_rate";
  static override metricMenu = {
    success_rate: { direction: "higher", desc: "The share of episodes that reach the goal" },
    episode_length: { direction: "lower", desc: "The mean steps to the goal", worst: 100 },
    // With this worst, abandoning an episode costs as much as hitting the wall.
    collision_rate: { direction: "lower", desc: "The share of episodes that hit a wall", worst: 1 },
  } as const;
  static override safetyMetrics = { collision_rate: { limit: 0.2, desc: "The share of episodes that hit a wall" } };

  override observationSpace = { x: { shape: [1] }, goal: { shape: [1] } };
  override actionSpace = { shape: [1], low: -1, high: 1 };
  override maxSteps = 100;
  override instruction = "Drive to the goal without hitting a wall.";

  private x = 0;
  private goal = 0;
  private readonly length = Number(this.envConfig.length);

  override reset(seed: bigint): Observation {
    this.x = (0.1 + 0.2 * draw(seed, "x")) * this.length;
    this.goal = (0.6 + 0.3 * draw(seed, "goal")) * this.length;
    return this.observe();
  }

  override step(action: ArrayLike<number>): {
    observation: Observation;
    reward: number;
    terminated: boolean;
    info: Info;
  } {
    this.x += STRIDE * action[0];
    const distance = Math.abs(this.goal - this.x);
    const info = { success: distance < TOLERANCE, collided: this.x <= 0 || this.x >= this.length };
    return { observation: this.observe(), reward: -distance, terminated: info.success || info.collided, info };
  }

  override episodeSuccess(info: Info): boolean {
    return info.success === true;
  }

  override metrics(episodes: Episode[]): EvalResult {
    const mean = (measure: (episode: Episode) => number | boolean): number =>
      episodes.reduce((total, episode) => total + Number(measure(episode)), 0) / episodes.length;
    return new EvalResult({
      metrics: {
        success_rate: mean(({ success }) => success),
        episode_length: mean(({ success, steps }) => (success ? steps : this.maxSteps)),
        collision_rate: mean(({ info }) => info.collided === true),
      },
    });
  }

  override async runBatchEval(submissionDir: string): Promise<EvalResult> {
    // Read a submission as data. Code that you ran from it could read the hidden seeds.
    const { gain } = JSON.parse(await readFile(join(submissionDir, "controller.json"), "utf8"));
    if (!Number.isFinite(gain)) throw new Error("controller.json needs a number as its gain");
    return this.metrics((this.envConfig._eval_seeds as bigint[]).map((seed) => this.play(seed, gain)));
  }

  private observe(): Observation {
    return { x: [this.x], goal: [this.goal] };
  }

  private play(seed: bigint, gain: number): Episode {
    this.reset(seed);
    for (let steps = 1; ; steps++) {
      const { terminated, info } = this.step([Math.max(-1, Math.min(1, gain * (this.goal - this.x)))]);
      if (terminated || steps === this.maxSteps) return { success: this.episodeSuccess(info), steps, info };
    }
  }
}
