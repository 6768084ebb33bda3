import { z } from "zod";
import { LONGEST_SIDE } from "../../render/picture.ts";
import { LONGEST_CHUNK } from "../actions.ts";

const image = z.strictObject({
  image: z.string(),
  flip: z.array(z.enum(["rows", "columns"])).default([]),
  /** The side of a square, into which it is scaled with black padding. */
  resize: z.int().positive().max(LONGEST_SIDE).optional(),
  channels: z.enum(["last", "first"]).default("last"),
  /** As `float32` it runs from 0 to 1. */
  dtype: z.enum(["uint8", "float32"]).default("uint8"),
});

/** A term's name, or a quaternion (x, y, z, w) that is sent as three numbers. */
const part = z.union([z.string(), z.strictObject({ axis_angle: z.string() })]);

const source = z.union(
  [z.string().transform((name) => [name]), z.array(part).min(1), image],
  "Expected the name of an observation term, a list of them, or {image: TERM} with flip, resize, channels or dtype",
);

/** How a policy that was made for another harness is asked. */
export const recipeSchema = z.strictObject({
  /** Each key that the policy reads, with an image or the terms to put end to end under it. */
  keys: z.record(z.string(), source).optional(),
  dtype: z.enum(["float64", "float32"]).default("float64"),
  prompt_key: z.string().default("prompt"),
  /** How many rows of a chunk to play before asking again. */
  action_horizon: z.int().positive().optional(),
  /** What is played at the start of each episode, before the policy is first asked. */
  wait: z.strictObject({ steps: z.int().positive().max(LONGEST_CHUNK), action: z.array(z.number()) }).optional(),
  /** What `run` takes where its own env_config does not say. */
  env_config: z.record(z.string(), z.unknown()).optional(),
});

export type Recipe = z.output<typeof recipeSchema>;
export type ImageRecipe = z.output<typeof image>;
export type VectorPart = z.output<typeof part>;
