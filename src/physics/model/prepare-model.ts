import { discardVisuals } from "./discard-visuals.ts";
import { warnOfRefusal } from "./notes.ts";
import { refuseOversized } from "./size-limits.ts";
import { childrenNamed, descendants, errorAt, type XmlNode } from "./xml.ts";

const LARGEST_ARENA_MIB = 256;
const BYTES_PER_UNIT: Record<string, number> = { "": 1, K: 0x400, M: 0x100000, G: 0x40000000 };

/** A copy of `model` that is safe to compile and, without `visuals`, cheap. */
export function prepareModel(model: XmlNode, visuals: boolean): XmlNode {
  refuseOversized(model);
  const root = copyOf(model);
  for (const node of descendants(root, true)) if (node.name === "size") limitArena(node);
  for (const option of childrenNamed(root, "option")) requireTimestep(option);
  discardVisuals(root, visuals);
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
function limitArena(size: XmlNode): void {
  const { attributes } = size;
  if ("memory" in attributes && ("njmax" in attributes || "nstack" in attributes))
    warnOfRefusal(size, "memory cannot stand beside njmax or nstack. Keep memory alone");
  if ("njmax" in attributes || "nconmax" in attributes || "nstack" in attributes) attributes.memory ??= "16M";
  for (const old of ["njmax", "nconmax", "nstack"]) delete attributes[old];
  const [, amount, unit] = /^\s*(\d+)([KMGTPE]?)\s*$/i.exec(attributes.memory ?? "") ?? [];
  if (
    amount &&
    Number(amount) * (BYTES_PER_UNIT[unit.toUpperCase()] ?? Infinity) > LARGEST_ARENA_MIB * BYTES_PER_UNIT.M
  )
    attributes.memory = `${LARGEST_ARENA_MIB}M`;
}
