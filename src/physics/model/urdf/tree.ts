import { childrenNamed, settingsOf, type XmlNode } from "../xml.ts";

export function linkOf(joint: XmlNode, end: "parent" | "child"): string {
  return childrenNamed(joint, end)[0]?.attributes.link;
}

/** Each link's joint to its parent, by the link's name. */
export function jointsAbove(robot: XmlNode): Map<string, XmlNode> {
  const joints = childrenNamed(robot, "joint").filter((joint) => linkOf(joint, "child") !== undefined);
  return new Map(joints.map((joint) => [linkOf(joint, "child"), joint]));
}

/** The joint that moves `link` and all that is fixed to it. Nothing where it is fixed to the world. */
export function movingJointAbove(joints: Map<string, XmlNode>, link: string): XmlNode | undefined {
  const joint = joints.get(link);
  return joint?.attributes.type === "fixed" ? movingJointAbove(joints, linkOf(joint, "parent")) : joint;
}

/** The attributes of the first child of that name, or none. */
export function attributesOf(parent: XmlNode, child: string): Partial<Record<string, string>> {
  return childrenNamed(parent, child)[0]?.attributes ?? {};
}

export function compilerOf(robot: XmlNode): Partial<Record<string, string>> {
  return settingsOf(childrenNamed(robot, "mujoco")[0], "compiler");
}

/** A link's `<visual>` or `<collision>` whose geometry is a mesh. */
export interface MeshShape {
  link: XmlNode;
  shape: XmlNode;
  mesh: XmlNode;
}

export function meshShapes(robot: XmlNode): MeshShape[] {
  return childrenNamed(robot, "link").flatMap((link) =>
    link.children
      .filter(({ name }) => name === "visual" || name === "collision")
      .flatMap((shape) =>
        childrenNamed(shape, "geometry")
          .flatMap((geometry) => childrenNamed(geometry, "mesh"))
          .map((mesh) => ({ link, shape, mesh })),
      ),
  );
}

/** The subject of a sentence about it. */
export function describeMesh({ link, shape, mesh }: MeshShape): string {
  return `The ${shape.name} mesh "${mesh.attributes.filename ?? ""}" of the link "${link.attributes.name}"`;
}

export function replaceShape({ link, shape }: MeshShape, ...others: XmlNode[]): void {
  link.children = link.children.flatMap((child) => (child === shape ? others : child));
}
