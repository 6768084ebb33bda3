import type { Finding, Path, Report } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { SceneFacts } from "../../env/scene/names.ts";
import { resolveFrom } from "../../files/file-source.ts";
import { warningFinding } from "../../physics/model/notes.ts";
import type { Robot } from "../../robots/robot.ts";
import type { World } from "../../robots/world.ts";
import { INVALID, type Parameters } from "../bind/context.ts";
import { candidatesOf, isReference } from "../bind/parameter.ts";
import { blaming } from "../blaming.ts";
import type { BoundSpec } from "../grammar.ts";
import { bindSpec, buildSpecWorld, type PartlyBound, type WorldChoice, type WrittenSpec } from "../written-spec.ts";
import { checkFrictions, checkTouches } from "./check-contacts.ts";
import { checkControlRate, checkTimes } from "./check-values.ts";
import { narrowParameters } from "./narrow-parameters.ts";
import { tryOtherStarts } from "./other-starts.ts";

/** Each is compiled while the author types. */
const MOST_WORLDS = 64;

/** An error from loading or building, as a finding on the words that lead to it. */
export function findingOf(error: unknown, fallback: Path): Finding {
  if (!(error instanceof BenchwrightError)) throw error;
  const { file, line, column, path = fallback, suggestion, within } = error.details;
  const origin =
    typeof file === "string" && typeof line === "number" ? { file, line, column: Number(column ?? 1) } : undefined;
  const { code, message } = error;
  return {
    severity: "error",
    code,
    message,
    path: path as Path,
    ...(origin && { origin }),
    ...(within !== undefined && { within: within as Finding["within"] }),
    ...(typeof suggestion === "string" && { suggestion }),
  };
}

function pathOfRobot({ value }: WrittenSpec, robot: string | undefined): Path {
  const place = Array.isArray(value.supported_robots) ? value.supported_robots.indexOf(robot) : -1;
  return robot !== undefined && robot !== value.default_robot && place >= 0
    ? ["supported_robots", place]
    : ["default_robot"];
}

/** The first robot that no mount names for itself: the one that a task chooses, and that results are of. */
export function evaluatedRobot({ robots }: SceneFacts, mounts: WorldChoice["mounts"]): Robot | undefined {
  return robots.find(({ role }) => mounts.get(role)?.robot === undefined);
}

export function isAdded({ index }: SceneFacts, robot: Robot | undefined): boolean {
  return index.robotPrefixes.includes(`${robot?.role}/`);
}

/** Where the spec brings or names the robot with this role. `chosen` is the task's. */
function pathOfRole(spec: WrittenSpec, { robots, mounts }: WorldChoice, role: string, chosen?: string): Path {
  const named = mounts.get(role)?.robot;
  const robot = named ?? chosen;
  if (robot !== undefined && robots.has(robot)) return ["robots", robot];
  return named === undefined ? pathOfRobot(spec, robot) : ["mounts", role, "robot"];
}

function blameWorld(error: unknown, spec: WrittenSpec, choice: WorldChoice, robot: string | undefined): Finding {
  const { robots } = choice;
  const finding = findingOf(error, ["scene"]);
  if (finding.path[0] === "cameras" || finding.path[0] === "mounts") return { ...finding, at: "key" };
  const { role } = (error as BenchwrightError).details;
  if (typeof role === "string") {
    if (finding.code === "bad-mount") return { ...finding, path: ["mounts", role], at: "key" };
    const suggestion = finding.code === "unknown-robot" ? finding.suggestion : undefined;
    return { ...finding, path: pathOfRole(spec, choice, role, robot), suggestion };
  }
  const robotFile = robot === undefined ? undefined : robots.get(robot);
  const faultyFile = (error as BenchwrightError).details.file;
  if (robot !== undefined && robotFile && faultyFile === resolveFrom(spec.fileOf("robots"), robotFile)) {
    return { ...finding, path: ["robots", robot], suggestion: undefined };
  }
  if (finding.code === "unknown-robot" || finding.code === "robot-not-in-scene")
    return { ...finding, path: pathOfRobot(spec, robot) };
  return { ...finding, path: ["scene"], suggestion: undefined };
}

/** Binds the spec to the world and makes one start in it, as a run would. */
function checkIn(world: World, spec: WrittenSpec, parameters: Parameters, report: Report): SceneFacts {
  const { physics, robots } = world;
  const scene = { index: physics.index, robots };
  try {
    const { bound, createEnv } = bindSpec(spec, parameters, scene, report);
    if (physics.index.actuators.length === 0) {
      const message = `${physics.file} has no actuator, so no policy can be scored on it. Name a default_robot, or add actuators.`;
      report({ severity: "warning", code: "no-robot", path: ["scene"], message });
    }
    const env = createEnv?.(world);
    if (env) {
      checkTouches(env, report);
      checkFrictions(env, report);
      checkTimes(env, spec.value, report);
      if (spec.value.control_hz != null) checkControlRate(env, bound as BoundSpec, report);
    }
    blaming(["init_state"], () => env?.reset({ seed: 0 }));
    if (env) tryOtherStarts(world, spec, parameters);
  } catch (error) {
    report(findingOf(error, []));
  } finally {
    physics.close();
  }
  return scene;
}

/** Each scene with each robot that a task could choose beside it. */
function pairingsOf(
  picker: string | undefined,
  scene: string | undefined,
  robotNames: readonly (string | undefined)[],
  all: Parameters,
): { scene: string | undefined; robot: string | undefined; parameters: Parameters }[] {
  return robotNames.flatMap((robot) => {
    const parameters = robot === undefined ? all : narrowParameters(all, "robot", robot);
    const scenes = picker === undefined ? [scene] : candidatesOf(parameters.fields[picker]).map(String);
    return scenes.map((scene) => ({ scene, robot, parameters }));
  });
}

/**
 * Checks the spec with every scene and robot that a task could choose. Gives the facts of the first that loads, and
 * whether any is revised.
 */
export async function checkWorlds(
  spec: WrittenSpec,
  { scene, robots, mount, mounts }: PartlyBound,
  robotNames: readonly (string | undefined)[],
  parameters: Parameters,
  report: Report,
): Promise<(SceneFacts & { isRevised: boolean }) | undefined> {
  const refuse = (code: string, message: string, path: Path = ["scene"]): undefined =>
    void report({ severity: "error", code, path, message });
  if (scene === INVALID || robots === INVALID || mounts === INVALID) return undefined;
  const picker = isReference(spec.value.scene) ? spec.value.scene.slice(1) : undefined;
  if (picker !== undefined && (parameters.fields[picker].type ?? "enum") !== "enum")
    return refuse("bad-parameter", "A parameter that picks the scene must be an enum.");
  const pairings = pairingsOf(picker, scene, robotNames.slice(0, MOST_WORLDS + 1), parameters);
  if (pairings.length > MOST_WORLDS)
    return refuse("too-large", `Scenes × robots make more than ${MOST_WORLDS} combinations, which is the limit.`);

  let first: SceneFacts | undefined;
  let isRevised = false;
  const ownRobots = new Map<string, string>();
  for (const [place, { scene, robot, parameters }] of pairings.entries()) {
    // A fault that the default choice shares is reported for that one first, and then dropped as a repeat.
    const suffix = place === 0 ? "" : ` (with ${[robot, scene].filter(Boolean).join(" in ")})`;
    const reportHere: Report = (finding) => report({ ...finding, message: finding.message + suffix });
    const choice: WorldChoice = {
      scene,
      robots,
      mounts,
      mount: mount === INVALID ? { pos: [0, 0, 0], yaw: 0 } : mount,
    };
    const world = await buildSpecWorld(spec, choice, robot).catch((error) =>
      reportHere(blameWorld(error, spec, choice, robot)),
    );
    if (!world) continue;
    const left = picker && scene ? narrowParameters(parameters, picker, scene) : parameters;
    const facts = checkIn(world, spec, left, reportHere);
    first ??= facts;
    isRevised ||= world.physics.notes.isRevised;
    for (const warning of world.physics.notes.warnings) {
      const owner = facts.robots.find((each) => isAdded(facts, each) && warning.attached === `${each.role}/`);
      report(warningFinding(warning, owner ? pathOfRole(spec, choice, owner.role, robot) : ["scene"]));
    }

    // A result would bear the name of a robot that never ran. Robot files of the author's own may differ on purpose.
    const evaluated = evaluatedRobot(facts, mounts);
    if (robot !== undefined && !evaluated && mounts.size > 0) {
      const message = `"${robot}" would never run, since each mount names its own robot. Leave one without.`;
      refuse(
        "unsupported-robot",
        message,
        spec.value.default_robot === undefined ? ["supported_robots"] : ["default_robot"],
      );
    }
    if (robot === undefined || isAdded(facts, evaluated)) continue;
    const identity = JSON.stringify([scene, facts.robots[0]?.base]);
    const twin = ownRobots.get(identity) ?? robot;
    ownRobots.set(identity, twin);
    if (twin !== robot && !(robots.has(twin) && robots.has(robot))) {
      const message = `"${twin}" and "${robot}" would both be the robot that ${scene} already has. Keep one name, or give each its own scene.`;
      refuse("same-robot", message, pathOfRobot(spec, robot));
    }
  }
  return first && { ...first, isRevised };
}

/**
 * Where a task may choose any robot, those that the spec brings must load, which also puts their files in its bundle.
 * Gives whether any is revised.
 */
export async function checkOwnRobots(spec: WrittenSpec, choice: WorldChoice, report: Report): Promise<boolean> {
  if (choice.robots.size > MOST_WORLDS) {
    const message = `A spec brings at most ${MOST_WORLDS} robots.`;
    report({ severity: "error", code: "too-large", path: ["robots"], at: "key", message });
    return false;
  }
  let isRevised = false;
  for (const robot of choice.robots.keys()) {
    if (robot === spec.value.default_robot) continue;
    await buildSpecWorld(spec, choice, robot).then(
      ({ physics, robots }) => {
        physics.close();
        isRevised ||= physics.notes.isRevised;
        for (const warning of physics.notes.warnings)
          if (robots.some(({ name, role }) => name === robot && warning.attached === `${role}/`))
            report(warningFinding(warning, ["robots", robot]));
      },
      (error) => report({ ...findingOf(error, []), path: ["robots", robot], suggestion: undefined }),
    );
  }
  return isRevised;
}
