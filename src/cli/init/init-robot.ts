import { basename, dirname, extname, relative } from "pathe";
import { Document, visit } from "yaml";
import { withInstalledFiles } from "../../catalog/sources.ts";
import { BenchwrightError } from "../../core/error.ts";
import { textFiles } from "../../files/file-source.ts";
import { loadRobotModel } from "../../robots/description/read-robot.ts";
import type { RobotFile } from "../../robots/description/robot-file.ts";
import { draftRobot } from "../../robots/draft/draft-robot.ts";
import { inputFiles } from "../user-files.ts";
import { type Scaffold, writeNew } from "./scaffold.ts";

function textOf(file: RobotFile): string {
  const document = new Document(file, { aliasDuplicateObjects: false });
  document.commentBefore =
    " Drafted from the model's shape. Check what it guessed, above all the tool and the fingers.";
  visit(document, { Seq: (_, list) => void Object.assign(list, { flow: true }) });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}

export async function initRobot(
  model: string,
  path = `${basename(model, extname(model))}.robot.yaml`,
): Promise<Scaffold> {
  if (!/\.ya?ml$/i.test(path))
    throw new BenchwrightError("usage", `A robot file's name ends in .yaml, unlike ${path}.`);
  if (/\.(ya?ml|json)$/i.test(model)) throw new BenchwrightError("wrong-kind", `${model} is no MJCF or URDF model.`);
  const physics = await loadRobotModel(withInstalledFiles(inputFiles), "", model);
  const [folder, name] = [dirname(path), basename(path)];
  try {
    const { format, ...draft } = draftRobot(physics);
    const reference = model.startsWith("@") ? model : relative(folder, model);
    await writeNew(folder, textFiles({ [name]: textOf({ format, model: reference, ...draft }) }));
    const hasServos = physics.index.actuators.every(({ servo }) => servo?.kind === "position");
    const trial = draft.wheels ? "point-goal" : draft.tool && draft.gripper?.actuator && hasServos && "lift";
    const next = [`lint ${name}`, ...(trial ? [`run ${trial} --robot ${name}`] : [])];
    return { folder, files: [name], next: next.map((command) => `benchwright ${command}`) };
  } finally {
    physics.close();
  }
}
