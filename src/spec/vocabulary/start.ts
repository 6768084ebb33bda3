import { BenchwrightError } from "../../core/error.ts";
import { adoptKeyframe, placeJoint } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import type { Rng } from "../../math/rng.ts";
import { planarDistance, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Bound } from "./declaration.ts";
import { LOOK_DRAWS } from "./looks.ts";
import { DISTRIBUTIONS, type StartStep } from "./randomize.ts";
import { name, number, optional, record, variant } from "./value-type.ts";

const STEP_FIELDS = {
  keyframe: optional(name("pose", "Adopts a keyframe. An added robot's moves only that robot; the scene's, all else.")),
  set: optional(
    record({ joint: name("joint", "The joint."), value: number("m or rad", "Its position.") }, "Sets one joint."),
  ),
  randomize: optional(variant([...DISTRIBUTIONS, ...LOOK_DRAWS], "Draws one thing from the episode's seed.")),
  settle: optional(number("s", "Simulates for this long with the controls held.", { min: 0, max: 60 })),
};

export const START_STEP = record(STEP_FIELDS, "One step of making a start.", Object.keys(STEP_FIELDS));

const MOST_DRAWS = 2000;

function buildStep({ keyframe, set, randomize, settle = 0 }: Bound<typeof STEP_FIELDS>, stage: Stage): StartStep {
  const { physics, robots } = stage;
  if (randomize) return randomize.build(stage);
  return {
    apply() {
      if (keyframe === "home") for (const robot of robots) robot.goHome();
      else if (keyframe !== undefined) adoptKeyframe(physics, keyframe);
      else if (set) placeJoint(physics, set.joint, set.value);
      else physics.step(Math.round(settle / physics.index.timestep));
    },
  };
}

type Placed = NonNullable<StartStep["placed"]>;

function isCrowded(physics: Physics, newest: Placed, earlier: readonly Placed[]): boolean {
  const rivals = earlier.filter(
    ({ body, separation }) => body !== newest.body && Math.max(separation, newest.separation) > 0,
  );
  if (rivals.length === 0) return false;
  physics.forward();
  const at = ({ body }: Placed): Vec3 => vec3At(physics.data.xpos, body);
  return rivals.some((rival) => planarDistance(at(rival), at(newest)) < Math.max(rival.separation, newest.separation));
}

/** Gives the function that makes a start from a freshly reset simulation. `prepare` goes before the first step. */
export function buildStart(
  written: readonly Bound<typeof STEP_FIELDS>[],
  stage: Stage,
  prepare: () => void,
): (rng: Rng) => void {
  const { physics, robots } = stage;
  const steps = written.map((step, place) => {
    const built = buildStep(step, stage);
    if (step.randomize && built.draw) {
      const path = ["init_state", place, "randomize"];
      stage.clauses.push({ kind: "range", role: "start", path, label: step.randomize.label, ...built.draw });
    }
    return built;
  });

  /** Returns the body that came too near another, if one did. */
  function attempt(rng: Rng): number | undefined {
    const earlier: Placed[] = [];
    prepare();
    for (const { apply, placed } of steps) {
      apply(rng);
      if (placed && isCrowded(physics, placed, earlier)) return placed.body;
      if (placed) earlier.push(placed);
    }
    return undefined;
  }

  // The whole start is drawn again, so that every layout that keeps the separations is as likely as any other.
  return (rng) => {
    for (let draws = 1; ; draws++) {
      const crowded = attempt(rng);
      if (crowded === undefined) return;
      if (draws === MOST_DRAWS) {
        const body = physics.index.bodies[crowded].name;
        const message = `No start in ${MOST_DRAWS} draws kept min_separation for "${body}". Widen its range or lower the separation.`;
        throw new BenchwrightError("no-start", message);
      }
      physics.reset();
      for (const robot of robots) robot.goHome();
    }
  };
}
