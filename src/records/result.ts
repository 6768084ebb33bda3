import { z } from "zod";
import { BenchwrightError } from "../core/error.ts";
import { isRecord } from "../core/values.ts";
import { decodeText } from "../files/file-source.ts";
import type { PracticeResult } from "../runs/practice-result.ts";
import { conform, parseStored } from "./stored-json.ts";

const count = z.int().nonnegative();

/** The parts that readers compute with. The rest passes through. */
export const resultSchema = z.looseObject({
  benchmark: z.string(),
  engine: z.string(),
  digest: z.string(),
  revision: z.int().positive().default(1),
  warnings: z.array(z.looseObject({ code: z.string(), message: z.string() })).default([]),
  env_config: z.record(z.string(), z.unknown()),
  policy: z.looseObject({ name: z.string(), privileged: z.boolean() }),
  episodes: z
    .array(
      z.looseObject({
        benchmark: z.string().optional(),
        episode: count,
        seed: count,
        steps: count,
        success: z.boolean(),
        failure: z.boolean(),
        cumulative_reward: z.number(),
        state_hash: z.string(),
        metrics: z.record(z.string(), z.number().nullable()),
        fault: z.looseObject({ code: z.string(), message: z.string() }).optional(),
        cause: z.looseObject({ key: z.string(), summary: z.string(), step: count }).optional(),
      }),
    )
    .min(1),
});

const rates = {
  benchmark: z.string(),
  n_episodes: count,
  n_success: count,
  success_rate: z.number(),
  success_rate_ci: z.tuple([z.number(), z.number()]),
};

const figuresSchema = z.looseObject({
  ...rates,
  n_faults: count,
  avg_reward: z.number().nullable(),
  avg_steps: z.number(),
  metrics: z.record(z.string(), z.number()),
  benchmarks: z.array(z.looseObject(rates)).optional(),
});

/** For a reader that shows the figures over the episodes as the file states them. */
export function requireFigures(result: PracticeResult, file: string): void {
  conform(figuresSchema, result, file, "result");
}

export function decodeResult(bytes: Uint8Array, file: string): PracticeResult {
  const value = parseStored(decodeText(bytes), file, "result");
  if (isRecord(value) && value.status === "error")
    throw new BenchwrightError("bad-result", `${file} tells of a run that failed. ${value.message}`);
  return conform(resultSchema, value, file, "result") as unknown as PracticeResult;
}
