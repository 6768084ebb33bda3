import type { Path } from "../core/diagnostic.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { findId, type SceneIndex, subtreeOf } from "../physics/scene-index.ts";
import { findingAt, share } from "./finding.ts";
import { isFrame } from "./reach/scene-limits.ts";
import type { StartCheck } from "./start-check.ts";

/** Each costs a picture from every camera. */
const MOST_STARTS = 20;

interface GoalObject {
  word: string;
  path: Path;
  /** By body: whether to see it is to see the object. */
  shows: boolean[];
  unseenSeeds: number[];
}

function bodyNamed(index: SceneIndex, word: string): number | undefined {
  const [owner] = (["joints", "sites", "geoms"] as const).flatMap(
    (kind) => index[kind][findId(index, kind, word) ?? -1]?.body ?? [],
  );
  return findId(index, "bodies", word) ?? owner;
}

/** A clause's label lists the names that it was written with. */
function goalObjects({ physics: { index }, robots, clauses }: SimulatedEnv): GoalObject[] {
  const objects = new Map<number, GoalObject>();
  for (const { label, path, call } of clauses.filter(({ role }) => role === "success")) {
    const drawn = (call?.variants ?? []).flatMap(Object.values).filter(isFrame);
    for (const word of [...label.split(/[()[\], ]+/).slice(1), ...drawn.map(({ body }) => index.bodies[body].name)]) {
      const body = bodyNamed(index, word);
      if (!body || objects.has(body) || robots.some(({ bodies }) => bodies[body])) continue;
      const shows = subtreeOf(index, body);
      // A body without geoms names a point of its parent.
      const { parent } = index.bodies[body];
      if (parent > 0 && !index.geoms.some((geom) => shows[geom.body])) shows[parent] = true;
      objects.set(body, { word, path, shows, unseenSeeds: [] });
    }
  }
  return [...objects.values()];
}

/** Whether the cameras that the observation reads show each object that the goal names. */
export function sightCheck(env: SimulatedEnv): StartCheck {
  const objects = env.observedViews.length > 0 ? goalObjects(env) : [];
  let starts = 0;
  return {
    look(_, seed) {
      if (objects.length === 0 || starts === MOST_STARTS) return;
      starts++;
      const seen = env.observedViews.flatMap(({ camera, width, height }) => [
        ...new Set(env.render({ camera, width, height, kind: "segmentation" }).data),
      ]);
      for (const { shows, unseenSeeds } of objects) if (!seen.some((body) => shows[body])) unseenSeeds.push(seed);
    },
    findings: () =>
      objects
        .filter(({ unseenSeeds }) => unseenSeeds.length > 0)
        .map(({ word, path, unseenSeeds }) =>
          findingAt(
            path,
            "warning",
            "out-of-sight",
            `On ${share(unseenSeeds.length, starts)} sampled starts, such as seed ${unseenSeeds[0]}, no pixel of any observed camera shows "${word}". ` +
              "Move a camera, widen its fovy or give its picture more pixels.",
          ),
        ),
  };
}
