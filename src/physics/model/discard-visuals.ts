import { childrenNamed, descendants, element, settingsOf, type XmlNode } from "./xml.ts";

const DISTANCE_SENSORS = ["distance", "normal", "fromto"];

/** Without `visuals`, lets the engine discard what is only seen, unless the motion or a sensor would change. */
export function discardVisuals(root: XmlNode, visuals: boolean): void {
  const nodes = descendants(root, true);
  const compiler = settingsOf(root, "compiler");
  const isAsked = compiler.discardvisual === "true";
  const isHarmless = !nodes.some(needsEveryGeom) && !measuresVisuals(root);
  const discards = isAsked || (isHarmless && !visuals);
  if (discards && isHarmless) keepNamedGeoms(nodes.filter(({ name }) => name === "mujoco"));
  root.children.push(element("compiler", root.place, { discardvisual: `${discards}` }));
}

/** Rays hit geoms that collide with nothing, fluids drag on them, and no tuple can hold a name with a space. */
function needsEveryGeom({ name, attributes }: XmlNode): boolean {
  return (
    name === "rangefinder" ||
    (name === "geom" && /\s/.test(attributes.name ?? "")) ||
    attributes.fluidshape === "ellipsoid" ||
    (name === "compiler" && attributes.inertiafromgeom === "true")
  );
}

/** A distance to a body counts all its geoms, and fused bodies add up their inertia otherwise once some are gone. */
function measuresVisuals(root: XmlNode): boolean {
  return (
    settingsOf(root, "compiler").fusestatic === "true" ||
    descendants(root, true).some(
      ({ name, attributes }) => DISTANCE_SENSORS.includes(name) && ("body1" in attributes || "body2" in attributes),
    )
  );
}

/** Whether revision 1 discarded the unnamed visual geoms of this scene, which now keeps them. */
export function keepsMoreGeoms(root: XmlNode): boolean {
  return measuresVisuals(root) && !descendants(root, true).some(needsEveryGeom);
}

/** A spec may name any geom. The engine discards none that a tuple refers to. */
function keepNamedGeoms(documents: XmlNode[]): void {
  // Counted across documents, since one may be attached without a prefix.
  let count = 0;
  for (const document of documents) {
    const named = childrenNamed(document, "worldbody")
      .flatMap((world) => descendants(world))
      .filter((node) => node.name === "geom" && node.attributes.name);
    const tuples = named.map(({ place, attributes }) =>
      element("tuple", place, { name: `kept geom ${count++}` }, [
        element("element", place, { objtype: "geom", objname: attributes.name }),
      ]),
    );
    document.children.push(element("custom", document.place, {}, tuples));
  }
}
