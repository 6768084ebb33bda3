import { ARENAS, type Arena } from "../arenas.ts";
import { OBJECT_TYPES, type Range } from "../object-types.ts";
import type { Area, Instance, Referent, SiteRegion } from "../task.ts";
import { type BddlProblem, blameUnknown, type Declared, type WrittenRegion } from "./problem.ts";
import type { Blame } from "./syntax.ts";

const MOST_INSTANCES = 64;
const MOST_REGIONS = 1000;
/** Names that the robot's parts begin with, and what the engine could not take in a name. */
const BAD_NAME = /^(robot0|gripper0|mount0)(_|$)|[^\p{L}\p{N}_.-]/u;

/** What the names of a problem mean. */
export interface Scope {
  arena?: Arena;
  referents: Map<string, Referent>;
  /** Names whose fault is already reported, so that their uses need not be. */
  broken: Set<string>;
}

function declareInstance(scope: Scope, { name, type: word }: Declared, isFixture: boolean, blame: Blame): void {
  const type = OBJECT_TYPES.get(word.text);
  if (scope.referents.has(name.text)) blame(name, "duplicate-key", `${name.text} is declared twice.`);
  else if (BAD_NAME.test(name.text))
    blame(name, "bad-value", "A name has letters, digits and _, and does not begin with robot0, gripper0 or mount0.");
  else if (type)
    scope.referents.set(name.text, { kind: "instance", name: name.text, typeName: word.text, type, isFixture });
  else if (![...ARENAS.values()].some(({ workspace }) => workspace.type === word.text))
    blameUnknown(blame, "unknown-type", "object type", word, [...OBJECT_TYPES.keys()]);
  else if (scope.arena) {
    const { name: expected, type: expectedType } = scope.arena.workspace;
    blame(name, "bad-value", `This problem's workspace is the fixture "${expected} - ${expectedType}".`);
  }
  if (!scope.referents.has(name.text)) scope.broken.add(name.text);
}

function areaOf({ name, word, ranges, yaw }: WrittenRegion, blame: Blame): Area | undefined {
  const rectangles = ranges.map(([left, near, right, far]) => ({ x: [left, right] as Range, y: [near, far] as Range }));
  if (rectangles.length > 0) return { kind: "area", name, rectangles, yaw: yaw as Range };
  blame(word, "missing-key", "A region of the workspace needs (:ranges ((xmin ymin xmax ymax))).");
  return undefined;
}

function siteRegionOf({ name, word, ranges }: WrittenRegion, parent: Instance, blame: Blame): SiteRegion | undefined {
  const { regions } = parent.type;
  if (ranges.length > 0)
    blame(word, "ignored", `A region of ${parent.name} is a site of its model, so :ranges has no effect.`, {
      severity: "warning",
    });
  if (Object.hasOwn(regions, word.text)) return { kind: "site", name, parent, joints: regions[word.text] };
  blameUnknown(blame, "unknown-region", `region of a ${parent.typeName}`, word, Object.keys(regions));
  return undefined;
}

function declareRegion(scope: Scope, written: WrittenRegion, isUsed: boolean, blame: Blame): void {
  const { name, word, target } = written;
  const { arena, referents, broken } = scope;
  const parent = referents.get(target.text);
  // LIBERO passes over a region that it cannot make, and its own files have some.
  const lenient: Blame = (where, code, message, more) =>
    blame(where, code, message, { severity: isUsed ? "error" : "warning", ...more });
  let region: Area | SiteRegion | undefined;
  if (referents.has(name)) blame(word, "duplicate-key", `${name} is already the name of something else.`);
  else if (target.text === arena?.workspace.name) region = areaOf(written, blame);
  else if (parent?.kind === "instance") region = siteRegionOf(written, parent, lenient);
  else if (arena && !broken.has(target.text)) {
    const instances = [...referents.values()].filter(({ kind }) => kind === "instance").map((each) => each.name);
    blameUnknown(lenient, "unknown-name", "target", target, [arena.workspace.name, ...instances]);
  }
  if (region) referents.set(name, region);
  else broken.add(name);
}

/** Nothing where the problem is over a limit. */
export function scopeOf(problem: BddlProblem, blame: Blame): Scope | undefined {
  const { name, objects, fixtures, regions, init, goal } = problem;
  const surplus = [...objects, ...fixtures][MOST_INSTANCES]?.name ?? regions[MOST_REGIONS]?.word;
  if (surplus) {
    blame(surplus, "too-large", `The limit is ${MOST_INSTANCES} objects and fixtures, and ${MOST_REGIONS} regions.`);
    return undefined;
  }
  const arena = name && ARENAS.get(name.text);
  if (name && !arena) blameUnknown(blame, "unknown-name", "problem", name, [...ARENAS.keys()]);
  const scope: Scope = { arena, referents: new Map(), broken: new Set() };
  for (const declared of objects) declareInstance(scope, declared, false, blame);
  for (const declared of fixtures)
    if (declared.name.text !== arena?.workspace.name) declareInstance(scope, declared, true, blame);
  const used = new Set([...init, ...goal].flatMap(({ args }) => args.map(({ text }) => text)));
  for (const region of regions) declareRegion(scope, region, used.has(region.name), blame);
  return scope;
}
