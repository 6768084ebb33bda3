import { z } from "zod";
import { DTYPE_NAMES, DTYPES, type Dtype, isNdArray, sizeOf } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import { type Space, withEveryBound } from "../../core/space.ts";
import { isRecord, own } from "../../core/values.ts";
import type { EnvSpec, Observed } from "../hosting/hosted.ts";
import type { AdapterSpaces } from "./adapter-api.ts";

const bound = z.union([z.number(), z.literal([Infinity, -Infinity])]);
const bounds = z.union([bound, z.array(bound)]).optional();
const spaceSchema = z
  .strictObject({
    shape: z.array(z.int().nonnegative()),
    dtype: z.enum(DTYPE_NAMES).optional(),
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

/** `message` is shown even of a hidden episode, so only `detail` may quote a value. */
export function adapterError(message: string, detail = ""): BenchwrightError {
  const cause = `The adapter ${message}`;
  return new BenchwrightError("adapter-error", `${cause}${detail}.`, { public_cause: cause });
}

function toSpace(name: string, declared: z.infer<typeof spaceSchema>): Space {
  const { shape, discrete, dtype = discrete ? "int64" : "float64", low = -Infinity, high = Infinity } = declared;
  return { name, dtype, shape, low: [low].flat(), high: [high].flat(), discrete };
}

export function toEnvSpec(declared: AdapterSpaces): EnvSpec {
  const { data, error } = spacesSchema.safeParse(declared);
  if (error) throw adapterError(`declares a bad ${error.issues[0].path.join(".")}: ${error.issues[0].message}`);
  const { observationSpace, actionSpace, maxSteps, instruction } = data;
  const observationSpaces = Object.entries(observationSpace).map(([name, space]) => toSpace(name, space));
  return { observationSpaces, actionSpace: withEveryBound(toSpace("action", actionSpace)), maxSteps, instruction };
}

const isList = (value: unknown): value is ArrayLike<unknown> => Array.isArray(value) || ArrayBuffer.isView(value);

/** The numbers of a value that has `shape`, or is flat and of its size. */
function flatten(value: unknown, shape: readonly number[]): ArrayLike<number> | undefined {
  if (isNdArray(value))
    return value.shape.length < 2 || `${value.shape}` === `${shape}` ? flatten(value.data, shape) : undefined;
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

/** A value that the wire would wrap or cut off. */
function strayOf(values: ArrayLike<number>, dtype: Dtype): number | undefined {
  const { range } = DTYPES[dtype];
  if (!range || (dtype === "uint8" && values instanceof Uint8Array)) return undefined;
  return Array.from(values).find((value) => !Number.isInteger(value) || value < range[0] || value > range[1]);
}

/** The declared terms, flat. Whatever else the adapter returned stays with it. */
export function toObservation(returned: unknown, spaces: readonly Space[]): Observed["observation"] {
  const terms = spaces.map(({ name, shape, dtype }) => {
    const given = isRecord(returned) ? own(returned, name) : undefined;
    const values = flatten(given, shape);
    const stray = values && strayOf(values, dtype);
    if (values && stray === undefined) return [name, values];
    const wanted = `must return the observation "${name}" as ${dtype} values of shape [${shape.join(", ")}]`;
    if (values) throw adapterError(wanted, `, but it holds ${stray}`);
    throw adapterError(wanted, isNdArray(given) ? `, but it has shape [${given.shape.join(", ")}]` : "");
  });
  return Object.fromEntries(terms);
}
