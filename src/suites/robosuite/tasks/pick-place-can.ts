import { add, type Vec3 } from "../../../math/vector.ts";
import { MODELS } from "../../../robots/description/robosuite/arms.ts";
import { named, readPiece, set } from "../../../robots/description/robosuite/piece.ts";
import { clearPosition, type Spot } from "../spots.ts";
import { drawYaw, type RobosuiteTask } from "../task.ts";
import { readThing, type Thing } from "../things.ts";
import { deliveryRules, parkOthers } from "./delivery.ts";

const SOURCE_BIN: Vec3 = [0.1, -0.25, 0.8];
const TARGET_BIN: Vec3 = [0.1, 0.28, 0.8];
const [QUARTER_X, QUARTER_Y] = [0.195, 0.245];
/** Metres that a start keeps from the source bin's walls. */
const CLEARANCE = 0.05;

/** Each grocery with the low corner of its quarter of the target bin. */
const GROCERIES = ["Milk", "Bread", "Cereal", "Can"].map((thing, at) => ({
  thing,
  low: add(TARGET_BIN, [at % 2 === 0 ? -QUARTER_X : 0, at < 2 ? -QUARTER_Y : 0, 0]),
}));

export const pickPlaceCan: RobosuiteTask = {
  base: [-0.5, -0.1, 0.912],
  async loadContents(files) {
    const markers: Thing[] = [];
    const groceries: Thing[] = [];
    for (const { thing, low } of GROCERIES) {
      const stem = `${MODELS}/objects/${thing.toLowerCase()}`;
      const marker = await readThing(files, `${stem}-visual.xml`, `Visual${thing}`, {
        isMovable: false,
        needsLooks: false,
      });
      set(named(marker.piece, "body", `${marker.name}_main`), {
        pos: add(low, [QUARTER_X / 2, QUARTER_Y / 2, -marker.bottom]),
      });
      markers.push(marker);
      groceries.push(await readThing(files, `${stem}.xml`, thing, { isMovable: true, needsLooks: true }));
    }
    return { arena: await readPiece(files, `${MODELS}/arenas/bins_arena.xml`), things: [...markers, ...groceries] };
  },
  rules: (rig) => ({
    ...deliveryRules(rig, {
      deliveries: GROCERIES.map(({ thing, low }) => ({
        thing,
        low,
        high: add(low, [QUARTER_X, QUARTER_Y, 0.1]),
        handle: () => rig.position(thing),
      })),
      wanted: "Can",
      liftHeight: 1.05,
      paysOverTarget: true,
    }),
    arrange(rng) {
      const placed: Spot[] = [];
      for (const thing of GROCERIES.map((grocery) => rig.thing(grocery.thing))) {
        const [x, y] = [QUARTER_X, QUARTER_Y].map((half) => half - CLEARANCE - thing.radius);
        const draw = (): Vec3 => add(SOURCE_BIN, [rng.uniform(-x, x), rng.uniform(-y, y), -thing.bottom]);
        placed.push({ thing, position: clearPosition(thing, placed, draw), quat: drawYaw(rng) });
      }
      return parkOthers(placed, "Can");
    },
  }),
};
