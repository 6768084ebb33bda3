// An expression whose words are all known, and the two things that are made of it: its bounds and its operations.
import type { Span } from "../../document/text.ts";
import { ANY, type Interval } from "./interval.ts";
import { functionCalled, quantityCalled } from "./library.ts";
import { flatCondition, operationOf } from "./operators.ts";
import { components, elements, LIST } from "./selection.ts";
import { ExpressionFault, type Syntax, spanOf } from "./syntax.ts";
import type { Tape } from "./tape.ts";
import {
  describeValue,
  kindAt,
  type Operation,
  type Setting,
  SHAPES,
  type Shape,
  single,
  type Value,
} from "./value.ts";

/** What a `$name` stands for, outside the place of a name. */
export type Reference = Pick<Value, "isRotation" | "texts"> & {
  bounds: Interval;
  isFlag?: boolean;
  /** All that a text could be, where that is known. */
  menu?: readonly string[];
} & ({ numbers: readonly number[] } | { variable: string; size: number });

/** Plain data, so that a variable that chooses a name can be put in its place. */
export interface Expression {
  text: string;
  /** Behind a function, so that what walks through bound arguments stays out of it. */
  tree(): Syntax;
  /** What each name of the scene is bound to, and what each `$name` stands for, by its offset. */
  names: Record<number, unknown>;
  references: Record<number, Reference>;
  /** An error that points at a part of it in the spec. */
  errorAt(code: "bad-value" | "not-finite", message: string, within?: Span): Error;
}

export function childrenOf(node: Syntax): Syntax[] {
  if ("of" in node) return [node.of];
  return "args" in node ? node.args : [];
}

function operationAt(node: Syntax): Operation | undefined {
  if (node.kind === "list") return LIST;
  if (node.kind === "components") return components(node.word);
  if (node.kind === "elements") return elements(node);
  if (node.kind === "call") return functionCalled(node.word.text);
  if (node.kind !== "operation") return undefined;
  return operationOf(
    node.operators.map(({ text }) => text),
    node.args.length,
  );
}

/** Bounds on every element of its value, in any scene. */
export function boundsOf({ tree, references }: Expression): Interval {
  function visit(node: Syntax): Interval {
    if (node.kind === "number") return [node.value, node.value];
    const operation = operationAt(node);
    if (!operation && node.kind === "call")
      return (references[node.word.from] ?? quantityCalled(node.word.text))?.bounds ?? ANY;
    const bounds = operation?.bounds?.(...childrenOf(node).map(visit)) ?? ANY;
    return bounds.some(Number.isNaN) ? ANY : bounds;
  }
  return visit(tree());
}

function referred(tape: Tape, reference: Reference): Value {
  const { isRotation, texts, isFlag } = reference;
  const parts =
    "numbers" in reference
      ? reference.numbers.map((number) => tape.constant(number))
      : tape.load(({ variables }) => variables.get(reference.variable) as Float64Array, 0, reference.size);
  return isFlag ? flatCondition(tape, parts[0]) : { parts, isRotation, texts };
}

function requireShape(value: Value, shape: Shape, node: Syntax): void {
  const { noun, fits } = SHAPES[shape];
  if (!fits(value))
    throw new ExpressionFault("bad-type", `Expected ${noun}, but this is ${describeValue(value)}.`, spanOf(node));
}

/**
 * Puts its operations on the setting's tape, or throws an `ExpressionFault` where shapes do not fit. Gives nothing where
 * it needs a size that the setting lacks.
 */
export function compile({ tree, names, references }: Expression, shape: Shape, setting: Setting): Value | undefined {
  const { tape } = setting;

  function leaf(node: Syntax): Value | undefined {
    if (node.kind === "number") return single(tape.constant(node.value));
    if (node.kind === "text") return { parts: [tape.constant(0)], texts: [node.word.text] };
    if (node.kind !== "call") return undefined;
    const quantity = quantityCalled(node.word.text);
    const value = quantity
      ? quantity.compile(setting, ...node.args.map(({ from }) => names[from] as never))
      : referred(tape, references[node.word.from]);
    if (value?.parts.length === 0) throw new ExpressionFault("bad-length", `${node.word.text} has no elements here.`);
    return value;
  }

  function visit(node: Syntax, wanted: Shape): Value | undefined {
    const operation = operationAt(node);
    const args = operation
      ? childrenOf(node).map((child, place) => visit(child, kindAt(operation, place) as Shape))
      : [];
    if (args.includes(undefined)) return undefined;
    tape.at = spanOf(node);
    try {
      const value = operation ? operation.compile(tape, ...(args as Value[])) : leaf(node);
      if (value) requireShape(value, wanted, node);
      return value;
    } catch (error) {
      if (!(error instanceof ExpressionFault) || error.within) throw error;
      const word = node.kind === "operation" ? node.operators[0] : "word" in node ? node.word : node;
      throw new ExpressionFault(error.code, error.message, word);
    }
  }

  return visit(tree(), shape);
}
