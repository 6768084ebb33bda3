const PITCH = `axis="0 1 0"`;
/** The height of each link above the last, and its axis. */
const LINKS = [
  [0.15, ""],
  [0.17, PITCH],
  [0.18, ""],
  [0.18, PITCH],
  [0.17, ""],
  [0.17, PITCH],
  [0.08, ""],
] as const;
const WRIST = `gainprm="1500" biasprm="0 -1500 -100" forcerange="-12 12"`;
const HOME = "0 0.3 0 1.75 0 1.0916 0";

const finger = (name: string, joint: string, quat: string) => `
  <body name="${name}" pos="0 0 0.06" quat="${quat}">
    <inertial mass="0.02" pos="0 0 0" diaginertia="3e-6 3e-6 1e-6"/>
    <joint name="${joint}" type="slide" axis="0 1 0" range="0 0.04"/>
    <geom type="box" size="0.009 0.004 0.03" pos="0 0.0055 0.03"/>
  </body>`;

const hand = `
  <body name="palm" pos="0 0 0.04">
    <geom type="mesh" mesh="palm" mass="0.7"/>
    ${finger("finger_a", "slide_a", "1 0 0 0")}${finger("finger_b", "slide_b", "0 0 0 1")}
  </body>`;

const chain = LINKS.reduceRight(
  (inner, [height, axis], at) => `
    <body name="link${at + 1}" pos="0 0 ${height}">
      <joint name="axis${at + 1}" ${axis}/>
      <geom type="capsule" fromto="0 0 0 0 0 0.02" size="0.03" mass="${at < 4 ? 3 : 1}"/>
      <geom type="capsule" fromto="0 0 0 0 0 0.08" size="0.04" contype="0" conaffinity="0" mass="0"/>
      ${inner}
    </body>`,
  hand,
);

const corners = [-0.02, 0.02].flatMap((x) =>
  [-0.07, 0.07].flatMap((y) => [0.02, 0.055].map((z) => `v ${x} ${y} ${z}`)),
);
const BOX_FACES = "1 2 4 3,5 7 8 6,1 5 6 2,3 4 8 7,1 3 7 5,2 6 8 4".split(",");
const PALM = [...corners, ...BOX_FACES.map((face) => `f ${face}`), ""].join("\n");

/**
 * An arm with the traits of a MuJoCo Menagerie Panda: meshes in a folder, a light, no sites, unnamed finger geoms,
 * no gravity compensation, sluggish `general` servos, and a tendon gripper driven from 0 to 255.
 */
export const HERON = {
  "heron/assets/palm.obj": PALM,
  "heron/heron.xml": `<mujoco model="heron">
    <compiler angle="radian" meshdir="assets"/>
    <option integrator="implicitfast"/>
    <default>
      <joint armature="0.1" damping="1" range="-2.9 2.9"/>
      <general biastype="affine" gainprm="3000" biasprm="0 -3000 -300" ctrlrange="-2.9 2.9" forcerange="-80 80"/>
    </default>
    <asset><mesh file="palm.obj"/></asset>
    <worldbody>
      <light name="top" pos="0 0 2"/>
      <body name="foot"><geom type="cylinder" size="0.07 0.03" pos="0 0 0.03"/>${chain}</body>
    </worldbody>
    <tendon><fixed name="both"><joint joint="slide_a" coef="0.5"/><joint joint="slide_b" coef="0.5"/></fixed></tendon>
    <equality><joint joint1="slide_a" joint2="slide_b" solref="0.005 1"/></equality>
    <actuator>
      ${LINKS.map((_, at) => `<general name="motor${at + 1}" joint="axis${at + 1}" ${at < 4 ? "" : WRIST}/>`).join("")}
      <general name="motor8" tendon="both" ctrlrange="0 255" gainprm="${(0.04 * 400) / 255}" biasprm="0 -400 -20"/>
    </actuator>
    <keyframe><key name="home" qpos="${HOME} 0.04 0.04" ctrl="${HOME} 255"/></keyframe>
  </mujoco>`,
  "heron/heron.robot.yaml": `model: heron.xml
arm_joints: [axis1, axis2, axis3, axis4, axis5, axis6, axis7]
tool: { body: palm, offset: [0, 0, 0.105] }
gripper: { actuator: motor8, open: 255, closed: 0, fingers: [finger_a, finger_b] }
`,
};

const link = (name: string, mass: number, shapes = "") => `
  <link name="${name}">
    <inertial><mass value="${mass}"/><inertia ixx="${mass / 500}" iyy="${mass / 500}" izz="${mass / 500}" ixy="0" ixz="0" iyz="0"/></inertial>
    ${shapes}
  </link>`;
const joint = (name: string, type: string, parent: string, child: string, z: number, rest = "") =>
  `<joint name="${name}" type="${type}"><parent link="${parent}"/><child link="${child}"/><origin xyz="0 0 ${z}"/>${rest}</joint>`;
const slide = (y: number) => `<axis xyz="0 ${y} 0"/><limit lower="0" upper="0.04" effort="20" velocity="1"/>`;
const mesh = (role: string, file: string) =>
  `<${role}><geometry><mesh filename="package://egret_description/meshes/${file}"/></geometry></${role}>`;

/** A ROS package's arm: package paths, a Collada visual, a fixed tool link, a mimic finger and no actuators. */
export const EGRET = {
  "ros/meshes/palm.obj": PALM,
  "ros/urdf/egret.urdf": `<?xml version="1.0"?>
  <robot name="egret">
    ${link("link0", 2)}
    ${LINKS.map(([height, axis], at) => {
      const limits = `<axis xyz="${axis ? "0 1 0" : "0 0 1"}"/><limit lower="-2.9" upper="2.9" effort="${at < 4 ? 80 : 12}"/>`;
      return (
        link(`link${at + 1}`, at < 4 ? 2 : 0.3) +
        joint(`axis${at + 1}`, "revolute", `link${at}`, `link${at + 1}`, height, limits)
      );
    }).join("")}
    ${link("palm", 0.5, mesh("visual", "palm.dae") + mesh("collision", "palm.obj"))}${joint("wrist", "fixed", "link7", "palm", 0.04)}
    <link name="tcp"/>${joint("tcp", "fixed", "palm", "tcp", 0.105)}
    ${link("finger_a", 0.02)}${joint("slide_a", "prismatic", "palm", "finger_a", 0.06, slide(1))}
    ${link("finger_b", 0.02)}${joint("slide_b", "prismatic", "palm", "finger_b", 0.06, `${slide(-1)}<mimic joint="slide_a"/>`)}
    <gazebo><plugin name="control" filename="libcontrol.so"/></gazebo>
  </robot>`,
  "egret.robot.yaml": `model: ros/urdf/egret.urdf
arm_joints: [axis1, axis2, axis3, axis4, axis5, axis6, axis7]
tool: { body: tcp }
gripper: { actuator: slide_a, open: 0.04, closed: 0, fingers: [finger_a, finger_b] }
home: [${HOME.replaceAll(" ", ", ")}]
`,
};
