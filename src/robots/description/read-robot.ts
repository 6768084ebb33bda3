import { type Finding, hasErrors, type Report } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { parseDocument } from "../../document/parse.ts";
import { decodeText, type FileSource, resolveFrom } from "../../files/file-source.ts";
import { createPhysics, type LoadOptions } from "../../physics/load-physics.ts";
import { warningFinding } from "../../physics/model/notes.ts";
import { readModel } from "../../physics/model/read-model.ts";
import { addUrdfServos } from "../../physics/model/urdf/servos.ts";
import type { Place, XmlNode } from "../../physics/model/xml.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Robot } from "../robot.ts";
import { bindRobot } from "./bind-robot.ts";
import { armJointsOf, checkRobotFile, type RobotFile } from "./robot-file.ts";
import { addWristCamera } from "./wrist-camera.ts";

/** A robot file of valid form. Its methods throw `bad-robot-file`, placed in that file. */
export interface RobotSource {
  modelPath: string;
  /** By joint, as far as the file gives it in numbers. */
  home?: ReadonlyMap<string, number>;
  readModel(): Promise<XmlNode>;
  bind(physics: Physics, role?: string): Robot;
}

export async function readRobot(files: FileSource, name: string, path: string): Promise<RobotSource> {
  const bytes = await files.read(path);
  if (!bytes) throw new BenchwrightError("missing-file", `The robot file ${path} does not exist.`, { file: path });
  const document = parseDocument(decodeText(bytes), path);

  function orThrow<Result>(check: (report: Report) => Result | undefined): Result {
    const findings: Finding[] = [];
    const result = check((finding) => findings.push(finding));
    const diagnostics = document.place(findings);
    if (result !== undefined && !hasErrors(diagnostics)) return result;
    const { line, column, message } = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
    const details = { file: path, line, column, diagnostics };
    throw new BenchwrightError("bad-robot-file", `${path}:${line}:${column}: ${message}`, details);
  }

  const file = orThrow((report) => checkRobotFile(document.value, report));
  const modelPath = resolveFrom(path, file.model);
  return {
    modelPath,
    home: homeOf(file),
    readModel: () => readRobotModel(files, modelPath, file),
    bind: (physics, role) => orThrow((report) => bindRobot(physics, { name, file, role }, report)),
  };
}

function homeOf(file: Partial<RobotFile>): Map<string, number> {
  const { home } = file;
  if (Array.isArray(home)) return new Map(armJointsOf(file).map((joint, place) => [joint, home[place]]));
  return new Map(typeof home === "object" ? Object.entries(home) : []);
}

async function readRobotModel(files: FileSource, path: string, file: Partial<RobotFile>): Promise<XmlNode> {
  const model = await readModel(files, path);
  addUrdfServos(model, homeOf(file));
  addWristCamera(model);
  return model;
}

/** The model that a robot file names, compiled alone. The caller closes it. */
export async function loadRobotModel(
  files: FileSource,
  robotFile: string,
  model: string,
  file: Partial<RobotFile> = {},
  options?: LoadOptions,
): Promise<Physics> {
  return createPhysics(await readRobotModel(files, resolveFrom(robotFile, model), file), options);
}

/** Reports all that is wrong with the robot file at `path`, whose content is `value`: its form, then its names. */
export async function lintRobotFile(
  files: FileSource,
  path: string,
  value: unknown,
  report: Report,
): Promise<RobotFile | undefined> {
  const file = checkRobotFile(value, report);
  if (!file) return undefined;
  let physics: Physics | undefined;
  try {
    physics = await loadRobotModel(files, path, file.model, file);
    for (const warning of physics.notes.warnings) report(warningFinding(warning, ["model"]));
    return bindRobot(physics, { name: path, file }, report) && file;
  } catch (error) {
    if (!(error instanceof BenchwrightError)) throw error;
    const origin = "line" in error.details ? (error.details as unknown as Place) : undefined;
    report({ severity: "error", code: error.code, message: error.message, path: ["model"], origin });
    return undefined;
  } finally {
    physics?.close();
  }
}
