import { add, distance, subtract, type Vec3 } from "../../../math/vector.ts";
import { MODELS } from "../../../robots/description/robosuite/arms.ts";
import { named, readPiece, set } from "../../../robots/description/robosuite/piece.ts";
import { travelShapes } from "../../../spec/vocabulary/conditions/joint.ts";
import { strictly } from "../../../spec/vocabulary/declaration.ts";
import { shapeTable } from "../table.ts";
import { closeness, drawYaw, type RobosuiteTask } from "../task.ts";
import { readThing } from "../things.ts";

const TABLE_TOP: Vec3 = [-0.2, -0.35, 0.8];
/** Radians. */
const OPENED = 0.3;
const QUARTER_TURN = Math.PI / 2;

export const door: RobosuiteTask = {
  async loadContents(files) {
    const arena = await readPiece(files, `${MODELS}/arenas/table_arena.xml`);
    set(named(arena, "camera", "agentview"), {
      pos: [0.598613, 0, 1.59035],
      quat: [0.638018, 0.30485, 0.30485, 0.638018],
    });
    const path = `${MODELS}/objects/door_lock.xml`;
    return {
      arena: shapeTable(arena, { top: TABLE_TOP, halfSize: [0.4, 0.15] }),
      things: [await readThing(files, path, "Door", { isMovable: false, needsLooks: true })],
    };
  },
  rules(rig) {
    const thing = rig.thing("Door");
    const opened = strictly(
      () => rig.joint("Door_hinge") - OPENED,
      () => travelShapes(rig.physics, rig.id("joints", "Door_hinge"), OPENED),
    );
    return {
      sensors: {
        door_pos: () => rig.position("Door_door"),
        handle_pos: () => rig.site("Door_handle"),
        door_to_eef_pos: () => subtract(rig.position("Door_door"), rig.grip()),
        handle_to_eef_pos: () => subtract(rig.site("Door_handle"), rig.grip()),
        hinge_qpos: () => [rig.joint("Door_hinge")],
        handle_qpos: () => [rig.joint("Door_latch_joint")],
      },
      success: [{ ...opened, label: `joint_above(Door_hinge, ${OPENED})`, unit: "rad" }],
      reward(isSuccess) {
        if (isSuccess) return 1;
        const unlatched = Math.min(1, Math.abs(rig.joint("Door_latch_joint")) / QUARTER_TURN);
        return 0.25 * (closeness(distance(rig.grip(), rig.site("Door_handle"))) + unlatched);
      },
      arrange: (rng) => [
        {
          thing,
          position: add(TABLE_TOP, [rng.uniform(0.07, 0.09), rng.uniform(-0.01, 0.01), -thing.bottom]),
          quat: drawYaw(rng, -QUARTER_TURN - 0.25, -QUARTER_TURN),
        },
      ],
    };
  },
};
