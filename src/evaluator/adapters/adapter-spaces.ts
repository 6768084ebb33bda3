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

/** It is shown even of a hidden episode, so `message` quotes no value. */
export function adapterError(message: string): BenchwrightError {
  return new BenchwrightError("adapter-error", `The adapter ${message}.`, { public_cause: `The adapter ${message}` });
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

const WHOLE_RANGES: Partial<Record<Space["dtype"], [number, number]>> = {
  bool: [0, 1],
  uint8: [0, 255],
  int32: [-(2 ** 31), 2 ** 31 - 1],
  int64: [-(2 ** 53), 2 ** 53],
};

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

/** The numbers of a value that has `shape`, or is flat and of its size. */
function flatten(value: unknown, shape: readonly number[]): ArrayLike<number> | undefined {
  const items = isList(value) ? value : [value];
  if (isList(items[0])) {
    if (shape.length < 2 || items.length !== shape[0]) return undefined;
    const rows = Array.from(items, (row) => flatten(row, shape.slice(1)));
    return rows.includes(undefined) ? undefined : rows.flatMap((row) => Array.from(row ?? []));
  }
  if (items.length !== sizeOf(shape)) return undefined;
  if (ArrayBuffer.isView(items) && typeof items[0] === "number") return items as ArrayLike<number>;
  const list = Array.from(items);
  return list.every((item) => ["number", "boolean", "bigint"].includes(typeof item)) ? list.map(Number) : undefined;
}

/** The wire would wrap or cut off what does not fit. */
function fitsType(values: ArrayLike<number>, dtype: Space["dtype"]): boolean {
  const range = WHOLE_RANGES[dtype];
  if (!range || (dtype === "uint8" && values instanceof Uint8Array)) return true;
  return Array.from(values).every((value) => Number.isInteger(value) && value >= range[0] && value <= range[1]);
}

/** The declared terms, flat. Whatever else the adapter returned stays with it. */
export function toObservation(returned: unknown, spaces: readonly Space[]): Frame["observation"] {
  const terms = spaces.map(({ name, shape, dtype }) => {
    const values = flatten(isRecord(returned) ? own(returned, name) : undefined, shape);
    if (values && fitsType(values, dtype)) return [name, values];
    throw adapterError(`must return the observation "${name}" as ${dtype} values of shape [${shape.join(", ")}]`);
  });
  return Object.fromEntries(terms);
}
