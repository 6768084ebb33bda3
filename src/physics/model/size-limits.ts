import { descendants, errorAt, type XmlNode } from "./xml.ts";

const MOST_ELEMENTS = 200_000;

/** A few characters in these attributes can ask for more memory or time than there is. */
const LARGEST = new Map<string, Record<string, number>>([
  ["texture", { width: 8192, height: 6 * 4096 }],
  ["hfield", { nrow: 4096, ncol: 4096 }],
  ["size", { nkey: 10_000, nuserdata: 1_000_000 }],
  ["numeric", { size: 1_000_000 }],
]);

export function refuseOversized(model: XmlNode): void {
  countElements(model);
  for (const { name, attributes, place } of descendants(model, true))
    for (const [attribute, largest] of Object.entries(LARGEST.get(name) ?? {}))
      if (Number(attributes[attribute]) > largest)
        throw errorAt("compile-error", place, `In <${name}>: ${attribute} can be at most ${largest}.`);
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
