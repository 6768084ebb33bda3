import type { Report } from "../core/diagnostic.ts";
import { isRecord } from "../core/values.ts";
import type { SimulatedEnv } from "../env/env.ts";
import type { Frame } from "../env/scene/frame.ts";
import type { SceneFacts } from "../env/scene/names.ts";
import { type FileSource, resolveFrom } from "../files/file-source.ts";
import { buildWorld, type World } from "../robots/world.ts";
import type { Bindable } from "./bind/call.ts";
import { checkVariables } from "./bind/check-variables.ts";
import { INVALID, type Parameters } from "./bind/context.ts";
import { bindFields } from "./bind/fields.ts";
import { interpolate, mentionsIn } from "./bind/parameter.ts";
import { bindValue } from "./bind/value.ts";
import { readVariables } from "./bind/variable.ts";
import { type BoundHeader, type BoundSpec, SPEC_FIELDS } from "./grammar.ts";
import { readSentence } from "./instantiate/sentence.ts";
import { createSpecEnv } from "./instantiate/spec-env.ts";
import { MOST_CAMERAS, readsCamera } from "./vocabulary/cameras.ts";
import { drawsLooks } from "./vocabulary/looks.ts";

export const BARE_FLOOR = "@benchwright/scenes/floor.xml";

/** A spec as it is written, with a suite's defaults filled in. */
export interface WrittenSpec {
  name: string;
  value: Record<string, unknown>;
  /** The file in which a key is written, from which the paths in it count. */
  fileOf(key: string): string;
  files: FileSource;
}

export type PartlyBound = { [Key in keyof BoundSpec]: Bindable<BoundSpec[Key]> };

export interface Binding {
  bound: PartlyBound;
  /** Present where everything was bound. */
  createEnv?(world: World): SimulatedEnv;
}

export function bindSpec(
  spec: Pick<WrittenSpec, "value">,
  parameters: Parameters,
  scene: SceneFacts | undefined,
  report: Report,
): Binding {
  const namedFrames = new Map<string, Frame>();
  const variables = readVariables(spec.value.variables, parameters, bindValue);
  const context = { report, scene, parameters, variables, namedFrames, bind: bindValue };
  const sound = new Map([...variables].flatMap(([name, found]) => (found === INVALID ? [] : [[name, found] as const])));
  const { instruction } = spec.value;
  const sentence = typeof instruction === "string" ? readSentence(instruction, sound, parameters) : [];
  const isDrawn = sentence.length > 1;
  const { bound, isValid } = bindFields(
    { ...spec.value, ...(isDrawn && { instruction: "" }) },
    SPEC_FIELDS,
    [],
    context,
  );
  if (isDrawn) bound.instruction = instruction;
  if (typeof bound.instruction === "string") bound.instruction = interpolate(bound.instruction, parameters);
  const areSound = bound.variables instanceof Map && checkVariables(bound.variables, context);
  const { success, failure, dense_reward, navigation, metrics } = spec.value;
  const [judged, told] = [[success, failure, dense_reward, navigation, metrics], instruction].map(mentionsIn);
  const untold = [...sound.values()].filter(({ name }) => judged.has(name) && !told.has(name));
  const known = { namedFrames, untold, variables: sound, sentence: isDrawn ? sentence : undefined };
  return {
    bound: bound as PartlyBound,
    createEnv: isValid && areSound ? (world) => createSpecEnv(bound as BoundSpec, world, known) : undefined,
  };
}

export type WorldChoice = Pick<BoundHeader, "scene" | "robots" | "mount" | "mounts">;

export function buildSpecWorld(
  spec: Pick<WrittenSpec, "files" | "value"> & { fileOf(key: "scene" | "robots"): string },
  { scene, robots, mount, mounts }: WorldChoice,
  robot: string | undefined,
  visuals = false,
): Promise<World> {
  function choiceOf(name: string | undefined): { name: string; file?: string } | undefined {
    const file = name === undefined ? undefined : robots.get(name);
    return name === undefined ? undefined : { name, file: file && resolveFrom(spec.fileOf("robots"), file) };
  }
  return buildWorld({
    files: spec.files,
    scene: scene ? resolveFrom(spec.fileOf("scene"), scene) : BARE_FLOOR,
    robot: choiceOf(robot),
    mount,
    mounts: new Map([...mounts].map(([role, { robot, pos, yaw }]) => [role, { ...choiceOf(robot), pos, yaw }])),
    cameras: Object.keys(isRecord(spec.value.cameras) ? spec.value.cameras : {}).slice(0, MOST_CAMERAS),
    visuals: visuals || readsCamera(spec.value) || drawsLooks(spec.value),
  });
}
