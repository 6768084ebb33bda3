import { childrenNamed, element, type XmlNode } from "../xml.ts";
import { attributesOf, jointsAbove, linkOf, movingJointAbove } from "./tree.ts";

/** An MJCF document that holds the URDF one, so that it takes a robot, or is attached, as any other. */
export function wrapUrdf(robot: XmlNode): XmlNode {
  const { place } = robot;
  const [extension] = childrenNamed(robot, "mujoco");
  const flags = childrenNamed(extension, "option")
    .flatMap((option) => childrenNamed(option, "flag"))
    .map((flag) => ({ ...flag, isRevised: true }));
  return element("mujoco", place, { model: robot.attributes.name ?? "robot" }, [
    element("option", place, { integrator: "implicitfast", ...attributesOf(extension, "option") }, flags),
    element("asset", place, {}, [{ ...element("model", place, { name: "urdf" }), model: robot }]),
    element("worldbody", place, {}, [element("attach", place, { model: "urdf", prefix: "" })]),
    element("contact", place, {}, baseExclusions(robot)),
  ]);
}

/** The URDF document that `model` wraps, if it does. */
export function urdfOf(model: XmlNode): XmlNode | undefined {
  const nested = childrenNamed(model, "asset")[0]?.children[0]?.model;
  return nested?.place === model.place ? nested : undefined;
}

/** Neighbouring links overlap. The engine lets them, except where one is fixed to the world, and there they jam. */
function baseExclusions(robot: XmlNode): XmlNode[] {
  const joints = jointsAbove(robot);
  const solids = childrenNamed(robot, "link").filter((link) => childrenNamed(link, "collision").length > 0);
  const solidNames = new Set(solids.map((link) => link.attributes.name).filter((name) => name !== "world"));

  return [...solidNames].flatMap((link) => {
    const joint = movingJointAbove(joints, link);
    if (!joint || joint.attributes.type === "floating" || movingJointAbove(joints, linkOf(joint, "parent"))) return [];
    const bearers: string[] = [];
    for (let above: XmlNode | undefined = joint; above; above = joints.get(linkOf(above, "parent")))
      bearers.push(linkOf(above, "parent"));
    return bearers
      .filter((bearer) => solidNames.has(bearer))
      .map((bearer) => element("exclude", joint.place, { body1: bearer, body2: link }));
  });
}
