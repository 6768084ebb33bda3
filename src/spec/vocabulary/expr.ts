// The word `expr`, which is a condition, a term or an observation by where it stands.
import type { SceneFacts } from "../../env/scene/names.ts";
import { boundsOf, compile, type Expression } from "../expression/expression.ts";
import { liveCondition, liveReader, liveTerm } from "../expression/live.ts";
import { ExpressionFault, spanOf } from "../expression/syntax.ts";
import { Tape } from "../expression/tape.ts";
import type { Shape } from "../expression/value.ts";
import { weight } from "./arguments.ts";
import { type ArgumentFault, declareCondition, declarer, declareTerm, type ValueType } from "./declaration.ts";

function expression(desc: string): ValueType<Expression> {
  return { kind: "expression", desc };
}

function fitting(shape: Shape): (args: { value: Expression }, scene: SceneFacts) => ArgumentFault | undefined {
  return ({ value }, scene) => {
    try {
      compile(value, shape, { ...scene, tape: new Tape() });
      return undefined;
    } catch (error) {
      if (!(error instanceof ExpressionFault)) throw error;
      return {
        code: error.code,
        message: error.message,
        path: ["value"],
        within: error.within && spanOf(error.within),
      };
    }
  };
}

export const exprCondition = declareCondition({
  name: "expr",
  desc: "An expression holds. The margin of a comparison is the difference of its sides.",
  unit: "",
  args: { value: expression("Such as `pos(cart).x > 0.3 and norm(vel(cart)) < 0.05`.") },
  check: fitting("condition"),
  build: ({ value }, stage) => liveCondition(value, stage),
});

export const exprTerm = declareTerm({
  name: "expr",
  desc: "weight × the value of an expression. A comparison is 1 or 0.",
  args: { value: expression("Such as `exp(-(vel(cart).x - $vx)^2 / 0.25)`."), weight },
  check: fitting("number"),
  signs: ({ value, weight }) => boundsOf(value).map((end) => Math.sign(end) * weight),
  build: ({ value, weight }, stage) => liveTerm(value, weight, stage),
});

export const exprObservation = declarer<ReturnType<typeof liveReader>>()({
  name: "expr",
  desc: "The number or the vector that an expression gives.",
  args: { value: expression("Such as `[sin(2 * pi * time), cos(2 * pi * time)]`.") },
  check: fitting("numbers"),
  build: ({ value }, stage) => liveReader(value, stage),
});
