import type { Path } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/values.ts";
import type { NameKind, SceneFacts } from "../../env/scene/names.ts";
import { knownNames, lookUp } from "../../env/scene/names.ts";
import { isScalar } from "../../manifest/field-values.ts";
import { BUILT_IN_POLICIES } from "../../manifest/keys.ts";
import type { Scalar } from "../../manifest/manifest.ts";
import { selectableMetrics } from "../../manifest/metrics.ts";
import { findId, type NamedKind, namesOf } from "../../physics/scene-index.ts";
import { robotNames } from "../../robots/description/registry.ts";
import { membersOf } from "../../robots/members.ts";
import type { EditedFile } from "./context.ts";
import { childOf, valueAt } from "./schema.ts";

interface Word {
  value: Scalar;
  /** A few words of plain text, such as "slide joint, 0 to 0.2 m". */
  detail?: string;
}

const NOUNS: Record<NamedKind, string> = {
  bodies: "body",
  sites: "site",
  geoms: "geom",
  joints: "joint",
  sensors: "sensor",
  keyframes: "keyframe",
  actuators: "actuator",
  cameras: "camera",
  lights: "light",
  materials: "material",
  textures: "texture",
};

/** Where each kind of name is looked for, to say what a name is. */
const PLACES: Record<NameKind, NamedKind[]> = {
  frame: ["bodies", "sites"],
  part: ["bodies", "geoms", "sites"],
  member: [],
  prefix: ["bodies", "geoms"],
  base: ["bodies"],
  body: ["bodies"],
  joint: ["joints"],
  ball: ["joints"],
  geom: ["geoms"],
  actuator: ["actuators"],
  sensor: ["sensors"],
  camera: ["cameras"],
  light: ["lights"],
  material: ["materials"],
  texture: ["textures"],
  keyframe: ["keyframes"],
  pose: ["keyframes"],
};

/** The metrics that a spec computes only where it has a key. */
const METRICS_OF_KEYS = { collision: "collision_rate", navigation: "spl" };

function describeName({ index }: SceneFacts, kinds: NamedKind[], name: string): string {
  for (const kind of kinds) {
    const id = findId(index, kind, name);
    if (id === undefined) continue;
    if (kind === "sensors") return `sensor of size ${index.sensors[id].size}`;
    if (kind === "bodies" && !index.bodies[id].movable) return "fixed body";
    if (kind !== "joints") return NOUNS[kind];
    const { type, range } = index.joints[id];
    const span = range?.map((end) => Number(end.toPrecision(4))).join(" to ") ?? "unlimited, in";
    return type === "slide" || type === "hinge"
      ? `${type} joint, ${span} ${type === "slide" ? "m" : "rad"}`
      : `${type} joint`;
  }
  return "of the robot";
}

function sceneWords(vocabulary: string, scene: SceneFacts): Word[] {
  if (Object.hasOwn(NOUNS, vocabulary)) {
    const kind = vocabulary as NamedKind;
    return namesOf(scene.index, kind).map((value) => ({ value, detail: describeName(scene, [kind], value) }));
  }
  const kind = vocabulary as NameKind;
  if (kind === "member")
    return [...membersOf(scene.index, scene.robots)].map(([value, { kind, robot }]) => ({
      value,
      detail: kind === "robot" ? `robot, ${robot.name}` : `${kind} of ${robot.name}`,
    }));
  // Only these kinds refuse some of the names that they know.
  const isUsable = (name: string): boolean =>
    !["joint", "ball", "geom", "base"].includes(kind) || "found" in lookUp(kind, name, scene);
  return knownNames(kind, scene)
    .filter(isUsable)
    .map((value) => ({ value, detail: describeName(scene, PLACES[kind], value) }));
}

function entriesOf(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

/** The menu of a field as it is written, valid or not. */
function menuOf(field: unknown): Scalar[] {
  const values = childOf(field, "values");
  return [...new Set(Object.values(typeof values === "object" ? (values ?? []) : []).flat())].filter(isScalar);
}

function fieldWords(
  fields: unknown,
  prefix: string,
  fits: (type: unknown, field: unknown, name: string) => boolean,
): Word[] {
  return entriesOf(fields)
    .filter(([name, field]) => fits(childOf(field, "type") ?? "enum", field, name))
    .map(([name, field]) => {
      const desc = childOf(field, "desc");
      return { value: prefix + name, detail: typeof desc === "string" ? desc : undefined };
    });
}

function isNumeric(type: unknown, field: unknown): boolean {
  return type === "int" || type === "float" || (type === "enum" && typeof menuOf(field)[0] === "number");
}

/** A spec's variables whose first value, as it is written, `fits`. A rotation's is a list. */
function variableWords(spec: unknown, fits: (first: unknown) => boolean): Word[] {
  return entriesOf(childOf(spec, "variables")).flatMap(([name, variable]) => {
    const values = childOf(variable, "uniform") ?? childOf(variable, "choice") ?? [[]];
    const [first] = Object.values(values);
    const kind = Array.isArray(first)
      ? childOf(variable, "rotation")
        ? "a rotation"
        : "a vector"
      : typeof first === "number"
        ? "a number"
        : "a name";
    return fits(first) ? { value: `$${name}`, detail: `${kind} that each episode draws` } : [];
  });
}

function plain(values: readonly Scalar[]): Word[] {
  return [...new Set(values)].map((value) => ({ value }));
}

/** The words of a schema's `names`, for the value at `path`, or for the keys of the map there. */
export function wordsOf(vocabulary: string, file: EditedFile, document: unknown, path: Path): Word[] {
  const spec = file.kind === "suite" ? childOf(document, "defaults") : document;
  const parameters = childOf(spec, "env_config_schema");
  const keys = typeof path.at(-1) === "number" ? path.slice(0, -1) : path;
  const above = (levels: number): unknown => valueAt(document, keys.slice(0, -levels));
  switch (vocabulary) {
    case "parameters":
      return [
        ...fieldWords(parameters, "$", (type, field) => type !== "multi" && !isNumeric(type, field)),
        ...variableWords(spec, (first) => typeof first !== "number"),
      ];
    case "number-parameters":
      return [...fieldWords(parameters, "$", isNumeric), ...variableWords(spec, (first) => typeof first === "number")];
    case "list-parameters":
      return [...fieldWords(parameters, "$", (type) => type === "multi"), ...variableWords(spec, Array.isArray)];
    case "own-values":
      return plain(menuOf(above(1)));
    case "parents":
      return fieldWords(above(2), "", (type, _, name) => type === "enum" && name !== keys.at(-2));
    case "parent-values":
      return plain(menuOf(childOf(above(3), keys[keys.length - 1])));
    case "branches":
      return plain(entriesOf(childOf(above(1), "when")).flatMap(([parent]) => menuOf(childOf(above(2), parent))));
    case "metrics": {
      const written = ["metric_menu", "metrics"].flatMap((key) => entriesOf(childOf(spec, key)).map(([name]) => name));
      const enabled = Object.entries(METRICS_OF_KEYS).flatMap(([key, name]) => (childOf(spec, key) ? name : []));
      return plain([...selectableMetrics(file.manifest ?? {}), ...enabled, ...written]);
    }
    case "expression":
      return [];
    case "robots":
      return plain([...robotNames(), ...entriesOf(childOf(spec, "robots")).map(([name]) => name)]);
    case "built-in-policies":
      return plain(BUILT_IN_POLICIES);
    case "policies":
      return plain(entriesOf(childOf(document, "policies")).map(([name]) => name));
    case "benchmarks":
      return plain(file.benchmarks ?? []);
    default:
      return file.scene ? sceneWords(vocabulary, file.scene) : [];
  }
}
