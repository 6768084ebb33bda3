import type { SceneFacts } from "../benchmark/declaration.ts";
import type { Finding, Path, Report } from "../document/diagnostic.ts";
import { BenchwrightError } from "../document/error.ts";
import { own } from "../document/values.ts";
import { resolveFrom } from "../files/file-source.ts";
import type { World } from "../robots/world.ts";
import { INVALID, type Parameters } from "./bind/context.ts";
import { candidatesOf, isReference } from "./bind/parameter.ts";
import { blaming } from "./spec-env.ts";
import { bindSpec, buildSpecWorld, type PartlyBound, type WorldChoice, type WrittenSpec } from "./written-spec.ts";

/** Each is compiled while the author types. */
const MOST_WORLDS = 64;

/** An error from loading or building, as a finding on the words that lead to it. */
export function findingOf(error: unknown, fallback: Path): Finding {
  if (!(error instanceof BenchwrightError)) throw error;
  const { file, line, column, path = fallback, suggestion } = error.details;
  const origin =
    typeof file === "string" && typeof line === "number" ? { file, line, column: Number(column ?? 1) } : undefined;
  const { code, message } = error;
  return {
    severity: "error",
    code,
    message,
    path: path as Path,
    ...(origin && { origin }),
    ...(typeof suggestion === "string" && { suggestion }),
  };
}

function pathOfRobot({ value }: WrittenSpec, robot: string | undefined): Path {
  const place = Array.isArray(value.supported_robots) ? value.supported_robots.indexOf(robot) : -1;
  return robot !== undefined && robot !== value.default_robot && place >= 0
    ? ["supported_robots", place]
    : ["default_robot"];
}

function blameWorld(error: unknown, spec: WrittenSpec, { robots }: WorldChoice, robot: string | undefined): Finding {
  const finding = findingOf(error, ["scene"]);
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
  const { physics, robot } = world;
  const scene = { index: physics.index, robot };
  try {
    const { createEnv } = bindSpec(spec, parameters, scene, report);
    if (physics.index.actuators.length === 0) {
      const message = `${physics.file} has no actuator, so no policy can be scored on it. Name a default_robot, or add actuators.`;
      report({ severity: "warning", code: "no-robot", path: ["scene"], message });
    }
    const env = createEnv?.(world);
    blaming(["init_state"], () => env?.reset({ seed: 0 }));
  } catch (error) {
    report(findingOf(error, []));
  } finally {
    physics.close();
  }
  return scene;
}

function scenesOf(
  { value }: WrittenSpec,
  bound: string | undefined,
  parameters: Parameters,
  report: Report,
): (string | undefined)[] {
  const field = isReference(value.scene) ? own(parameters.fields, value.scene.slice(1)) : undefined;
  if (!field) return [bound];
  if ((field.type ?? "enum") === "enum") return candidatesOf(field).map(String);
  report({
    severity: "error",
    code: "bad-parameter",
    path: ["scene"],
    message: "A parameter that picks the scene must be an enum.",
  });
  return [];
}

/** Checks the spec with every scene and robot that a task could choose. Gives the facts of the first that loads. */
export async function checkWorlds(
  spec: WrittenSpec,
  { scene, robots, mount }: PartlyBound,
  robotNames: readonly (string | undefined)[],
  parameters: Parameters,
  report: Report,
): Promise<SceneFacts | undefined> {
  if (scene === INVALID || robots === INVALID) return undefined;
  const choices = scenesOf(spec, scene, parameters, report).flatMap((scene) =>
    robotNames.map((robot) => ({ scene, robot })),
  );
  if (choices.length > MOST_WORLDS) {
    const message = `Scenes × robots make ${choices.length} combinations; the limit is ${MOST_WORLDS}.`;
    report({ severity: "error", code: "too-large", path: ["scene"], message });
    return undefined;
  }

  let first: SceneFacts | undefined;
  for (const [place, { scene, robot }] of choices.entries()) {
    // A fault that the default choice shares is reported for that one first, and then dropped as a repeat.
    const suffix = place === 0 ? "" : ` (with ${[robot, scene].filter(Boolean).join(" in ")})`;
    const reportHere: Report = (finding) => report({ ...finding, message: finding.message + suffix });
    const choice: WorldChoice = { scene, robots, mount: mount === INVALID ? { pos: [0, 0, 0], yaw: 0 } : mount };
    const world = await buildSpecWorld(spec, choice, robot).catch((error) =>
      reportHere(blameWorld(error, spec, choice, robot)),
    );
    const facts = world && checkIn(world, spec, parameters, reportHere);
    first ??= facts || undefined;
  }
  return first;
}
