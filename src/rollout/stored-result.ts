import { z } from "zod";
import { BenchwrightError, messageOf } from "../document/error.ts";
import { isNewerFormat } from "../document/format-version.ts";
import { isRecord } from "../document/values.ts";
import { decodeText } from "../files/file-source.ts";
import type { PracticeResult } from "./practice-result.ts";

const count = z.int().nonnegative();

/** The parts that readers compute with. The rest passes through. */
export const resultSchema = z.looseObject({
  benchmark: z.string(),
  engine: z.string(),
  digest: z.string(),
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
      }),
    )
    .min(1),
});

/** JSON that we wrote, as `what` it should be. A later format is refused as such, not as damage. */
export function readStored<T>(schema: z.ZodType<T>, bytes: Uint8Array, file: string, what: "result" | "recording"): T {
  const refusal = (cause: string): BenchwrightError =>
    new BenchwrightError(`bad-${what}`, `${file} is not a readable ${what}: ${cause}`);
  let value: unknown;
  try {
    value = JSON.parse(decodeText(bytes));
  } catch (error) {
    throw refusal(`it is not JSON in UTF-8, as "run --json" writes (${messageOf(error)}).`);
  }
  if (isRecord(value) && value.status === "error") throw refusal(`it tells of a run that failed. ${value.message}`);
  if (isRecord(value) && isNewerFormat(value.format))
    throw new BenchwrightError(
      "newer-format",
      `${file} has format ${value.format}. It needs a later version of Benchwright.`,
    );
  const { data, error } = schema.safeParse(value);
  if (error) throw refusal(`at ${error.issues[0].path.join(".") || "its top"}, ${error.issues[0].message}.`);
  return data;
}

export function decodeResult(bytes: Uint8Array, file: string): PracticeResult {
  return readStored(resultSchema, bytes, file, "result") as unknown as PracticeResult;
}
