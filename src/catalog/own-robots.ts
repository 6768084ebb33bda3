import { localFiles } from "#local-files";
import { type Finding, hasErrors } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import { type FileMap, type FileSource, resolveFrom } from "../files/file-source.ts";
import { lintRobotFile } from "../robots/description/read-robot.ts";
import { robotNames } from "../robots/description/registry.ts";
import { noSuchFile, placeFindings, readAuthoredFile } from "./authored-file.ts";
import { isRobotFile, robotNameOf } from "./env-config.ts";
import { invalidBenchmark } from "./spec-benchmark.ts";

/** A robot that comes from outside a benchmark, with its files at paths that are the same wherever they lay. */
export interface OwnRobot {
  name: string;
  entry: string;
  files: FileMap;
}

export interface RobotSummary {
  name: string;
  origin: "bundled" | "registered";
}

const registered = new Map<string, OwnRobot>();

async function readOwnRobot(source: FileSource, name: string, path: string): Promise<OwnRobot> {
  const file = await readAuthoredFile(source, path);
  if (!file) throw noSuchFile(path);
  const findings: Finding[] = [];
  const robot = await lintRobotFile(file.files, file.entry, file.document.value, (finding) => findings.push(finding));
  const diagnostics = placeFindings(file, findings);
  if (!robot || hasErrors(diagnostics)) {
    const { message, details } = invalidBenchmark(path, diagnostics);
    throw new BenchwrightError("bad-robot-file", message, details);
  }

  // So deep that no `../` leads out of the robot's folder.
  const depth = [...file.read.keys()].reduce((most, each) => Math.max(most, each.split("../").length - 1), 0);
  const entry = `@robot/files/${"in/".repeat(depth)}${file.entry}`;
  const files = new Map([...file.read].map(([each, bytes]) => [resolveFrom(entry, each), bytes]));
  return { name, entry, files };
}

/** The robot file among `files`, or the registered robot, that `robot` means. Nothing for any other name. */
export async function findOwnRobot(robot: string, files: FileSource): Promise<OwnRobot | undefined> {
  if (/\.(xml|mjcf|urdf)$/i.test(robot)) {
    const message = `${robot} is a model. "benchwright init robot ${robot}" drafts the robot file that it needs.`;
    throw new BenchwrightError("wrong-kind", message);
  }
  return isRobotFile(robot) ? readOwnRobot(files, robotNameOf(robot), robot) : registered.get(robot);
}

/**
 * Loads a robot file as it is now, so that `name` chooses it as the robot of any spec. It replaces a registered robot of
 * that name. Throws `bad-robot-file` with the `diagnostics` of `lint`.
 */
export async function registerRobot(name: string, path: string): Promise<RobotSummary> {
  if (typeof name !== "string" || !/^[\p{L}\p{N}_-]+$/u.test(name))
    throw new BenchwrightError("bad-name", "A robot's name is made of letters, digits, _ and -.");
  if (robotNames().includes(name))
    throw new BenchwrightError("bad-name", `"${name}" is a bundled robot, and results would pass for its own.`);
  registered.set(name, await readOwnRobot(localFiles(), name, path));
  return { name, origin: "registered" };
}

/** The bundled robots, then those that were registered. */
export function listRobots(): RobotSummary[] {
  return [
    ...robotNames().map((name): RobotSummary => ({ name, origin: "bundled" })),
    ...[...registered.keys()].map((name): RobotSummary => ({ name, origin: "registered" })),
  ];
}
