/** The arms of the `robosuite` asset pack, under robosuite's names. */
export const ARM_NAMES = ["Panda", "Sawyer", "IIWA"] as const;
export type ArmName = (typeof ARM_NAMES)[number];

export const MODELS = "@robosuite/models/assets";
export const ARM_PREFIX = "robot0_";
export const GRIPPER_PREFIX = "gripper0_";

/** Names are those of its own file, without the prefix. */
interface Gripper {
  file: string;
  /** Each joint with its position at the start. */
  joints: Record<string, number>;
  /** Each actuator with the controls that open and close it. */
  drives: Record<string, [open: number, closed: number]>;
  fingers: string[];
  /** The geoms that must both touch an object for a grasp. */
  pads: string[];
}

interface Arm {
  file: string;
  joints: string[];
  home: number[];
  gripper: Gripper;
  /** Flat meshes, which enclose no volume for the engine to weigh. */
  flatMeshes?: string[];
  /** Two links whose shapes are exactly tangent. Their contact would lock the joint between them. */
  tangentLinks?: [string, string];
}

function sevenJoints(stem: string, first: number): string[] {
  return Array.from({ length: 7 }, (_, at) => `${stem}${first + at}`);
}

export const ARMS: Record<ArmName, Arm> = {
  Panda: {
    file: "robots/panda/robot.xml",
    joints: sevenJoints("joint", 1),
    home: [0, Math.PI / 16, 0, (-5 * Math.PI) / 6, 0, Math.PI - 0.2, Math.PI / 4],
    gripper: {
      file: "grippers/panda_gripper.xml",
      joints: { finger_joint1: 0.020833, finger_joint2: -0.020833 },
      drives: { gripper_finger_joint1: [0.04, 0], gripper_finger_joint2: [-0.04, 0] },
      fingers: ["leftfinger", "rightfinger"],
      pads: ["finger1_pad_collision", "finger2_pad_collision"],
    },
  },
  Sawyer: {
    file: "robots/sawyer/robot.xml",
    joints: sevenJoints("right_j", 0),
    home: [0, -1.18, 0, 2.18, 0, 0.57, -1.57],
    gripper: {
      file: "grippers/rethink_gripper.xml",
      joints: { l_finger_joint: 0.020833, r_finger_joint: -0.020833 },
      drives: { gripper_r_finger_joint: [-0.0115, 0.020833], gripper_l_finger_joint: [0.0115, -0.020833] },
      fingers: ["l_finger", "r_finger"],
      pads: ["l_fingerpad_g0", "r_fingerpad_g0"],
    },
    flatMeshes: ["head_1", "head_4"],
    tangentLinks: ["right_arm_base_link", "right_l0"],
  },
  IIWA: {
    file: "robots/iiwa/robot.xml",
    joints: sevenJoints("joint_", 1),
    home: [0, 0.65, 0, -1.89, 0, 0.6, 0],
    gripper: {
      file: "grippers/robotiq_gripper_140.xml",
      joints: {
        finger_joint: 0.012,
        left_inner_finger_joint: 0.065,
        left_inner_knuckle_joint: 0.065,
        right_outer_knuckle_joint: -0.012,
        right_inner_finger_joint: 0.065,
        right_inner_knuckle_joint: 0.065,
      },
      drives: { finger_1: [0, 0.7], finger_2: [0, -0.7] },
      fingers: ["left_outer_knuckle", "right_outer_knuckle"],
      pads: ["left_fingerpad_collision", "right_fingerpad_collision"],
    },
  },
};

export function isArmName(name: string): name is ArmName {
  return Object.hasOwn(ARMS, name);
}
