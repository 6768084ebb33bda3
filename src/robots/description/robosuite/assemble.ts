import { BenchwrightError } from "../../../core/error.ts";
import type { FileSource } from "../../../files/file-source.ts";
import type { Vec3 } from "../../../math/vector.ts";
import { element, type XmlNode } from "../../../physics/model/xml.ts";
import type { Physics } from "../../../physics/physics.ts";
import type { Robot } from "../../robot.ts";
import { bindRobot } from "../bind-robot.ts";
import type { RobotSource } from "../read-robot.ts";
import type { RobotFile } from "../robot-file.ts";
import { ARM_PREFIX, ARMS, type ArmName, GRIPPER_PREFIX, MODELS } from "./arms.ts";
import { compose } from "./compose.ts";
import { contentOf, named, readPiece, set, toAttributes, withPrefix } from "./piece.ts";

/** Where an arm's root body is, and whether Rethink's pedestal is under it. */
export interface Stand {
  position: Vec3;
  hasPedestal: boolean;
}

/** Hangs the bodies of `addition` under `parent`, and gives the rest of it to `piece`. */
function graft(piece: XmlNode, parent: XmlNode, addition: XmlNode): void {
  parent.children.push(...contentOf(addition, "worldbody"));
  piece.children.push(...addition.children.filter(({ name }) => name !== "worldbody"));
}

async function readMount(files: FileSource, hasPedestal: boolean): Promise<XmlNode> {
  const mount = await readPiece(files, `${MODELS}/mounts/${hasPedestal ? "rethink" : "null"}_mount.xml`);
  if (hasPedestal) set(named(mount, "body", "base"), { pos: [0, 0, 0.01] });
  return withPrefix(mount, "mount0_");
}

/** An arm with its gripper as one piece; with a `stand`, on its mount. */
export async function assembleArm(files: FileSource, name: ArmName, stand?: Stand): Promise<XmlNode> {
  const { file, joints, gripper, flatMeshes = [], tangentLinks } = ARMS[name];
  const arm = await readPiece(files, `${MODELS}/${file}`);
  const [root, hand] = [named(arm, "body", "base"), named(arm, "body", "right_hand")];
  for (const [at, jointName] of joints.entries()) {
    const joint = named(arm, "joint", jointName);
    joint.attributes = {
      ...toAttributes({ frictionloss: 0.1, damping: 0.1, armature: 5 / (at + 1) }),
      ...joint.attributes,
    };
  }
  for (const mesh of flatMeshes) set(named(arm, "mesh", mesh), { inertia: "shell" });
  if (tangentLinks) {
    const [body1, body2] = tangentLinks;
    arm.children.push(element("contact", arm.place, {}, [element("exclude", arm.place, { body1, body2 })]));
  }
  withPrefix(arm, ARM_PREFIX);
  if (stand) {
    set(root, { pos: stand.position });
    graft(arm, root, await readMount(files, stand.hasPedestal));
  }
  graft(arm, hand, withPrefix(await readPiece(files, `${MODELS}/${gripper.file}`), GRIPPER_PREFIX));
  return arm;
}

function robotFileOf(name: ArmName): RobotFile {
  const { file, joints, home, gripper } = ARMS[name];
  const drives = Object.entries(gripper.drives);
  return {
    model: `${MODELS}/${file}`,
    arm_joints: joints.map((joint) => ARM_PREFIX + joint),
    tool: { site: `${GRIPPER_PREFIX}grip_site` },
    gripper: {
      actuator: drives.map(([actuator]) => GRIPPER_PREFIX + actuator),
      open: drives.map(([, [open]]) => open),
      closed: drives.map(([, [, closed]]) => closed),
      fingers: gripper.fingers.map((finger) => GRIPPER_PREFIX + finger),
    },
    home: Object.fromEntries([
      ...joints.map((joint, at) => [ARM_PREFIX + joint, home[at]]),
      ...Object.entries(gripper.joints).map(([joint, position]) => [GRIPPER_PREFIX + joint, position]),
    ]),
  };
}

export function bindArm(physics: Physics, name: ArmName, role?: string): Robot {
  return bindRobot(physics, { name, file: robotFileOf(name), role }, ({ message }) => {
    throw new BenchwrightError("bad-robot-file", `${name}: ${message}`);
  }) as Robot;
}

/** For a spec, which places the arm with its own mount. */
export function armSource(files: FileSource, name: ArmName): RobotSource {
  return {
    modelPath: robotFileOf(name).model,
    readModel: async () => compose(files, [await assembleArm(files, name)], true),
    bind: (physics, role) => bindArm(physics, name, role),
  };
}
