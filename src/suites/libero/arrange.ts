import { fromAxisAngle, multiply, type Quat, rotate } from "../../math/quaternion.ts";
import type { Rng } from "../../math/rng.ts";
import { add, subtract, type Vec3, vec3At } from "../../math/vector.ts";
import { named, set } from "../../robots/description/robosuite/piece.ts";
import type { Rig } from "../robosuite/rig.ts";
import { xyzw } from "../robosuite/sensors.ts";
import { clearPosition, type Spot, withRestarts } from "../robosuite/spots.ts";
import type { Thing } from "../robosuite/things.ts";
import type { Arena } from "./arenas.ts";
import type { ObjectType } from "./object-types.ts";
import { type Area, inPlacingOrder, jointsOf, type LiberoTask, ownerOf, type Placement } from "./task.ts";

/** Metres between a movable object's bottom and what it is put on. */
const DROP = 0.01;
/** Metres. */
const ROOM_HEIGHT = 4;
const AXES: Record<"x" | "z", Vec3> = { x: [1, 0, 0], z: [0, 0, 1] };

/**
 * Their files put all things at the origin, where a reset would first meet them heaped up, with thousands of contacts.
 * So they are compiled one above the other, a metre apart and over the room.
 */
export function stackUp(things: readonly Thing[]): void {
  for (const [place, { name, piece }] of things.entries()) {
    const main = named(piece, "body", `${name}_main`);
    const [x = 0, y = 0] = main.attributes.pos?.split(" ").map(Number) ?? [];
    set(main, { pos: [x, y, ROOM_HEIGHT + place] });
  }
}

/** LIBERO stores the four numbers of an xyzw quaternion as wxyz, and its turns are chosen to suit that. */
function drawTurn({ turns }: ObjectType, rng: Rng): Quat {
  let quat: Quat = [1, 0, 0, 0];
  for (const { axis, range } of turns) quat = multiply(fromAxisAngle(AXES[axis], rng.uniform(...range)), quat);
  return xyzw(quat) as Quat;
}

/** Bounds that `inset` makes cross are still drawn between. */
function drawIn({ origin }: Arena, { rectangles }: Area, inset: number, height: number, rng: Rng): Vec3 {
  const { x, y } = rectangles[rng.integer(rectangles.length)];
  return add(origin, [rng.uniform(x[0] + inset, x[1] - inset), rng.uniform(y[0] + inset, y[1] - inset), height]);
}

function drawPosition(rig: Rig, arena: Arena, fact: Placement, thing: Thing, placed: readonly Spot[], rng: Rng): Vec3 {
  const { predicate, subject, place } = fact;
  if (place.kind === "area") {
    if (subject.isFixture) return drawIn(arena, place, 0, arena.fixtureDrop - thing.bottom, rng);
    const inset = arena.keepsInside ? thing.radius : 0;
    return clearPosition(thing, placed, () => drawIn(arena, place, inset, DROP - thing.bottom, rng));
  }
  const support = placed.find((spot) => spot.thing.name === ownerOf(place).name) as Spot;
  if (place.kind === "instance") return add(support.position, [0, 0, support.thing.top + DROP - thing.bottom]);

  // Nothing has been moved yet, so but for `stackUp` the site is still where its parent's file has it.
  const inFile = subtract(rig.site(place.name), [0, 0, rig.position(`${support.thing.name}_main`)[2]]);
  const centre = add(support.position, rotate(support.quat, inFile));
  if (predicate === "in") return clearPosition(thing, placed, () => add(centre, [0, 0, -thing.bottom]));
  const [x, y] = vec3At(rig.physics.model.site_size, rig.id("sites", place.name)).map(
    (half) => half / 2 - thing.radius,
  );
  return clearPosition(thing, placed, () =>
    add(centre, [rng.uniform(-x, x), rng.uniform(-y, y), support.thing.top - thing.bottom]),
  );
}

/** Carries out `:init` on a scene that is as it was compiled. Throws `no-start` where there is no room. */
export function arrange(rig: Rig, { arena, init }: LiberoTask, rng: Rng): void {
  const { physics } = rig;
  for (const fact of init) {
    if ("place" in fact) continue;
    const position = rng.uniform(...ownerOf(fact.subject).type.states[fact.predicate].range);
    for (const joint of jointsOf(fact.subject))
      physics.data.qpos[physics.index.joints[rig.id("joints", joint)].qposAddress] = position;
  }
  physics.updatePoses();

  const spots = withRestarts(() => {
    const placed: Spot[] = [];
    for (const fact of inPlacingOrder(init)) {
      const { subject, place } = fact;
      const thing = rig.thing(subject.name);
      const position = drawPosition(rig, arena, fact, thing, placed, rng);
      const isYawed = subject.isFixture && place.kind === "area";
      placed.push({
        thing,
        position,
        quat: isYawed ? fromAxisAngle(AXES.z, rng.uniform(...place.yaw)) : drawTurn(subject.type, rng),
      });
    }
    return placed;
  });
  for (const { thing, position, quat } of spots) rig.put(`${thing.name}_main`, position, quat);
}
