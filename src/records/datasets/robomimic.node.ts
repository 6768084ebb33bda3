// robomimic's HDF5: a group for each episode under /data. Row t has the state and `obs` in which action t was taken.
import type { Dataset, File, Group } from "h5wasm/node";
import { DTYPES, type Dtype, sizeOf } from "../../core/array.ts";
import type { SimulatedEnv } from "../../env/env.ts";
import { loadHdf5 } from "../../files/hdf5.node.ts";
import { sum } from "../../math/portable.ts";
import { keepSources, type ModelSaver, modelSaver } from "../../physics/save-model.ts";
import { envMetaOf } from "../../suites/robosuite/env-meta.ts";
import type { ExportJob } from "./export-job.ts";
import type { Playback } from "./playback.ts";
import { RowBlocks } from "./row-blocks.ts";
import type { Provenance } from "./selection.ts";
import { OVERVIEW_NAME, requireDistinct, type Shots, type Term, termsOf } from "./terms.ts";

const GYM_TYPE = 2;
/** The library caches what it writes of a file's structure until the file is closed. */
const EPISODES_AT_ONCE = 20;
/** The library's names for the dtypes that an observation has. */
const TYPES: Partial<Record<Dtype, string>> = { float64: "<d", float32: "<f", int32: "<i", uint8: "<B" };

/** One array of each episode. */
class Column {
  private readonly rows: RowBlocks;
  private group: Group | undefined;
  private dataset: Dataset | undefined;
  private length = 0;
  private written = 0;

  constructor(name: string, dtype: Dtype, shape: readonly number[]) {
    this.rows = new RowBlocks(dtype, sizeOf(shape), (data, count) => {
      const whole = { name, dtype: TYPES[dtype], shape: [this.length, ...shape] };
      const isPicture = shape.length > 1;
      if (count === this.length && !isPicture) this.group?.create_dataset({ ...whole, data });
      else {
        if (!this.dataset) {
          // A trainer reads single frames, so each is compressed alone.
          const chunks = [isPicture ? 1 : count, ...shape];
          const empty = { data: new DTYPES[dtype].array(0), shape: [0, ...shape], maxshape: whole.shape };
          this.dataset = this.group?.create_dataset({
            ...whole,
            ...empty,
            chunks,
            compression: isPicture ? 1 : undefined,
          });
          this.dataset?.resize(whole.shape);
        }
        this.dataset?.write_slice([[this.written, this.written + count]], data);
      }
      this.written += count;
    });
  }

  start(group: Group, length: number): void {
    Object.assign(this, { group, length, dataset: undefined, written: 0 });
  }

  add(row: ArrayLike<number>): void {
    this.rows.add(row);
  }

  end(): void {
    this.rows.flush();
  }
}

/** robomimic calls robosuite's `object-state` `object`, and drops the robot's joined keys. */
function robomimicTerms(env: SimulatedEnv, shots: Shots): Term[] {
  const terms = termsOf(env, shots, true)
    .filter(({ name }) => name !== "robot0_proprio-state")
    .map((term) => ({ ...term, name: term.name === "object-state" ? "object" : term.name.replaceAll("/", "_") }));
  requireDistinct(terms.map(({ name }) => name));
  return terms;
}

function envArgsOf({ benchmark, env_config }: Provenance, terms: readonly Term[]): object {
  const pictures = terms.filter(
    ({ name, shape }) => name.endsWith("_image") && name !== `${OVERVIEW_NAME}_image` && shape.length === 3,
  );
  const cameras = pictures.map(({ name, shape: [height, width] }) => ({
    name: name.slice(0, -"_image".length),
    height,
    width,
  }));
  return (
    envMetaOf(benchmark, env_config, cameras) ?? { env_name: benchmark, type: GYM_TYPE, env_kwargs: { env_config } }
  );
}

function demoWriter(
  env: SimulatedEnv,
  terms: readonly Term[],
  model: ModelSaver,
): (demo: Group, playback: Playback) => Promise<void> {
  const { nq, nv } = env.physics.index;
  const [before, after] = [0, 1].map(() => terms.map(({ name, dtype, shape }) => new Column(name, dtype, shape)));
  const states = new Column("states", "float64", [1 + nq + nv]);
  const actions = new Column("actions", "float64", env.actionSpace.shape);
  const rewards = new Column("rewards", "float64", []);
  const dones = new Column("dones", "int32", []);
  const own = [states, actions, rewards, dones];

  return async (demo, { recorded: { steps, seed, success }, moments }) => {
    demo.create_attribute("num_samples", steps, [], "<q");
    demo.create_attribute("model_file", model.xml());
    demo.create_attribute("ep_meta", JSON.stringify({ lang: env.instruction, seed, success }));
    const [obs, nextObs] = ["obs", "next_obs"].map((name) => demo.create_group(name));
    for (const column of own) column.start(demo, steps);
    for (const column of before) column.start(obs, steps);
    for (const column of after) column.start(nextObs, steps);
    let step = 0;
    for await (const { observation, arrival, isLast } of moments) {
      const { qpos, qvel } = env.physics.data;
      if (!isLast) states.add([step++ * env.controlPeriod, ...qpos, ...qvel]);
      for (const [at, { read }] of terms.entries()) {
        const values = read(observation);
        if (!isLast) before[at].add(values);
        if (arrival) after[at].add(values);
      }
      if (!arrival) continue;
      actions.add(arrival.action);
      rewards.add([arrival.reward]);
      dones.add([Number(isLast || arrival.info.success)]);
    }
    for (const column of [...own, ...before, ...after]) column.end();
  };
}

function writeHead(file: File, { selection }: ExportJob, terms: readonly Term[], { assets }: ModelSaver): void {
  const { provenance, episodes } = selection;
  // First, so that it lies in the file's first bytes, where it tells an earlier export from any other dataset.
  file.create_attribute("benchwright_format", 1, [], "<i");
  const data = file.create_group("data");
  data.create_attribute("total", sum(episodes.map(({ steps }) => steps)), [], "<q");
  data.create_attribute("env_args", JSON.stringify(envArgsOf(provenance, terms), null, 4));
  data.create_attribute("benchwright", JSON.stringify(provenance));
  const folder = file.create_group("assets");
  for (const [name, bytes] of assets) folder.create_dataset({ name, data: bytes });
  const masks = file.create_group("mask");
  for (const [name, outcome] of Object.entries({ successful: true, failed: false })) {
    const demos = episodes.flatMap(({ success }, at) => (success === outcome ? `demo_${at}` : []));
    if (demos.length > 0) masks.create_dataset({ name, data: demos, dtype: `S${demos[demos.length - 1].length + 1}` });
  }
}

export async function writeRobomimic(job: ExportJob): Promise<void> {
  const { File } = await loadHdf5();
  keepSources();
  let file = new File(job.draft, "w");
  let writeDemo: ReturnType<typeof demoWriter> | undefined;
  let count = 0;
  try {
    for await (const playback of job.playbacks) {
      if (!writeDemo) {
        const terms = robomimicTerms(playback.env, job.shots);
        const model = modelSaver(playback.env.physics);
        writeHead(file, job, terms, model);
        writeDemo = demoWriter(playback.env, terms, model);
      }
      await writeDemo(file.create_group(`data/demo_${count}`), playback);
      if (++count % EPISODES_AT_ONCE > 0) continue;
      file.close();
      file = new File(job.draft, "a");
    }
  } finally {
    file.close();
  }
}
