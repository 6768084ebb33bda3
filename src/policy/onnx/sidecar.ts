import { z } from "zod";
import { isRecord } from "../../core/values.ts";
import { termNames } from "../settings.ts";

function oneOrEach(number: z.ZodNumber, kind: string): z.ZodType<number | number[]> {
  return z.union([number, z.array(number)], `Expected a ${kind}, or a list with one for each element`);
}

const numbers = oneOrEach(z.number(), "number");

const statistics = z.strictObject({
  mean: numbers,
  std: oneOrEach(z.number().positive(), "positive number"),
  clip: z.number().positive().optional(),
});

export type Statistics = z.output<typeof statistics>;

/** As against a map from inputs to their own. */
export function isStatistics(value: unknown): value is Statistics {
  return !isRecord(value) || (Object.keys(value).length > 0 && !Object.values(value).some(isRecord));
}

/** A union would report only that neither form fits, and not where. */
const normalization = z.unknown().transform((value, context) => {
  const { data, error } = (isStatistics(value) ? statistics : z.record(z.string(), statistics)).safeParse(value);
  for (const issue of error?.issues ?? []) context.addIssue({ ...issue });
  return data ?? z.NEVER;
});

export const sidecarSchema = z.strictObject({
  /** The terms of the one input, in order, or of each input by its name. */
  observation: z
    .union([termNames, z.record(z.string(), termNames)], "Expected a list of terms, or one for each input")
    .optional(),
  normalize: normalization.optional(),
  /** Each recurrent input, with the output that feeds it at the next query. */
  state: z.record(z.string(), z.string()).default({}),
  output: z.string().optional(),
  /** From [−1, 1] to the action space, before `action_scale` and `action_offset`. */
  rescale: z.boolean().default(false),
  action_scale: numbers.default(1),
  action_offset: numbers.default(0),
});

export type Sidecar = z.output<typeof sidecarSchema>;
