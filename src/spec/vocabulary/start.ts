import { BenchwrightError } from "../../core/error.ts";
import { adoptKeyframe } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import type { Rng } from "../../math/rng.ts";
import { planarDistance, type Vec3, vec3At } from "../../math/vector.ts";
import type { Physics } from "../../physics/physics.ts";
import { blaming } from "../blaming.ts";
import { type Bound, type Call, declarer, type StartStep } from "./declaration.ts";
import { LOOK_DRAWS } from "./looks.ts";
import { DISTRIBUTIONS } from "./randomize.ts";
import { SET } from "./set.ts";
import { declared, name, number, optional, variant } from "./value-type.ts";

const STEP_FIELDS = {
  keyframe: optional(name("pose", "Adopts a keyframe. An added robot's moves only that robot; the scene's, all else.")),
  set: optional(SET),
  randomize: optional(variant([...DISTRIBUTIONS, ...LOOK_DRAWS], "Draws one thing from the episode's seed.")),
  settle: optional(number("s", "Simulates for this long with the controls held.", { min: 0, max: 60 })),
};

export const START_STEP = declared(
  declarer<StartStep>()({ name: "start", desc: "One step of making a start.", args: STEP_FIELDS, build: buildStep }),
  Object.keys(STEP_FIELDS),
);

const MOST_DRAWS = 2000;

function buildStep({ keyframe, set, randomize, settle = 0 }: Bound<typeof STEP_FIELDS>, stage: Stage): StartStep {
  const { physics, robots } = stage;
  const change = randomize ?? set;
  if (change) return change.build(stage);
  return {
    apply() {
      if (keyframe === "home") for (const robot of robots) robot.goHome();
      else if (keyframe !== undefined) adoptKeyframe(physics, keyframe);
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
export function buildStart(written: readonly Call<StartStep>[], stage: Stage, prepare: () => void): (rng: Rng) => void {
  const { physics, robots } = stage;
  const steps = written.map((step) => {
    const built = blaming(step.path, () => step.build(stage));
    const { randomize } = step.args as Bound<typeof STEP_FIELDS>;
    if (randomize && built.draw) {
      const { path, label } = randomize;
      const { drawn, friction } = built.draw;
      stage.clauses.push({
        kind: "range",
        role: "start",
        path,
        label,
        friction,
        // Where it follows a variable, each episode has its own `draw`.
        shapes: () => built.draw?.shapes() ?? [],
        drawn: drawn && (() => built.draw?.drawn?.() ?? []),
      });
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
