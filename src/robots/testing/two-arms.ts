/** A gantry whose two fingers close on whatever is between them. Its names start with `side`. */
function gantry(side: string, x: number): { body: string; actuators: string; written: string } {
  const slide = (name: string, axis: string, range = "-1 1") =>
    `<joint name="${side}_${name}" type="slide" axis="${axis}" range="${range}"/>`;
  const finger = (name: string, sign: number) =>
    `<body name="${side}_${name}" pos="0 ${0.05 * sign} 0">${slide(name, `0 ${-sign} 0`, "0 0.04")}<geom type="box" size=".01 .01 .01"/></body>`;
  const joints = ["x", "y", "z"];
  return {
    body: `<body name="${side}_hand" pos="${x} 0 1">${slide("x", "1 0 0")}${slide("y", "0 1 0")}${slide("z", "0 0 1")}
      <geom size=".02" pos="0 0 .1" mass="1"/><site name="${side}_point"/>${finger("a", 1)}${finger("b", -1)}</body>`,
    actuators: [...joints, "a", "b"]
      .map((name) => `<position name="${side}_${name}" joint="${side}_${name}" kp="400" kv="40"/>`)
      .join(""),
    written: `{ joints: [${joints.map((name) => `${side}_${name}`)}], tool: ${side}_point,
    gripper: { actuator: [${side}_a, ${side}_b], open: 0, closed: 0.04, fingers: [${side}_a, ${side}_b] } }`,
  };
}

const SIDES = [gantry("l", -0.3), gantry("r", 0.3)];

/** A weightless scene with two arms on roots of their own, and a cube between the right one's fingers. */
export const TWO_ARMS = {
  "lab.xml": `<mujoco><option gravity="0 0 0" integrator="implicitfast"/><worldbody>${SIDES.map(({ body }) => body).join("")}
    <body name="cube" pos="0.3 0 1"><freejoint/><geom type="box" size=".02 .02 .02"/></body></worldbody>
    <actuator>${SIDES.map(({ actuators }) => actuators).join("")}</actuator></mujoco>`,
  "pair.robot.yaml": `model: lab.xml\narms:\n  left: ${SIDES[0].written}\n  right: ${SIDES[1].written}\n`,
};
