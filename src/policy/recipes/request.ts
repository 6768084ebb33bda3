import type { FlatArray, NdArray } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { Space } from "../../core/space.ts";
import type { Observation } from "../../env/env.ts";
import { acos, clamp } from "../../math/portable.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { layOutNamed } from "../observation-layout.ts";
import { channelsFirst, flip, type ImageShape, resizeWithPadding } from "../pixels.ts";
import type { ImageRecipe, Recipe, VectorPart } from "./schema.ts";

const STATE_KEY = "observation/state";

type Reader = (observation: Observation) => NdArray;

const isVector = ({ shape }: Space): boolean => shape.length < 2;

function badRecipe(message: string): BenchwrightError {
  return new BenchwrightError("bad-policy-config", message);
}

function defaultKeys(spaces: readonly Space[]): Record<string, string[]> {
  const state = spaces.filter(isVector).map(({ name }) => name);
  const others = spaces.filter((space) => !isVector(space)).map(({ name }) => [`observation/${name}`, [name]]);
  const keys = Object.fromEntries(others);
  if (state.length === 0) return keys;
  if (!keys[STATE_KEY]) return { [STATE_KEY]: state, ...keys };
  throw badRecipe(
    `The term "state" and the vectors would both be sent as ${STATE_KEY}. Give "keys" in --policy-config.`,
  );
}

function spaceNamed(spaces: readonly Space[], name: string, key: string): Space {
  layOutNamed(spaces, [name], `The key ${key}`);
  return spaces.find((space) => space.name === name) as Space;
}

/** The sign is left as it is, so the angle runs up to 2π: policies were trained on that. */
function axisAngle([x, y, z, w]: Float64Array): number[] {
  const cosine = clamp(w, -1, 1);
  const sine = Math.sqrt(1 - cosine * cosine);
  return [x, y, z].map((part) => (sine === 0 ? 0 : (part * 2 * acos(cosine)) / sine));
}

function imageReader(key: string, recipe: ImageRecipe, spaces: readonly Space[]): Reader {
  const { name, dtype, shape } = spaceNamed(spaces, recipe.image, key);
  if (dtype !== "uint8" || shape.length !== 3)
    throw badRecipe(`The key ${key}: "${name}" is ${dtype} [${shape}], and an image is uint8 [height,width,channels].`);
  const given = shape as unknown as ImageShape;
  const { resize } = recipe;
  const [height, width, channels] = [resize ?? shape[0], resize ?? shape[1], shape[2]];
  const isFirst = recipe.channels === "first";
  return (observation) => {
    const term: FlatArray = observation[name];
    const turned = flip(new Uint8Array(term), given, recipe.flip.includes("rows"), recipe.flip.includes("columns"));
    const sized = resize ? resizeWithPadding(turned, given, resize) : turned;
    const data = isFirst ? channelsFirst(sized, channels, "uint8") : sized;
    return {
      dtype: recipe.dtype,
      shape: isFirst ? [channels, height, width] : [height, width, channels],
      data: recipe.dtype === "uint8" ? data : new Float32Array(data).map((value) => value / 255),
    };
  };
}

function partsReader(key: string, parts: readonly VectorPart[], { dtype }: Recipe, spaces: readonly Space[]): Reader {
  const terms = parts.map((part) => spaceNamed(spaces, typeof part === "string" ? part : part.axis_angle, key));
  const misfit = terms.find(({ shape }, at) => typeof parts[at] !== "string" && String(shape) !== "4");
  if (misfit) throw badRecipe(`The key ${key}: "${misfit.name}" is no quaternion, so it has no axis_angle.`);
  const [sole] = terms;
  if (terms.length === 1 && !isVector(sole))
    return (observation) => ({ dtype: sole.dtype, shape: sole.shape, data: observation[sole.name] });
  return (observation) => {
    const values = parts.flatMap((part) =>
      typeof part === "string" ? [...observation[part]] : axisAngle(observation[part.axis_angle]),
    );
    return { dtype, shape: [values.length], data: Float64Array.from(values) };
  };
}

/** Checks the recipe against the spaces once, and gives the way from an observation to what the policy is sent. */
export function bindRequest(
  recipe: Recipe,
  spaces: readonly Space[],
): (observation: Observation, instruction: string) => [key: string, value: NdArray | string][] {
  const readers = Object.entries(recipe.keys ?? defaultKeys(spaces)).map(([key, source]): [string, Reader] => [
    key,
    Array.isArray(source) ? partsReader(key, source, recipe, spaces) : imageReader(key, source, spaces),
  ]);
  return (observation, instruction) => [
    ...readers.map(([key, read]): [string, NdArray] => [key, read(observation)]),
    [recipe.prompt_key, instruction],
  ];
}

/** Gives what makes a policy wait at the start of each episode, where the recipe says so. */
export function bindWait(
  { wait }: Partial<Recipe>,
  { actionSpace }: PolicySpaces,
): (policy: LoadedPolicy) => LoadedPolicy {
  if (!wait) return (policy) => policy;
  const { length } = actionSpace.low;
  if (wait.action.length !== length)
    throw badRecipe(`The action of "wait" has ${wait.action.length} numbers, but the benchmark takes ${length}.`);
  const chunk = new Array<number[]>(wait.steps).fill(wait.action);
  return (policy) => ({
    ...policy,
    act: (observation, context) => (context.step === 0 ? chunk : policy.act(observation, context)),
  });
}
