/** Results name their engine, and those of unlike engines are never pooled. */
export const ENGINE = "@mujoco/mujoco@4.1.0";
