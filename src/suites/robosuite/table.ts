import type { Vec3 } from "../../math/vector.ts";
import type { XmlNode } from "../../physics/model/xml.ts";
import { named, set } from "../../robots/description/robosuite/piece.ts";

// Metres.
const HALF_THICKNESS = 0.025;
const LEG_RADIUS = 0.025;
const LEG_INSET = 0.1;

const CORNERS = [
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

export interface Table {
  /** The centre of its upper face. */
  top: Vec3;
  halfSize: [x: number, y: number];
  slidingFriction?: number;
}

/** An arena's file has a block where the table goes. */
export function shapeTable(arena: XmlNode, { top: [x, y, z], halfSize, slidingFriction = 1 }: Table): XmlNode {
  const size = [...halfSize, HALF_THICKNESS];
  const height = z - HALF_THICKNESS;
  set(named(arena, "body", "table"), { pos: [x, y, height] });
  set(named(arena, "geom", "table_collision"), { size, friction: [slidingFriction, 0.005, 0.0001] });
  set(named(arena, "geom", "table_visual"), { size });
  set(named(arena, "site", "table_top"), { pos: [0, 0, HALF_THICKNESS] });
  for (const [at, signs] of CORNERS.entries()) {
    const foot = halfSize.map((half, axis) => (half > 2 * LEG_INSET ? signs[axis] * (half - LEG_INSET) : 0));
    set(named(arena, "geom", `table_leg${at + 1}_visual`), {
      pos: [...foot, -height / 2],
      size: [LEG_RADIUS, height / 2],
    });
  }
  return arena;
}
