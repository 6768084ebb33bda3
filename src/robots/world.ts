import { basename, extname } from "pathe";
import { BenchwrightError } from "../document/error.ts";
import { unknownWord } from "../document/suggest.ts";
import type { FileSource } from "../files/file-source.ts";
import type { Vec3 } from "../math/vector.ts";
import { createPhysics } from "../physics/load-physics.ts";
import type { Physics } from "../physics/physics.ts";
import { readModel } from "../physics/read-model.ts";
import { addUrdfServos, urdfOf } from "../physics/urdf.ts";
import { descendants, type XmlNode } from "../physics/xml.ts";
import { attachRobot, framesAt, framesOfMountSite, type MountFrames } from "./attach.ts";
import { labelRobot } from "./own-robot.ts";
import { type RobotSource, readRobot } from "./read-robot.ts";
import { DEFAULT_ROBOT, registeredRobotFile, robotNames } from "./registry.ts";
import { isArmName } from "./robosuite/arms.ts";
import { armSource } from "./robosuite/assemble.ts";
import type { Robot } from "./robot.ts";

export interface WorldOptions {
  /** Holds the scene, and any robot's files: the bundled ones are under `@benchwright/`. */
  files: FileSource;
  scene: string;
  /** `file` is the path of its robot file, where it is not a registered robot. */
  robot?: { name: string; file?: string };
  /** Metres, and radians about z. */
  mount?: { pos: Vec3; yaw: number };
  visuals?: boolean;
}

/** In its default state: neither is the robot at home nor are poses current. The caller closes `physics`. */
export interface World {
  physics: Physics;
  robot: Robot | undefined;
}

/** Compiles a scene with its robot: one that is added to it, or its own. docs/robots.md has the rules. */
export async function buildWorld({ files, scene, robot, mount, visuals }: WorldOptions): Promise<World> {
  const model = await readModel(files, scene);
  const explicitFrames = mount ? framesAt(mount.pos, mount.yaw) : framesOfMountSite(model);
  const name = robot?.name ?? (explicitFrames && DEFAULT_ROBOT);
  const source = name === undefined ? undefined : await sourceOf(files, name, robot?.file);
  const frames = explicitFrames ?? (name === undefined ? undefined : framesWithoutMount(model, source));

  if (!frames) addUrdfServos(model);
  else if (source) attachRobot(model, await source.readModel(), frames);
  else throw unknownRobot(name ?? "");

  const physics = await createPhysics(model, { visuals });
  try {
    if (!source)
      return { physics, robot: labelRobot(physics, name ?? model.attributes.model ?? basename(scene, extname(scene))) };
    return { physics, robot: source.bind(physics, frames !== undefined) };
  } catch (error) {
    physics.close();
    throw frames || source?.modelPath === physics.file ? error : notInScene(error, name ?? "", physics.file);
  }
}

async function sourceOf(files: FileSource, name: string, file?: string): Promise<RobotSource | undefined> {
  const path = file ?? registeredRobotFile(name);
  if (path !== undefined) return readRobot(files, name, path);
  return isArmName(name) ? armSource(files, name) : undefined;
}

/** A named robot stands at the origin of a scene that has none of its own. */
function framesWithoutMount(scene: XmlNode, robot: RobotSource | undefined): MountFrames | undefined {
  const hasOwnRobot = urdfOf(scene)
    ? !robot || robot.modelPath === scene.place.file
    : descendants(scene, true).some((node) => node.name === "actuator" && node.children.length > 0);
  return hasOwnRobot ? undefined : [];
}

function unknownRobot(name: string): BenchwrightError {
  const { message, suggestion } = unknownWord("robot", name, robotNames());
  return new BenchwrightError("unknown-robot", `${message} A spec brings its own under "robots".`, { suggestion });
}

function notInScene(error: unknown, name: string, scene: string): unknown {
  if (!(error instanceof BenchwrightError)) return error;
  return new BenchwrightError(
    "robot-not-in-scene",
    `${scene} has actuators, so "${name}" must be its own robot, but it does not fit (${error.message}) ` +
      "To add the robot to the scene instead, give a mount.",
    { file: scene },
  );
}
