import type { MjModel } from "@mujoco/mujoco";
import { dirname, join } from "pathe";
import { type FileMap, memorySource } from "../../files/file-source.ts";
import { loadEngine } from "../engine/engine.ts";
import { loadPhysics } from "./scenes.ts";

let folders = 0;

/** Hands the files to the engine's own loader, with nothing of ours in between. Throws the engine's message. */
export async function compileBare(files: FileMap, scene: string): Promise<MjModel> {
  const engine = await loadEngine();
  const { FS, MjModel } = engine.mujoco;
  const root = `/bare${folders++}`;
  for (const [path, bytes] of files) {
    FS.mkdirTree(dirname(join(root, path)), 0o777);
    FS.writeFile(join(root, path), bytes);
  }
  try {
    return MjModel.from_xml_path(join(root, scene));
  } catch (error) {
    throw new Error(engine.recover(error));
  } finally {
    for (const path of files.keys()) FS.unlink(join(root, path));
  }
}

type State = Record<"qpos" | "qvel" | "act" | "xpos" | "sensordata", Float64Array>;

function outcome({ qpos, qvel, act, xpos, sensordata }: State, masses: Float64Array) {
  const arrays = Object.entries({ qpos, qvel, act, xpos, sensordata, masses });
  return Object.fromEntries(arrays.map(([name, values]) => [name, [...values]]));
}

/** Small and uneven, so that no actuator is idle. */
function drive(ctrl: Float64Array): void {
  for (const id of ctrl.keys()) ctrl[id] += 0.02 * ((id % 5) - 1.5);
}

/** The state and sensors after `steps` in the bare engine, from the first keyframe if there is one. */
export async function runBare(files: FileMap, scene: string, steps: number) {
  const model = await compileBare(files, scene);
  const { mujoco } = await loadEngine();
  const data = new mujoco.MjData(model);
  if (model.nkey > 0) mujoco.mj_resetDataKeyframe(model, data, 0);
  drive(data.ctrl);
  for (let step = 0; step < steps; step++) mujoco.mj_step(model, data);
  mujoco.mj_forward(model, data);
  const result = outcome(data, model.body_mass);
  data.delete();
  model.delete();
  return result;
}

/** The same run through our loader. */
export async function runOurs(files: FileMap, scene: string, steps: number, visuals: boolean) {
  const physics = await loadPhysics(memorySource(files), scene, { visuals });
  try {
    if (physics.index.keyframes.length > 0) physics.applyKeyframe(0);
    drive(physics.data.ctrl);
    physics.step(steps);
    physics.forward();
    const geoms = physics.index.geoms.map(({ name }) => name).filter(Boolean);
    return { state: outcome(physics.data, physics.model.body_mass), geoms, notes: physics.notes };
  } finally {
    physics.close();
  }
}
