import { localFiles } from "#local-files";
import { withDataset } from "../../catalog/dataset-config.ts";
import { resolveConfig } from "../../catalog/env-config.ts";
import { openBenchmark } from "../../catalog/open.ts";
import { withChosenRobot } from "../../catalog/with-robot.ts";
import { fromBytes, toBytes } from "../../core/array.ts";
import type { Space } from "../../core/space.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { chooseScenario, practiceConfig } from "../../evaluator/envs/practice.ts";
import { practiceInfo, toJson } from "../../evaluator/envs/replies.ts";
import type { Observed, Steps } from "../../evaluator/hosting/hosted.ts";
import { joinFrame } from "../../ipc/frames.node.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { loadEngine } from "../../physics/engine/engine.ts";
import type { PictureRequest } from "../../render/picture.ts";
import { EnvRows } from "./env-rows.ts";
import { Records } from "./records.ts";

export interface Opening {
  benchmark: string;
  env_config: EnvConfig;
  scenario: string;
  count: number;
  visuals: boolean;
}

/** By row. Seeds are text, since they have 64 bits. */
export type Resets = Record<number, { seed: string; options: Record<string, unknown>; upcoming: string | null }>;

/** The engine's heap ends at 2 GiB, and running out of it ends every env. */
const MOST_HEAP_FOR_SPARES = 768 * 2 ** 20;

/** JSON has no infinity, and Python reads a bound from text too. */
function plainSpace({ low, high, ...rest }: Space): object {
  const plain = (bound: number): number | string => (Number.isFinite(bound) ? bound : String(bound));
  return { ...rest, low: low.map(plain), high: high.map(plain) };
}

/** Whether it has more than the two flags that a record holds. */
function saysMore(info: Observed["info"]): boolean {
  return Object.keys(info).length > 2;
}

/** What a simulation process does for `ale_gym`. Each method gives the frame that answers it. */
export class GymHost {
  readonly #records: Records;
  readonly #width: number;

  private constructor(
    readonly rows: EnvRows,
    readonly description: Buffer,
  ) {
    this.#records = new Records(rows.env(0).observationSpaces, rows.count);
    this.#width = rows.env(0).actionSpace.low.length;
  }

  static async open({
    benchmark: name,
    env_config: given,
    scenario: wanted,
    count,
    visuals,
  }: Opening): Promise<GymHost> {
    const files = localFiles();
    const [named, engine] = await Promise.all([openBenchmark(name, files), loadEngine()]);
    const choices = await withDataset(named, { envConfig: given });
    const benchmark = await withChosenRobot(named, files, choices);
    // Without a robot of the user's own, it refuses as an evaluator would.
    const env_config =
      benchmark === named ? practiceConfig(named.manifest, choices.envConfig) : resolveConfig(benchmark, choices);
    const { scenarios } = benchmark.select(env_config);
    const scenario = scenarios[chooseScenario(scenarios, wanted)];
    const create = (): Promise<SimulatedEnv> => scenario.createEnv({ visuals });
    const envs: SimulatedEnv[] = [];
    while (envs.length < count) envs.push(await create());

    const [{ observationSpaces, actionSpace, maxSteps, instruction, controlPeriod }] = envs;
    const description = {
      observation: observationSpaces.map(plainSpace),
      action: plainSpace(actionSpace),
      maxSteps,
      instruction,
      controlPeriod,
      env_config,
      digest: benchmark.digest,
    };
    const rows = new EnvRows(envs, async () => (engine.heapBytes() < MOST_HEAP_FOR_SPARES ? create() : undefined));
    return new GymHost(rows, joinFrame(JSON.stringify(description), []));
  }

  /**
   * Resets some envs. Given a row of `actions` for each env, it steps the others. The answer has a record for each that
   * moved, and as text any infos that say more than theirs.
   */
  play(resets: Resets | undefined, actionBytes: Uint8Array): Buffer {
    const { rows } = this;
    const actions = fromBytes("float64", actionBytes) as Float64Array;
    let infos: Record<number, object> | undefined;
    this.#records.clear();
    for (let row = 0; row < rows.count; row++) {
      const reset = resets?.[row];
      if (!reset && actions.length === 0) continue;
      const result: Observed & Partial<Steps> = reset
        ? rows.reset(row, {
            seed: BigInt(reset.seed),
            options: reset.options,
            upcoming: reset.upcoming === null ? undefined : BigInt(reset.upcoming),
          })
        : rows.step(row, actions.subarray(row * this.#width, (row + 1) * this.#width));
      this.#records.add(result);
      const info = practiceInfo(result);
      if (!saysMore(info)) continue;
      infos ??= {};
      infos[row] = toJson(info);
    }
    return joinFrame(infos ? JSON.stringify({ infos }) : "", [this.#records.bytes]);
  }

  /** The answer has each env's picture. */
  render(request: PictureRequest): Buffer {
    const pictures = Array.from({ length: this.rows.count }, (_, row) => this.rows.env(row).render(request));
    return joinFrame(
      "",
      pictures.map(({ dtype, data }) => toBytes(dtype, data)),
    );
  }
}
