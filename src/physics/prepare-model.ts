import { childrenNamed, descendants, element, errorAt, settingsOf, type XmlNode } from "./xml.ts";

const LARGEST_ARENA_MIB = 256;
const MOST_ELEMENTS = 200_000;
const BYTES_PER_UNIT: Record<string, number> = { "": 1, K: 0x400, M: 0x100000, G: 0x40000000 };

/** A copy of `model` that is safe to compile and, without `visuals`, cheap. */
export function prepareModel(model: XmlNode, visuals: boolean): XmlNode {
  countElements(model);
  const root = copyOf(model);
  const nodes = descendants(root, true);
  for (const node of nodes) if (node.name === "size") limitArena(node);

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

/** Counts what `<replicate>`, `<attach>` and grids will make, and refuses too many before the engine makes them. */
function countElements(node: XmlNode, models = new Map<string, number>()): number {
  const { name, attributes } = node;
  let count = 1;
  for (const child of node.children) count += countElements(child, models);
  if (node.model) models.set(attributes.name ?? node.model.attributes.model, countElements(node.model));
  if (name === "attach") count += models.get(attributes.model) ?? 0;
  if (["replicate", "flexcomp", "composite"].includes(name))
    for (const factor of attributes.count?.trim().split(/\s+/) ?? []) count *= Math.max(Number(factor) || 1, 1);
  if (count > MOST_ELEMENTS)
    throw errorAt("compile-error", node.place, `<${name}> makes more than ${MOST_ELEMENTS} elements.`);
  return count;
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
  const tuples = childrenNamed(document, "worldbody")
    .flatMap((world) => descendants(world))
    .filter((node) => node.name === "geom" && node.attributes.name)
    .map(({ place, attributes }) =>
      element("tuple", place, { name: `keep ${attributes.name}` }, [
        element("element", place, { objtype: "geom", objname: attributes.name }),
      ]),
    );
  document.children.push(element("custom", document.place, {}, tuples));
}
