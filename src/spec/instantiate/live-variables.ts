import { type Hook, together } from "../../env/hooks.ts";
import type { ObservationTerm } from "../../env/observer.ts";
import { poseOf } from "../../env/scene/placement.ts";
import type { Stage } from "../../env/stage.ts";
import { createRng } from "../../math/rng.ts";
import { createTimer } from "../vocabulary/timer.ts";
import type { BoundVariable, Variable } from "../vocabulary/variables.ts";
import { speak } from "./sentence.ts";

export interface LiveVariables extends Hook {
  /** Makes the episode's first draws, in memory that has just been reset. */
  drawFirst(): void;
  isDrawn(): boolean;
  /** Puts each body that a variable `moves` where it says. */
  moveBodies(): void;
  /** The place of the present value among a choice's options. */
  optionOf(name: string): number;
}

/** Gives the variables their places in `stage.variables`, which must come before anything that uses one is built. */
export function buildVariables(
  variables: ReadonlyMap<string, Variable>,
  written: ReadonlyMap<string, BoundVariable>,
  stage: Stage,
): LiveVariables {
  const { physics } = stage;
  for (const { name, size, candidates, kind } of variables.values()) {
    const numbers = physics.allocateMemory(size);
    // What is built before the first episode must see a value that could be drawn.
    if (kind !== "name") numbers.set([candidates[0] as number | number[]].flat());
    stage.variables.set(name, numbers);
  }

  const all = [...written].map(([name, { every, when, moves }]) => {
    const variable = variables.get(name) as Variable;
    const numbers = stage.variables.get(name) as Float64Array;
    const [draws, option, isDue] = [0, 1, 2].map(() => physics.allocateMemory(1));
    const timer = every === undefined ? undefined : createTimer(stage, `variable ${name}`, () => ({ every }));
    // The nth draw follows from the seed, the name and n alone.
    function drawNth(count: number): void {
      const [drawn, place] = variable.draw(createRng(stage.episode.seed, `value ${count - 1} of variable ${name}`));
      numbers.set(drawn);
      option[0] = place;
      draws[0] = count;
    }
    stage.clauses.push({
      kind: "term",
      role: "event",
      path: ["variables", name],
      label: `$${name}`,
      value: () => draws[0],
      shapes: () => [],
      happening: {
        isDrawn: variable.candidates.length > 1,
        changes: moves === undefined ? [] : [moves],
        recall: drawNth,
        say: () => speak([{ variable, part: -1 }], stage, () => option[0]),
      },
    });
    return {
      name,
      draws,
      option,
      isDue,
      moves,
      timer,
      trigger: when?.build(stage),
      // Or a `hold` or a `sequence` that counts the goals would count the old one again.
      restartCondition(): void {
        for (const twin of stage.conditions.get(when?.text ?? "") ?? []) twin.start?.();
      },
      draw: (): void => drawNth(draws[0] + 1),
      move(): void {
        if (moves !== undefined) poseOf(physics, moves)[variable.size === 4 ? "quat" : "position"].set(numbers);
      },
    };
  });
  const redrawn = all.filter(({ timer, trigger }) => timer || trigger);

  function redraw(isOver: boolean): void {
    // The last state stays as it was judged.
    if (isOver) return;
    // Every condition is asked before any draw, so two variables with one `when` change together.
    let isAnyDue = false;
    for (const { timer, trigger, isDue } of redrawn) {
      const isTriggered = trigger?.holds() ?? false;
      if (isTriggered) timer?.restart();
      isDue[0] = Number(isTriggered || (timer?.takeTurn() ?? false));
      isAnyDue ||= isDue[0] === 1;
    }
    if (!isAnyDue) return;
    const due = redrawn.filter(({ isDue }) => isDue[0]);
    for (const { draw, move } of due) {
      draw();
      move();
    }
    if (due.some(({ moves }) => moves !== undefined)) physics.forward();
    for (const { restartCondition } of due) restartCondition();
  }

  return {
    ...together(redrawn.flatMap(({ trigger }) => trigger ?? [])),
    afterStep: redrawn.length > 0 ? redraw : undefined,
    drawFirst() {
      for (const { draw } of all) draw();
    },
    isDrawn: () => all.every(({ draws }) => draws[0] > 0),
    moveBodies() {
      for (const { move } of all) move();
    },
    optionOf: (name) => all.find((live) => live.name === name)?.option[0] ?? 0,
  };
}

/** Its numbers or, of a choice of names, a 1 at the place of the present one. */
export function observeVariable({ name, kind, size, options = [] }: Variable, { variables }: Stage): ObservationTerm {
  const numbers = variables.get(name) as Float64Array;
  if (kind !== "name") return { name, size, read: () => numbers };
  return { name, size: options.length, read: () => options.map((_, place) => Number(place === numbers[0])) };
}
