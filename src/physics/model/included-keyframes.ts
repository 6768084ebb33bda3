import { warnAt } from "./notes.ts";
import { childrenNamed, descendants, type XmlNode } from "./xml.ts";

const QPOS_WIDTHS: Partial<Record<string, number>> = { free: 7, ball: 4 };

function within(roots: XmlNode[], section: string): XmlNode[] {
  return roots.filter(({ name }) => name === section).flatMap((root) => descendants(root));
}

/** How many numbers each element adds to a keyframe's list, in the list's order. */
const SLOTS = {
  qpos: (sections: XmlNode[]) =>
    within(sections, "worldbody").flatMap((node): [XmlNode, number][] => {
      if (node.name === "freejoint") return [[node, 7]];
      return node.name === "joint" || node.name === "flexcomp" ? [[node, QPOS_WIDTHS[node.attributes.type] ?? 1]] : [];
    }),
  ctrl: (sections: XmlNode[]) =>
    sections.flatMap(({ name, children }) =>
      name === "actuator" ? children.map((node): [XmlNode, number] => [node, 1]) : [],
    ),
};

/**
 * The engine hands a keyframe's numbers out from the scene's first joint and first actuator on, wherever it is written.
 * `inclusions` holds the sections that each included file brought into `root`.
 */
export function warnOfDisplacedKeyframes(root: XmlNode, inclusions: XmlNode[][]): void {
  const keyed = inclusions.filter((sections) => sections.some(({ name }) => name === "keyframe"));
  if (keyed.length === 0) return;
  const warned = new Set<XmlNode>();
  for (const [list, slotsOf] of Object.entries(SLOTS)) {
    const [first] = slotsOf(root.children)[0] ?? [];
    for (const sections of keyed) {
      const own = slotsOf(sections);
      if (own.length === 0 || own[0][0] === first) continue;
      const width = own.reduce((sum, [, count]) => sum + count, 0);
      for (const key of sections.flatMap((section) => childrenNamed(section, "key"))) {
        // A longer list was written for the whole scene.
        const count = key.attributes[list]?.trim().split(/\s+/).length ?? Infinity;
        if (count > width || warned.has(key)) continue;
        warned.add(key);
        const { file, line } = first.place;
        const message =
          `This keyframe's ${list} lands on the <${first.name}> at ${file}:${line}, which comes first in the scene, ` +
          "and not on this file's own. Move the <include> above it, or bring the file in with <attach>.";
        warnAt(key, "displaced-keyframe", message);
      }
    }
  }
}
