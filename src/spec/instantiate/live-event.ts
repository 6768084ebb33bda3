import type { Hook } from "../../env/hooks.ts";
import { isPlacedInModel } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import { createRng, type Rng } from "../../math/rng.ts";
import type { Physics } from "../../physics/physics.ts";
import type { Call } from "../vocabulary/declaration.ts";
import type { EventPlan } from "../vocabulary/events.ts";
import { createTimer } from "../vocabulary/timer.ts";

/** Puts what events have done to the model into checkpoints, which otherwise hold only the state. */
export function modelKeeper(physics: Physics): Required<Pick<Hook, "start" | "checkpoint">> & { note(): void } {
  let present: () => void;
  function note(): void {
    present = physics.saveModel();
  }
  return {
    note,
    start: note,
    checkpoint() {
      const saved = present;
      return () => {
        if (present !== saved) saved();
        present = saved;
      };
    },
  };
}

/** The nth time that it happens follows from the seed, its place in the list and n. `noteModel` hears of edits. */
export function buildEvent(call: Call<EventPlan>, stage: Stage, noteModel: () => void): Hook & { editsModel: boolean } {
  const { physics } = stage;
  const plan = call.build(stage);
  const { at, every, when, effect: written } = plan;
  const name = call.path.join(" ");
  const place = stage.clauses.length;
  const trigger = when?.build(stage);
  const timer = trigger ? undefined : createTimer(stage, name, () => plan);
  const effect = written.build(stage);
  const [count, acted, held, isDue] = [0, 1, 2, 3].map(() => physics.allocateMemory(1));
  const rngOf = (time: number): Rng => createRng(stage.episode.seed, `time ${time} of ${name}`);
  const variants = written.varying?.variants ?? [written.args];
  const changes = variants.flatMap(({ body, size }) => [body, size].filter((id) => typeof id === "number"));
  const editsModel = effect.editsModel === true || changes.some((body) => isPlacedInModel(physics, body));

  stage.clauses.splice(place, 0, {
    kind: "term",
    role: "event",
    path: call.path,
    label: written.label,
    value: () => acted[0],
    shapes: () => (acted[0] > 0 ? (effect.shapes?.() ?? []) : []),
    happening: {
      isDrawn: [at, every].some(Array.isArray) || effect.isDrawn === true || effect.draw?.drawn !== undefined,
      changes,
      recall(time) {
        acted[0] = time;
        if (time > 0) effect.aim?.(rngOf(time));
      },
      redo: editsModel ? (time) => effect.apply(rngOf(time)) : undefined,
    },
  });

  function watch(): void {
    const holds = trigger?.holds() ?? false;
    if (holds && !held[0]) isDue[0] = 1;
    held[0] = Number(holds);
  }

  return {
    editsModel,
    start() {
      trigger?.start?.();
      watch();
    },
    advance:
      trigger &&
      (() => {
        trigger.advance?.();
        watch();
      }),
    beforeStep() {
      const happens = timer ? timer.takeTurn() : isDue[0] === 1;
      if (happens) {
        effect.apply(rngOf(++count[0]));
        if (editsModel) noteModel();
        // Or the controller could read what was computed before it.
        physics.forward();
        isDue[0] = 0;
        // It may have undone its own cause, which can then come about again in this very step.
        if (trigger && !trigger.holds()) held[0] = 0;
      }
      acted[0] = happens || effect.isLasting?.() ? count[0] : 0;
    },
    afterSubstep: effect.afterSubstep,
  };
}
