import { messageOf } from "../../../core/error.ts";
import { type MeshPart, needsConversion, partsOf } from "../../meshes/convert.ts";
import { warnAt } from "../notes.ts";
import { childrenNamed, element, type XmlNode } from "../xml.ts";
import { giveUpMesh } from "./mesh-files.ts";
import { describeMesh, type MeshShape, meshShapes, replaceShape } from "./tree.ts";

/** Replaces the meshes that the engine cannot read with ones that it can. Visuals are `discarded`, only `drawn`, or also `sensed` by rays. */
export async function convertMeshes(robot: XmlNode, visuals: "discarded" | "drawn" | "sensed"): Promise<void> {
  for (const use of meshShapes(robot)) {
    const file = use.mesh.files?.filename;
    if (!file || !needsConversion(file)) continue;
    const isVisual = use.shape.name === "visual";
    if (isVisual && visuals === "discarded") {
      replaceShape(use);
      continue;
    }
    let parts: MeshPart[];
    try {
      parts = await partsOf(file, isVisual);
    } catch (error) {
      giveUpMesh(use, "bad-mesh", `cannot be read: ${messageOf(error)}. Export it again, with triangles.`);
      continue;
    }
    // Revision 1 read the first object of an OBJ file, and left Collada visuals out. It refused the rest.
    if (isVisual ? visuals === "sensed" : /\.obj$/i.test(file.path)) use.link.isRevised = true;
    if (!isVisual && parts[0].wasFlat)
      warnAt(use.link, "flat-mesh", `${describeMesh(use)} is flat, so it is given a thickness. A box would be better.`);
    replaceShape(use, ...parts.map((part) => shapeOf(use, part)));
  }
}

/** As in RViz, a mesh's own colour comes before that of the link. */
function shapeOf({ shape, mesh }: MeshShape, { obj, rgba }: MeshPart): XmlNode {
  const { place } = shape;
  const converted = { ...mesh, files: { filename: { path: `${mesh.files?.filename.path}.obj`, bytes: obj } } };
  const material = rgba
    ? [element("material", place, {}, [element("color", place, { rgba: rgba.join(" ") })])]
    : childrenNamed(shape, "material");
  // A visual often has its collision's name, which must mean the same geom with and without visuals.
  return element(shape.name, place, shape.name === "collision" ? shape.attributes : {}, [
    ...childrenNamed(shape, "origin"),
    element("geometry", place, {}, [converted]),
    ...material,
  ]);
}
