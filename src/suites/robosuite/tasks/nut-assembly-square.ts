import type { Vec3 } from "../../../math/vector.ts";
import { MODELS } from "../../../robots/description/robosuite/arms.ts";
import { readPiece } from "../../../robots/description/robosuite/piece.ts";
import { clearPosition, type Spot } from "../spots.ts";
import { shapeTable } from "../table.ts";
import { drawYaw, type RobosuiteTask } from "../task.ts";
import { readThing } from "../things.ts";
import { deliveryRules, parkOthers } from "./delivery.ts";

// Metres.
const TABLE_TOP = 0.82;
const DROP = 0.02;
const PEG_TOLERANCE = 0.03;
const SEATED_BELOW = 0.87;

const NUTS = [
  { thing: "SquareNut", file: "square-nut.xml", peg: [0.23, 0.1], startY: [0.11, 0.225] },
  { thing: "RoundNut", file: "round-nut.xml", peg: [0.23, -0.1], startY: [-0.225, -0.11] },
];

export const nutAssemblySquare: RobosuiteTask = {
  async loadContents(files) {
    const arena = await readPiece(files, `${MODELS}/arenas/pegs_arena.xml`);
    const nuts = NUTS.map(({ thing, file }) =>
      readThing(files, `${MODELS}/objects/${file}`, thing, { isMovable: true, needsLooks: true }),
    );
    return {
      arena: shapeTable(arena, { top: [0, 0, TABLE_TOP], halfSize: [0.4, 0.4] }),
      things: await Promise.all(nuts),
    };
  },
  rules: (rig) => ({
    ...deliveryRules(rig, {
      deliveries: NUTS.map(({ thing, peg: [x, y] }) => ({
        thing,
        // The original has no lower bound, and the floor is one.
        low: [x - PEG_TOLERANCE, y - PEG_TOLERANCE, 0],
        high: [x + PEG_TOLERANCE, y + PEG_TOLERANCE, SEATED_BELOW],
        handle: () => rig.site(`${thing}_handle_site`),
      })),
      wanted: "SquareNut",
      liftHeight: 0.995,
      paysOverTarget: false,
    }),
    arrange(rng) {
      const placed: Spot[] = [];
      for (const { thing: name, startY } of NUTS) {
        const thing = rig.thing(name);
        const draw = (): Vec3 => [
          rng.uniform(-0.115, -0.11),
          rng.uniform(startY[0], startY[1]),
          TABLE_TOP + DROP - thing.bottom,
        ];
        placed.push({ thing, position: clearPosition(thing, placed, draw), quat: drawYaw(rng) });
      }
      return parkOthers(placed, "SquareNut");
    },
  }),
};
