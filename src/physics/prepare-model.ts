import { refuseOversized } from "./size-limits.ts";
import { childrenNamed, descendants, element, errorAt, settingsOf, type XmlNode } from "./xml.ts";

const LARGEST_ARENA_MIB = 256;
const BYTES_PER_UNIT: Record<string, number> = { "": 1, K: 0x400, M: 0x100000, G: 0x40000000 };

/** A copy of `model` that is safe to compile and, without `visuals`, cheap. */
export function prepareModel(model: XmlNode, visuals: boolean): XmlNode {
  refuseOversized(model);
  const root = copyOf(model);
  const nodes = descendants(root, true);
  for (const node of nodes) if (node.name === "size") limitArena(node);
  for (const option of childrenNamed(root, "option")) requireTimestep(option);

  const discards = !visuals && !nodes.some(needsEveryGeom);
  if (discards) for (const node of nodes) if (node.name === "mujoco") keepNamedGeoms(node);
  const discardvisual = discards || settingsOf(root, "compiler").discardvisual === "true";
  root.children.push(element("compiler", root.place, { discardvisual: `${discardvisual}` }));
  return root;
}

function copyOf(node: XmlNode): XmlNode {
  const model = node.model && copyOf(node.model);
  return { ...node, attributes: { ...node.attributes }, children: node.children.map(copyOf), model };
}

/** The engine takes any number, and time would then stand still or run backwards. */
function requireTimestep({ attributes: { timestep }, place }: XmlNode): void {
  if (timestep !== undefined && !(Number(timestep) > 0 && Number(timestep) < Infinity))
    throw errorAt(
      "compile-error",
      place,
      `In <option>: timestep must be a number of seconds above 0, not "${timestep}".`,
    );
}

/** The old `njmax` reserves its square: 5,000 takes most of the heap. The default arena holds what such scenes need. */
function limitArena({ attributes }: XmlNode): void {
  if ("njmax" in attributes || "nconmax" in attributes || "nstack" in attributes) attributes.memory ??= "16M";
  for (const old of ["njmax", "nconmax", "nstack"]) delete attributes[old];
  const [, amount, unit] = /^\s*(\d+)([KMGTPE]?)\s*$/i.exec(attributes.memory ?? "") ?? [];
  if (
    amount &&
    Number(amount) * (BYTES_PER_UNIT[unit.toUpperCase()] ?? Infinity) > LARGEST_ARENA_MIB * BYTES_PER_UNIT.M
  )
    attributes.memory = `${LARGEST_ARENA_MIB}M`;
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

/** A spec may name any geom. The engine discards none that a tuple refers to. */
function keepNamedGeoms(document: XmlNode): void {
  const named = childrenNamed(document, "worldbody")
    .flatMap((world) => descendants(world))
    .filter((node) => node.name === "geom" && node.attributes.name);
  const tuples = named.map(({ place, attributes }, number) =>
    element("tuple", place, { name: `kept geom ${number}` }, [
      element("element", place, { objtype: "geom", objname: attributes.name }),
    ]),
  );
  document.children.push(element("custom", document.place, {}, tuples));
}
