/** What the doctor is doing. `done` of `total` counts starts or episodes, and `step` counts within an episode. */
export interface Progress {
  scenario: string;
  /** The scenario's place among those that are checked, from 0. */
  index: number;
  scenarios: number;
  stage: "starts" | "zero" | "random" | "reference" | "planner";
  done: number;
  total: number;
  step?: number;
}

/** Reports progress, lets other work in, and throws if the check was cancelled. */
export type Pause = (progress: Omit<Progress, "scenario" | "index" | "scenarios">) => Promise<void>;

export interface Pacing {
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  /** Holds the check up for as long as it takes, and ends it by rejecting. */
  awaitTurn?(): Promise<void>;
}

export function pauseFor(
  { signal, onProgress, awaitTurn }: Pacing,
  place: Pick<Progress, "scenario" | "index" | "scenarios">,
): Pause {
  return async (progress) => {
    onProgress?.({ ...place, ...progress });
    // A message that cancels is delivered only between tasks.
    await new Promise((resolve) => setTimeout(resolve));
    await awaitTurn?.();
    signal?.throwIfAborted();
  };
}
