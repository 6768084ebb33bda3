import { BenchwrightError } from "../../core/error.ts";
import { descendants, element, type XmlNode } from "./xml.ts";

/** Adds fixed cameras at the origin, whatever the scene's defaults say. They are placed by edits of the compiled model. */
export function addCameras(model: XmlNode, names: readonly string[]): void {
  if (names.length === 0) return;
  const taken = descendants(model).flatMap(({ name, attributes }) => (name === "camera" ? attributes.name : []));
  const cameras = names.map((name) => {
    if (!taken.includes(name))
      return element("camera", model.place, { name, mode: "fixed", projection: "perspective" });
    const message = `The scene already has a camera called "${name}". Give this one another name.`;
    throw new BenchwrightError("repeated-item", message, { path: ["cameras", name] });
  });
  model.children.push(element("worldbody", model.place, {}, cameras));
}
