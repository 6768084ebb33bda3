// Where an observation's terms go among LeRobot's features. Exports and checkpoints share it, so a policy is run on
// what it was trained on.
import type { Space } from "../../core/space.ts";
import type { Recipe } from "../recipes/schema.ts";

export const ENVIRONMENT_STATE = "observation.environment_state";
const STATE = "observation.state";
/** Only robosuite and LIBERO have these. They tell the robot from its objects. */
const [ROBOT, OBJECTS] = ["robot0_proprio-state", "object-state"];

type Term = Pick<Space, "name" | "dtype" | "shape">;

export interface Layout<Each> {
  /** Each with the terms that lie end to end in it. */
  vectors: [key: string, Each[]][];
  images: [key: string, Each][];
  leftOut: Each[];
}

export function lerobotLayout<Each extends Term>(terms: readonly Each[]): Layout<Each> {
  const named = (wanted: string): Each[] => terms.filter(({ name }) => name === wanted);
  const all = terms.filter(({ shape }) => shape.length < 2);
  const images = terms.filter(({ dtype, shape }) => dtype === "uint8" && shape.length === 3 && shape[2] === 3);
  const [state, environment] = named(ROBOT).length > 0 ? [named(ROBOT), named(OBJECTS)] : [all, all];
  const vectors: Layout<Each>["vectors"] = [
    [STATE, state],
    [ENVIRONMENT_STATE, environment],
  ];
  return {
    vectors: vectors.filter(([, parts]) => parts.length > 0),
    // A key names a folder too.
    images: images.map((term) => [
      `observation.images.${term.name.replace(/_image$/, "").replace(/[^\p{L}\p{N}_-]/gu, "_")}`,
      term,
    ]),
    leftOut: terms.filter((term) => !all.includes(term) && !images.includes(term)),
  };
}

/** It goes by the spaces alone, which are all that a session has. */
function exportedKeys(spaces: readonly Space[]): NonNullable<Recipe["keys"]> {
  const { vectors, images } = lerobotLayout(spaces);
  const isBottomUp = spaces.some(({ name }) => name === ROBOT);
  return Object.fromEntries([
    ...vectors.map(([key, parts]) => [key, parts.map(({ name }) => name)]),
    ...images.map(([key, { name }]) => [key, { image: name, flip: isBottomUp ? ["rows"] : [] }]),
  ]);
}

/** Gives arrays as `LeRobotDataset` does, under the keys of an export unless the user's recipe has its own. */
export function lerobotRecipe(spaces: readonly Space[], given?: Recipe): Recipe {
  const keys = Object.entries(given?.keys ?? exportedKeys(spaces)).map(([key, source]) => [
    key,
    Array.isArray(source) ? source : { ...source, channels: "first", dtype: "float32" },
  ]);
  return { ...given, keys: Object.fromEntries(keys), dtype: "float32", prompt_key: "task" };
}
