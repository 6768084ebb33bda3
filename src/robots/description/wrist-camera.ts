import { descendants, element, type XmlNode } from "../../physics/model/xml.ts";

const BUNDLED_ARMS = ["@benchwright/robots/arm6/arm6.xml", "@benchwright/robots/arm7/arm7.xml"];

/** Beside the palm, looking past the fingertips. Moving it changes pixels, and so raises `RENDERER_REVISION`. */
const WRIST = { name: "wrist", pos: "0.06 0 -0.1", xyaxes: "0 1 0 0.94 0 0.342", fovy: "75" };

/** It is no part of a bundled arm's file, since the digest of each benchmark that can take the arm covers that. */
export function addWristCamera(model: XmlNode): void {
  if (!BUNDLED_ARMS.includes(model.place.file)) return;
  const hand = descendants(model).find(({ name, attributes }) => name === "body" && attributes.name === "gripper");
  hand?.children.push(element("camera", hand.place, { ...WRIST }));
}
