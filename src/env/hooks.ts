/** Something with a history, which it keeps in the episode's memory. Poses are current in both calls. */
export interface Timed {
  /** Forgets the past. A stage of a sequence starts when its turn comes. */
  start?(this: void): void;
  /** Takes in the step just made. Called once a step, before any reading. */
  advance?(this: void): void;
}

/** What acts on an episode from outside the policy, such as a push. Its state too is in the episode's memory. */
export interface Hook extends Timed {
  /** Called before each control step, once its action is known. */
  beforeStep?(this: void): void;
  /** Called after each physics step, for what a control step is too coarse to see. Only contacts are current. */
  afterSubstep?(this: void, taken: number): void;
  /** Called once a step is scored and before it is observed, so what it changes is judged only after it was seen. */
  afterStep?(this: void, isOver: boolean): void;
  /** For state that the episode's memory cannot hold. Gives what puts it back, ahead of the physics. */
  checkpoint?(this: void): () => void;
}

/** Starts and advances all of `members`. */
export function together(members: readonly Timed[]): Required<Timed> {
  const advancing = members.flatMap((member) => member.advance ?? []);
  return {
    start() {
      for (const member of members) member.start?.();
    },
    advance() {
      for (let at = 0; at < advancing.length; at++) advancing[at]();
    },
  };
}
