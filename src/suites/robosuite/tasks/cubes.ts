import { z } from "zod";
import { shapesOf } from "../../../env/clause.ts";
import { areTouching, gapBetween } from "../../../env/scene/part.ts";
import type { FileSource } from "../../../files/file-source.ts";
import { square, tanh } from "../../../math/portable.ts";
import type { Rng } from "../../../math/rng.ts";
import { distance, planarDistance, subtract, type Vec3 } from "../../../math/vector.ts";
import { MODELS } from "../../../robots/description/robosuite/arms.ts";
import { readPiece } from "../../../robots/description/robosuite/piece.ts";
import { signed, strictly } from "../../../spec/vocabulary/declaration.ts";
import type { Requirement } from "../goal.ts";
import { type Rig, readOption, type SceneContents } from "../rig.ts";
import { poseSensors } from "../sensors.ts";
import { clearPosition, type Spot } from "../spots.ts";
import { shapeTable } from "../table.ts";
import { closeness, drawYaw, graspOf, padsOf, type RobosuiteTask } from "../task.ts";
import { boxExtent, type Thing, woodenBox } from "../things.ts";

// Metres.
const TABLE_TOP = 0.8;
const LIFTED = 0.84;
const DROP = 0.01;
/** Lift's cube is compiled at its largest, so the engine's bounds hold for every size. */
const HALF_SIZE = { least: 0.02, most: 0.022 };
/** kg/m³. */
const DENSITY = 1000;

const CUBE_SIZE = z.array(z.number().min(HALF_SIZE.least).max(HALF_SIZE.most)).length(3);

async function onTable(files: FileSource, things: Thing[]): Promise<SceneContents> {
  const arena = await readPiece(files, `${MODELS}/arenas/table_arena.xml`);
  return { arena: shapeTable(arena, { top: [0, 0, TABLE_TOP], halfSize: [0.4, 0.4] }), things };
}

function scatter(things: Thing[], reach: number, rng: Rng): Spot[] {
  const placed: Spot[] = [];
  for (const thing of things) {
    const draw = (): Vec3 => [rng.uniform(-reach, reach), rng.uniform(-reach, reach), TABLE_TOP + DROP - thing.bottom];
    placed.push({ thing, position: clearPosition(thing, placed, draw), quat: drawYaw(rng) });
  }
  return placed;
}

function lifted(rig: Rig, cube: string): Requirement {
  const condition = strictly(
    () => rig.position(cube)[2] - LIFTED,
    () => [{ kind: "plane", center: rig.position(cube).with(2, LIFTED) as Vec3, normal: [0, 0, 1] }],
  );
  return { ...condition, label: `body_above_z(${cube}, ${LIFTED})`, unit: "m" };
}

function resizeCube(rig: Rig, [x, y, z]: Vec3): void {
  const { model } = rig.physics;
  const body = rig.id("bodies", "cube");
  const mass = DENSITY * 8 * x * y * z;
  const spreads = [square(y) + square(z), square(x) + square(z), square(x) + square(y)];
  for (const [geom, owner] of model.geom_bodyid.entries()) if (owner === body) model.geom_size.set([x, y, z], 3 * geom);
  model.body_mass[body] = mass;
  model.body_inertia.set(
    spreads.map((spread) => (mass * spread) / 3),
    3 * body,
  );
  rig.physics.updateConstants();
}

export const lift: RobosuiteTask = {
  resetOptions: ["cube_size"],
  loadContents: (files) => onTable(files, [woodenBox("cube", [HALF_SIZE.most, HALF_SIZE.most, HALF_SIZE.most], "red")]),
  rules(rig) {
    const isGrasped = graspOf(rig, "cube");
    const sizeAt = 3 * rig.id("geoms", "cube_g0");
    return {
      sensors: { ...poseSensors(rig, "cube"), gripper_to_cube_pos: () => subtract(rig.grip(), rig.position("cube")) },
      success: [lifted(rig, "cube")],
      reward: (isSuccess) =>
        isSuccess ? 1 : (closeness(distance(rig.grip(), rig.position("cube"))) + (isGrasped() ? 0.25 : 0)) / 2.25,
      vary(rng, { cube_size }) {
        const drawn = [0, 1, 2].map(() => rng.uniform(HALF_SIZE.least, HALF_SIZE.most));
        const form = `three half sizes from ${HALF_SIZE.least} to ${HALF_SIZE.most} m`;
        resizeCube(rig, (readOption("cube_size", cube_size, CUBE_SIZE, form) ?? drawn) as Vec3);
      },
      arrange(rng) {
        const [x, y, z] = rig.physics.model.geom_size.subarray(sizeAt);
        return scatter([{ ...rig.thing("cube"), ...boxExtent([x, y, z]) }], 0.03, rng);
      },
    };
  },
};

export const stack: RobosuiteTask = {
  loadContents: (files) =>
    onTable(files, [woodenBox("cubeA", [0.02, 0.02, 0.02], "red"), woodenBox("cubeB", [0.025, 0.025, 0.025], "green")]),
  rules(rig) {
    const { physics } = rig;
    const [upper, lower, pads] = [rig.partOf("cubeA"), rig.partOf("cubeB"), padsOf(rig)];
    const isGrasped = graspOf(rig, "cubeA");
    const isLifted = lifted(rig, "cubeA");
    const touches = (): boolean => areTouching(physics, upper, lower);
    return {
      sensors: {
        ...poseSensors(rig, "cubeA"),
        ...poseSensors(rig, "cubeB"),
        gripper_to_cubeA: () => subtract(rig.position("cubeA"), rig.grip()),
        gripper_to_cubeB: () => subtract(rig.position("cubeB"), rig.grip()),
        cubeA_to_cubeB: () => subtract(rig.position("cubeB"), rig.position("cubeA")),
      },
      success: [
        isLifted,
        {
          label: "touching(cubeA, cubeB)",
          unit: "m",
          holds: touches,
          margin: () => signed(touches(), -gapBetween(physics, upper, lower)),
          shapes: () => shapesOf(physics.index, upper, lower),
        },
        {
          label: "not grasped(cubeA)",
          unit: "m",
          holds: () => !isGrasped(),
          margin: () => signed(!isGrasped(), Math.max(...pads.map((pad) => gapBetween(physics, pad, upper)))),
          shapes: () => [],
        },
      ],
      reward(isSuccess) {
        if (isSuccess) return 1;
        const cube = rig.position("cubeA");
        if (isLifted.holds()) return (1 + 0.5 * (1 - tanh(planarDistance(cube, rig.position("cubeB"))))) / 2;
        return (0.25 * closeness(distance(rig.grip(), cube)) + (isGrasped() ? 0.25 : 0)) / 2;
      },
      arrange: (rng) => scatter([rig.thing("cubeA"), rig.thing("cubeB")], 0.08, rng),
    };
  },
};
