import { basename, extname } from "pathe";
import { BenchwrightError, detailed, withDetails } from "../core/error.ts";
import { unknownWord } from "../core/suggest.ts";
import type { FileSource } from "../files/file-source.ts";
import type { Vec3 } from "../math/vector.ts";
import { createPhysics } from "../physics/load-physics.ts";
import { addCameras } from "../physics/model/add-cameras.ts";
import { readModel } from "../physics/model/read-model.ts";
import { addUrdfServos } from "../physics/model/urdf/servos.ts";
import { urdfOf } from "../physics/model/urdf/wrap.ts";
import { descendants, type XmlNode } from "../physics/model/xml.ts";
import type { Physics } from "../physics/physics.ts";
import { ROBOT_PREFIX } from "../physics/scene-index.ts";
import { loadRasteriser, type Rasteriser } from "../render/rasteriser.ts";
import { attachRobot, framesAt, framesOfMountSite, type MountFrames } from "./description/attach.ts";
import { labelRobot } from "./description/own-robot.ts";
import { type RobotSource, readRobot } from "./description/read-robot.ts";
import { DEFAULT_ROBOT, registeredRobotFile, robotNames } from "./description/registry.ts";
import { isArmName } from "./description/robosuite/arms.ts";
import { armSource } from "./description/robosuite/assemble.ts";
import { FIRST_ROLE, nameFault, type Robot } from "./robot.ts";

const MOST_MOUNTS = 16;

interface RobotChoice {
  name: string;
  /** The path of its robot file, where it is not a registered robot. */
  file?: string;
}

/** Metres, and radians about z. */
interface MountPose {
  pos: Vec3;
  yaw: number;
}

export interface WorldOptions {
  /** Holds the scene, and any robot's files: the bundled ones are under `@benchwright/`. */
  files: FileSource;
  scene: string;
  robot?: RobotChoice;
  mount?: MountPose;
  /** Robots that are added under roles of their own. One without a name is `robot`. */
  mounts?: ReadonlyMap<string, Partial<RobotChoice> & MountPose>;
  /** The names of cameras to add, which the caller places. */
  cameras?: readonly string[];
  visuals?: boolean;
}

/** In its default state: neither are the robots at home nor are poses current. The caller closes `physics`. */
export interface World {
  physics: Physics;
  robots: readonly Robot[];
  /** Where it was compiled with visuals. */
  rasteriser?: Rasteriser;
}

/** Compiles a scene with its robot: one that is added to it, or its own. docs/robots.md has the rules. An error about one of `mounts` has its `role`. */
export async function buildWorld(options: WorldOptions): Promise<World> {
  const { files, scene, robot, mount, mounts, cameras = [], visuals } = options;
  if (mounts && mounts.size > MOST_MOUNTS)
    throw new BenchwrightError("too-large", `A scene takes at most ${MOST_MOUNTS} mounts.`, { path: ["mounts"] });
  const model = await readModel(files, scene);
  const explicitFrames = mount ? framesAt(mount.pos, mount.yaw) : framesOfMountSite(model);
  const name = robot?.name ?? (explicitFrames && DEFAULT_ROBOT);
  const source = name === undefined ? undefined : await sourceOf(files, name, robot?.file);
  const hasOwn = hasOwnRobot(model, source);
  // A named robot stands at the origin of a scene that has no other.
  const frames = explicitFrames ?? (name === undefined || hasOwn || mounts?.size ? undefined : []);

  if (!frames) addUrdfServos(model, source?.home);
  else if (source) attachRobot(model, await source.readModel(), frames, ROBOT_PREFIX);
  else throw unknownRobot(name ?? "");

  const others = new Map<string, RobotSource>();
  for (const [role, { pos, yaw, ...named }] of mounts ?? []) {
    const choice = { name: DEFAULT_ROBOT, ...(named.name === undefined ? robot : named) };
    others.set(role, await addRobot(model, files, role, choice, framesAt(pos, yaw)));
  }

  addCameras(model, cameras);
  const rasteriser = visuals ? await loadRasteriser() : undefined;
  const physics = await createPhysics(model, { visuals });
  try {
    const ownName = name ?? model.attributes.model ?? basename(scene, extname(scene));
    const hasFirst = frames || hasOwn || others.size === 0;
    const first = hasFirst && (source ? bindFirst(source, physics, ownName, frames) : labelRobot(physics, ownName));
    const rest = [...others].map(([role, other]) => withDetails({ role }, () => other.bind(physics, role)));
    return { physics, robots: first ? [first, ...rest] : rest, rasteriser };
  } catch (error) {
    physics.close();
    throw error;
  }
}

async function addRobot(
  scene: XmlNode,
  files: FileSource,
  role: string,
  { name, file }: RobotChoice,
  frames: MountFrames,
): Promise<RobotSource> {
  try {
    const fault = nameFault(role);
    if (fault) throw new BenchwrightError("bad-mount", fault);
    const source = await sourceOf(files, name, file);
    if (!source) throw unknownRobot(name);
    attachRobot(scene, await source.readModel(), frames, `${role}/`);
    return source;
  } catch (error) {
    throw detailed(error, { role });
  }
}

function bindFirst(source: RobotSource, physics: Physics, name: string, frames: MountFrames | undefined): Robot {
  try {
    return source.bind(physics, frames && FIRST_ROLE);
  } catch (error) {
    throw frames || source.modelPath === physics.file ? error : notInScene(error, name, physics.file);
  }
}

async function sourceOf(files: FileSource, name: string, file?: string): Promise<RobotSource | undefined> {
  const path = file ?? registeredRobotFile(name);
  if (path !== undefined) return readRobot(files, name, path);
  return isArmName(name) ? armSource(files, name) : undefined;
}

function hasOwnRobot(scene: XmlNode, robot: RobotSource | undefined): boolean {
  return urdfOf(scene)
    ? !robot || robot.modelPath === scene.place.file
    : descendants(scene, true).some((node) => node.name === "actuator" && node.children.length > 0);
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
