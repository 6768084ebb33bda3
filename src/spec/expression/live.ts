// An expression as a condition, a term or an observation of a running env.
import type { Condition, Term } from "../../env/clause.ts";
import type { Stage } from "../../env/stage.ts";
import { compile, type Expression } from "./expression.ts";
import { shapesOf } from "./shapes.ts";
import { ExpressionFault } from "./syntax.ts";
import { type Program, type Register, Tape } from "./tape.ts";
import type { Shape, Value } from "./value.ts";

/** The margin that those who only watch see where a condition has no value. */
const UNDEFINED_MARGIN = -1;

function compiled(
  expression: Expression,
  shape: Shape,
  stage: Stage,
): Value & { program(results: Register[]): Program } {
  const tape = new Tape();
  const setting = { tape, index: stage.physics.index, robots: stage.robots, actionSize: stage.action.raw.length };
  try {
    return { ...(compile(expression, shape, setting) as Value), program: (results) => tape.program(results, stage) };
  } catch (error) {
    throw error instanceof ExpressionFault ? expression.errorAt("bad-value", error.message, error.within) : error;
  }
}

/** Runs it, and throws where a result has no value. */
function finite(program: Program, expression: Expression, { steps }: Stage): () => Float64Array {
  return () => {
    const values = program.run();
    for (let at = 0; at < values.length; at++) {
      if (!Number.isNaN(values[at])) continue;
      const within = program.blame();
      const when = steps[0] === 0 ? "at the start" : `after step ${steps[0]}`;
      const message = `"${expression.text.slice(within.from, within.to)}" has no finite value ${when}. Guard it with if, max or clip.`;
      throw expression.errorAt("not-finite", message, within);
    }
    return values;
  };
}

export function liveCondition(
  expression: Expression,
  stage: Stage,
): Condition & { watchedHolds(): boolean; watchedMargin(): number } {
  const { parts, margin, program } = compiled(expression, "condition", stage);
  const [verdict, both] = [program(parts), program([margin as Register, parts[0]])];
  const [readVerdict, readMargin] = [finite(verdict, expression, stage), finite(both, expression, stage)];
  function watchedMargin(): number {
    const values = both.run();
    return Number.isNaN(values[0] + values[1]) ? UNDEFINED_MARGIN : values[0];
  }
  return {
    holds: () => readVerdict()[0] === 1,
    margin: () => readMargin()[0],
    shapes: shapesOf(expression, stage),
    watchedHolds: () => verdict.run()[0] === 1,
    watchedMargin,
  };
}

export function liveTerm(expression: Expression, weight: number, stage: Stage): Term & { watchedValue(): number } {
  const { parts, program } = compiled(expression, "number", stage);
  const whole = program(parts);
  const read = finite(whole, expression, stage);
  return {
    value: () => weight * read()[0],
    shapes: shapesOf(expression, stage),
    watchedValue: () => weight * whole.run()[0],
  };
}

export function liveReader(expression: Expression, stage: Stage): { size: number; read(): Float64Array } {
  const { parts, program } = compiled(expression, "numbers", stage);
  return { size: parts.length, read: finite(program(parts), expression, stage) };
}
