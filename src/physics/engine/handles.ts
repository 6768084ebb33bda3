import type { MainModule, MjData, MjModel } from "@mujoco/mujoco";
import type { Engine } from "./engine.ts";

/** For code in `physics/` that reads more than `Physics` shows. */
export interface EngineHandles {
  engine: Engine;
  mujoco: MainModule;
  model: MjModel;
  data: MjData;
  /** Equal for two `Physics` of the same content. */
  key: string;
}
