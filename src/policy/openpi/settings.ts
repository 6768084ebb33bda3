import { z } from "zod";
import { termNames } from "../settings.ts";

export const openpiSchema = z.strictObject({
  /** Each key that the server reads, with the terms to put end to end under it. */
  keys: z.record(z.string(), termNames).optional(),
  dtype: z.enum(["float64", "float32"]).default("float64"),
  prompt_key: z.string().default("prompt"),
  actions_key: z.string().default("actions"),
  /** How many rows of a chunk to play before asking again. */
  action_horizon: z.int().positive().optional(),
  /** Seconds. A first inference often includes compiling the model. */
  timeout: z.number().positive().max(86_400).default(120),
  api_key: z.string().optional(),
});
