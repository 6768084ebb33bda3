import type { LazyTerm, ObservationTerm } from "../../env/observer.ts";
import type { Stage } from "../../env/stage.ts";
import type { SceneIndex } from "../../physics/scene-index.ts";
import type { RendererOptions } from "../../render/renderer.ts";

/** The hand's position and its opening, with which the state begins. */
const PROPRIO_SIZE = 4;

export interface ImageSetting {
  camera: string;
  size: number;
}

/** Leaves out the sites that mark a goal, which the original draws even where its observation hides the goal. */
export function withoutMarkers({ sites }: SceneIndex): RendererOptions {
  const isMarker = sites.map(({ name }) => /goal|^pegTop$/.test(name));
  return { hides: ({ owner, id }) => owner === "site" && isMarker[id] };
}

/** A picture, and those parts of `state` that tell of no object and no goal. */
export function imageObservation(
  { cameras }: Stage,
  { camera, size }: ImageSetting,
  state: ObservationTerm,
  taskIdSize: number,
): (ObservationTerm | LazyTerm)[] {
  function part(name: string, from: number, to: number): ObservationTerm {
    const bounds = state.bounds && { low: state.bounds.low.slice(from, to), high: state.bounds.high.slice(from, to) };
    return { name, size: to - from, bounds, read: () => Array.from(state.read()).slice(from, to) };
  }
  return [
    cameras.term(`${camera}_image`, { camera, width: size, height: size }),
    { ...part("proprio", 0, PROPRIO_SIZE), advance: state.advance },
    ...(taskIdSize > 0 ? [part("task_id", state.size - taskIdSize, state.size)] : []),
  ];
}
