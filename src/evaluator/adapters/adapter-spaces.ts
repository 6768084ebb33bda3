import { z } from "zod";
import { BenchwrightError } from "../../document/error.ts";
import { isRecord, own } from "../../document/values.ts";
import type { Space } from "../../robots/controller.ts";
import { sizeOf } from "../../wire/tensor.ts";
import type { EnvSpec, Frame } from "../hosting/hosted.ts";
import type { AdapterSpaces } from "./adapter-api.ts";

const bound = z.union([z.number(), z.literal([Infinity, -Infinity])]);
const bounds = z.union([bound, z.array(bound)]).optional();
const spaceSchema = z
  .strictObject({
    shape: z.array(z.int().nonnegative()),
    dtype: z.enum(["float64", "float32", "int32", "int64", "uint8", "bool"]).optional(),
    low: bounds,
    high: bounds,
    discrete: z.boolean().optional(),
  })
  .refine(
    ({ shape, low, high }) => [low, high].every((given) => !Array.isArray(given) || given.length === sizeOf(shape)),
    "a list of bounds needs one for each element",
  );
const spacesSchema = z.object({
  observationSpace: z.record(z.string(), spaceSchema),
  actionSpace: spaceSchema,
  maxSteps: z.int().positive(),
  instruction: z.string(),
});

export function adapterError(message: string): BenchwrightError {
  return new BenchwrightError("adapter-error", `The adapter ${message}.`);
}

function toSpace(name: string, { shape, dtype, low, high, discrete }: z.infer<typeof spaceSchema>): Space {
  const spread = (given: number | number[]): number[] =>
    Array.isArray(given) ? given : new Array<number>(sizeOf(shape)).fill(given);
  return {
    name,
    dtype: dtype ?? (discrete ? "int64" : "float64"),
    shape,
    low: spread(low ?? -Infinity),
    high: spread(high ?? Infinity),
    discrete,
  };
}

export function toEnvSpec(declared: AdapterSpaces): EnvSpec {
  const { data, error } = spacesSchema.safeParse(declared);
  if (error) throw adapterError(`declares a bad ${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  const { observationSpace, actionSpace, maxSteps, instruction } = data;
  const observationSpaces = Object.entries(observationSpace).map(([name, space]) => toSpace(name, space));
  return { observationSpaces, actionSpace: toSpace("action", actionSpace), maxSteps, instruction };
}

function flatten(value: unknown): ArrayLike<unknown> {
  if (ArrayBuffer.isView(value)) return value as Uint8Array;
  if (Array.isArray(value)) return value.flatMap((part) => Array.from(flatten(part)));
  return [typeof value === "boolean" ? Number(value) : value];
}

/** The declared terms, flat. Whatever else the adapter returned stays with it. */
export function toObservation(returned: unknown, spaces: readonly Space[]): Frame["observation"] {
  const terms = spaces.map(({ name, shape }) => {
    const values = flatten(isRecord(returned) ? own(returned, name) : undefined);
    const areNumbers = !Array.isArray(values) || values.every((value) => typeof value === "number");
    if (areNumbers && values.length === sizeOf(shape)) return [name, values as ArrayLike<number>];
    throw adapterError(`must return the observation "${name}" as numbers of shape [${shape.join(", ")}]`);
  });
  return Object.fromEntries(terms);
}
