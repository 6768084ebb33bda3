import type { Finding, Report } from "../../core/diagnostic.ts";
import { checkFormat } from "../../core/format-version.ts";
import { closest } from "../../core/suggest.ts";
import { isRecord, own } from "../../core/values.ts";
import type { BenchmarkSummary } from "../../env/benchmark.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import { type FileSource, resolveFrom } from "../../files/file-source.ts";
import { gatherScript } from "../../files/script-imports.ts";
import type { FieldSpec, Manifest } from "../../manifest/manifest.ts";
import { checkFields } from "../../manifest/validate.ts";
import { INVALID, type Parameters } from "../bind/context.ts";
import { isReference } from "../bind/parameter.ts";
import { bindSpec, type PartlyBound, type WorldChoice, type WrittenSpec } from "../written-spec.ts";
import { checkOwnRobots, checkWorlds, evaluatedRobot, findingOf, isAdded } from "./check-worlds.ts";
import { isScoringRevised, warnOfUnknownWorsts } from "./early-end.ts";
import { withImposedRobot } from "./imposed-robot.ts";
import { checkParameterUses } from "./parameter-uses.ts";
import { checkSpecManifest } from "./spec-manifest.ts";

/** Plain data, from which any thread that has the same files makes envs. */
export interface CheckedSpec extends Pick<WrittenSpec, "value"> {
  /** The files from which these keys' paths count. */
  writtenIn: Record<"scene" | "robots", string>;
  summary: BenchmarkSummary;
  manifest: Manifest;
  revision: number;
  /** The files of the reference policy, its entry first. */
  referencePaths?: string[];
  /** Whether a task may put any known robot in the scene. */
  takesAnyRobot: boolean;
}

export interface SpecCheck {
  /** Present where there is no error. */
  checked?: CheckedSpec;
  /** Of the default scene and robot, where they load, whatever else is wrong. */
  scene?: SceneFacts;
}

const ROBOT_DESC = "The robot that is evaluated";

function ignore(): void {}

/** Passes on the first finding of each code at each place, since every world finds the same slips. */
function withoutRepeats(report: Report): Report & { hasErrors(): boolean } {
  const seen = new Set<string>();
  let hasErrors = false;
  function add(finding: Finding): void {
    const key = JSON.stringify([
      finding.code,
      finding.path,
      finding.origin,
      finding.within,
      finding.message.replace(/ \(with [^()]*\)$/, "").slice(0, 24),
    ]);
    hasErrors ||= finding.severity === "error";
    if (!seen.has(key)) report(finding);
    seen.add(key);
  }
  return Object.assign(add, { hasErrors: () => hasErrors });
}

/** The robots that a task may choose, the default first; `[undefined]` leaves the choice to the scene. */
function robotsOf({ default_robot, supported_robots }: PartlyBound, report: Report): (string | undefined)[] {
  const supported = supported_robots === INVALID ? [] : supported_robots;
  const preferred = default_robot === INVALID ? undefined : default_robot;
  if (supported.length === 0) return default_robot === INVALID ? [] : [preferred];
  if (preferred !== undefined && !supported.includes(preferred)) {
    const message = `"${preferred}" is not among supported_robots: ${supported.join(", ")}.`;
    report({
      severity: "error",
      code: "unsupported-robot",
      path: ["default_robot"],
      message,
      suggestion: closest(preferred, supported),
    });
    return supported;
  }
  return [...new Set([preferred ?? supported[0], ...supported])];
}

function readParameters(schema: unknown, robotField: FieldSpec | undefined): Parameters {
  const written = isRecord(schema) ? schema : {};
  const fields = checkFields({ ...(robotField && { robot: robotField }), ...written }, [], ignore);
  return { fields, broken: new Set(Object.keys(written).filter((name) => !Object.hasOwn(fields, name))) };
}

function longestEpisode(
  { value }: WrittenSpec,
  { max_steps }: PartlyBound,
  { fields }: Parameters,
): number | undefined {
  if (!isReference(value.max_steps)) return max_steps === INVALID ? undefined : max_steps;
  const { range, values } = own(fields, value.max_steps.slice(1)) ?? {};
  const choices = Object.values(range ?? values ?? [])
    .flat()
    .map(Number);
  return choices.length > 0 ? choices.reduce((most, steps) => Math.max(most, steps)) : undefined;
}

async function readReference(
  spec: WrittenSpec,
  path: string,
  files: FileSource,
  report: Report,
): Promise<string[] | undefined> {
  const entry = resolveFrom(spec.fileOf("reference_policy"), path);
  const fail = (code: string, message: string): undefined =>
    void report({ severity: "error", code, message, path: ["reference_policy"] });
  if (!/\.m?[jt]s$/i.test(entry)) return fail("bad-value", "A reference policy is a .ts or .js script.");
  try {
    const bytes = await files.read(entry);
    return bytes
      ? [...(await gatherScript(entry, bytes, files)).keys()]
      : fail("missing-file", `There is no file ${entry}.`);
  } catch (error) {
    return void report(findingOf(error, ["reference_policy"]));
  }
}

/** The one validator of specs. It compiles the scene with each supported robot, and reports every fault that it can. */
export async function checkSpec(written: WrittenSpec, onFinding: Report): Promise<SpecCheck> {
  const report = withoutRepeats(onFinding);
  const spec = (await withImposedRobot(written, report)) ?? written;
  const { value } = spec;
  if (!checkFormat(value.format, report)) return {};

  const header = bindSpec(spec, { fields: {} }, undefined, ignore).bound;
  const robots = robotsOf(header, report);
  const supported = header.supported_robots === INVALID ? [] : header.supported_robots;
  const choiceOfRobot: FieldSpec | undefined =
    supported.length > 0 ? { type: "enum", values: supported, default: robots[0], desc: ROBOT_DESC } : undefined;
  const parameters = readParameters(value.env_config_schema, choiceOfRobot);
  if (isRecord(value.env_config_schema) && Object.hasOwn(value.env_config_schema, "robot")) {
    const message = 'The field "robot" is made from supported_robots. List the robots there.';
    report({ severity: "error", code: "reserved-key", path: ["env_config_schema", "robot"], at: "key", message });
  }

  const { bound } = bindSpec(spec, parameters, undefined, report);
  const scene = await checkWorlds(spec, bound, robots, parameters, report);
  const robot = scene && evaluatedRobot(scene, (bound as WorldChoice).mounts);
  if (spec !== written && scene && !isAdded(scene, robot)) {
    const message = "This scene has its robot built in, so the model of another would never run.";
    report({ severity: "error", code: "unsupported-robot", path: ["scene"], message });
  }
  const takesAnyRobot = supported.length === 0 && !!robot && isAdded(scene, robot);
  const hasRevisedRobot =
    takesAnyRobot && !report.hasErrors() && (await checkOwnRobots(spec, bound as WorldChoice, report));
  if (
    bound.robots !== INVALID &&
    bound.robots.size > 0 &&
    robots.includes(undefined) &&
    !scene?.robots.some(({ name }) => (bound as WorldChoice).robots.has(name))
  ) {
    const message = "A run uses none of these unless default_robot or supported_robots names it.";
    report({ severity: "warning", code: "no-effect", path: ["robots"], at: "key", message });
  }
  const robotField: FieldSpec | undefined = takesAnyRobot
    ? { type: "str", default: robot.name, desc: ROBOT_DESC }
    : choiceOfRobot;
  const manifest = checkSpecManifest(
    value,
    { name: spec.name, robotField, longest: longestEpisode(spec, bound, parameters) },
    report,
  );
  if (bound.success === undefined && manifest?.metric_name === "success_rate") {
    const message = "With no success clause, success_rate is always 0. Add one, or set metric_name: episode_reward.";
    report({ severity: "warning", code: "no-success", path: [], message });
  }
  if (manifest && !report.hasErrors()) warnOfUnknownWorsts(value, manifest, parameters, report);

  // After an error, a parameter may only seem unused.
  if (!report.hasErrors()) checkParameterUses(value, manifest?.env_config_schema ?? {}, report);

  const { reference_policy, instruction, max_steps } = bound;
  const referencePaths =
    typeof reference_policy === "string" ? await readReference(spec, reference_policy, spec.files, report) : undefined;
  if (!report.hasErrors() && (instruction === INVALID || max_steps === INVALID || !scene)) {
    const message = "A parameter that sets the scene, the instruction or max_steps needs a default.";
    report({ severity: "error", code: "bad-parameter", path: ["env_config_schema"], at: "key", message });
  }
  if (report.hasErrors() || !manifest || instruction === INVALID || max_steps === INVALID) return { scene };
  const default_robot = robots[0] ?? robot?.name ?? null;
  const summary = { name: spec.name, instruction, supported_robots: supported, default_robot, max_steps };
  const writtenIn = { scene: spec.fileOf("scene"), robots: spec.fileOf("robots") };
  const revision = scene?.isRevised || hasRevisedRobot || isScoringRevised(value, manifest) ? 2 : 1;
  return { scene, checked: { value, writtenIn, summary, manifest, revision, referencePaths, takesAnyRobot } };
}
