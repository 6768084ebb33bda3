import { z } from "zod";
import { recipeSchema } from "../recipes/schema.ts";

export const openpiSchema = recipeSchema.extend({
  actions_key: z.string().default("actions"),
  /** Seconds. A first inference often includes compiling the model. */
  timeout: z.number().positive().max(86_400).default(120),
  api_key: z.string().optional(),
});
