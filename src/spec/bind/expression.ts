// Reads an expression's text and binds each of its words. Its shapes are checked by the declaration that takes it.
import type { Finding, Path } from "../../core/diagnostic.ts";
import { BenchwrightError } from "../../core/error.ts";
import { unknownWord } from "../../core/suggest.ts";
import { own } from "../../core/values.ts";
import type { Span } from "../../document/text.ts";
import type { NameKind } from "../../env/scene/names.ts";
import { childrenOf, type Expression, type Reference } from "../expression/expression.ts";
import { ANY, spanning } from "../expression/interval.ts";
import { functionCalled, quantityCalled, WORDS } from "../expression/library.ts";
import { parseExpression } from "../expression/parse.ts";
import { ExpressionFault, type Syntax, spanOf, type Word } from "../expression/syntax.ts";
import { kindAt, signatureOf } from "../expression/value.ts";
import { flag, list, name, number, text } from "../vocabulary/value-type.ts";
import type { Variable } from "../vocabulary/variables.ts";
import { type BindContext, INVALID, refuse, wrongType } from "./context.ts";
import { candidatesOf } from "./parameter.ts";

const NUMBER = number("", "");
const TYPES = {
  number: NUMBER,
  boolean: flag(false, ""),
  string: text("", {}),
  object: list(NUMBER, "", { nonEmpty: true }),
};

/** What NumPy and JavaScript call our functions, where spelling would suggest another. */
const OTHER_NAMES: Record<string, string> = {
  log: "ln",
  clamp: "clip",
  where: "if",
  arcsin: "asin",
  arccos: "acos",
  arctan2: "atan2",
  minimum: "min",
  maximum: "max",
};

function variableReference(variable: Variable | typeof INVALID): Reference | typeof INVALID {
  if (variable === INVALID) return INVALID;
  const { name, kind, size, candidates } = variable;
  const texts = kind === "name" ? candidates.map(String) : undefined;
  const bounds = texts ? ANY : spanning(candidates.flat() as number[]);
  return { variable: name, size, isRotation: kind === "rotation", texts, menu: texts, bounds };
}

function parameterReference(word: string, path: Path, context: BindContext): Reference | typeof INVALID {
  const field = own(context.parameters?.fields ?? {}, word.slice(1));
  const candidates = field ? candidatesOf(field) : [];
  const kind = field?.type === "str" ? "string" : typeof (candidates[0] ?? 0);
  const value = context.bind(word, TYPES[kind as keyof typeof TYPES], path, context);
  if (value === INVALID) return INVALID;
  if (typeof value === "string") {
    // Beside a scene, the menu may have been narrowed to what goes with it.
    const menu = field?.type === "str" || context.scene ? undefined : candidates.map(String);
    return { numbers: [0], texts: [value], menu, bounds: ANY };
  }
  const numbers = [value].flat().map(Number);
  return { numbers, isFlag: typeof value === "boolean", bounds: spanning(numbers) };
}

function countFault({ word, args }: Extract<Syntax, { kind: "call" }>): ExpressionFault | undefined {
  const declared = quantityCalled(word.text) ?? functionCalled(word.text);
  if (!declared) {
    const ours = own(OTHER_NAMES, word.text);
    if (ours) return new ExpressionFault("unknown-name", `Write "${ours}" for "${word.text}".`, word, ours);
    const { message, suggestion } = unknownWord(
      "word",
      word.text,
      WORDS.map(({ name }) => name),
    );
    const hint =
      args.length === 0 && !suggestion
        ? `Unknown word "${word.text}". A name of the scene goes inside a quantity, as in pos(${word.text}), and a parameter or a variable starts with $.`
        : message;
    return new ExpressionFault("unknown-name", hint, word, suggestion);
  }
  const least = Object.keys(declared.takes).filter((key) => !key.endsWith("?")).length;
  const surplus = args.find((_, place) => kindAt<unknown>(declared, place) === undefined);
  if (args.length >= least && !surplus) return undefined;
  return new ExpressionFault(
    "argument-count",
    `Write ${signatureOf(declared)}. This has ${args.length} argument${args.length === 1 ? "" : "s"}.`,
    surplus ?? word,
  );
}

export function bindExpression(value: unknown, path: Path, context: BindContext): Expression | typeof INVALID {
  if (typeof value !== "string" && typeof value !== "number")
    return wrongType(
      context,
      path,
      Array.isArray(value) ? "an expression (put quotes around it)" : "an expression",
      value,
    );
  const names: Expression["names"] = {};
  const references: Expression["references"] = {};
  let isValid = true;

  function refuseFault({ code, message, within, suggestion }: ExpressionFault): typeof INVALID {
    isValid = false;
    return refuse(context, path, { code, message, within: within && spanOf(within), suggestion });
  }

  function at(word: Span): BindContext {
    return { ...context, report: (finding: Finding) => context.report({ ...finding, path, within: spanOf(word) }) };
  }

  function bindName(word: Word, kind: NameKind): unknown {
    const found = context.bind(word.text, name(kind, ""), path, at(word));
    // Without a scene no name is found, but the bounds can still be worked out.
    if (found === INVALID && context.scene) isValid = false;
    return found;
  }

  /** A text that its parameter or variable can never be would make a comparison a constant. */
  function checkTexts(operands: Syntax[]): void {
    const menu = operands.flatMap((one) => (one.kind === "call" && references[one.word.from]?.menu) || []);
    for (const one of operands) {
      if (one.kind !== "text" || menu.length === 0 || menu.includes(one.word.text)) continue;
      const { message, suggestion } = unknownWord("value", one.word.text, menu);
      refuseFault(new ExpressionFault("bad-value", message, one.word, suggestion));
    }
  }

  function visit(node: Syntax): void {
    if (node.kind === "call" && node.word.text.startsWith("$")) {
      const variable = context.variables?.get(node.word.text.slice(1));
      const reference = variable
        ? variableReference(variable)
        : parameterReference(node.word.text, path, at(node.word));
      if (reference === INVALID) isValid = false;
      else references[node.word.from] = reference;
    } else if (node.kind === "call") {
      const fault = countFault(node);
      if (fault) refuseFault(fault);
      const quantity = quantityCalled(node.word.text);
      // The arguments of a misspelt quantity are names, which would each be a second fault.
      if (!quantity && !functionCalled(node.word.text)) return;
      for (const [place, argument] of node.args.entries()) {
        const kind = quantity && kindAt(quantity, place);
        if (kind && argument.kind === "text") names[argument.from] = bindName(argument.word, kind);
      }
    }
    for (const child of childrenOf(node)) visit(child);
    if (node.kind === "operation") checkTexts(node.args);
  }

  const written = String(value);
  let tree: Syntax;
  try {
    tree = parseExpression(written, (word) => quantityCalled(word) !== undefined);
  } catch (error) {
    if (error instanceof ExpressionFault) return refuseFault(error);
    throw error;
  }
  visit(tree);
  const errorAt: Expression["errorAt"] = (code, message, within) =>
    new BenchwrightError(code, `At ${path.join(".")}: ${message}`, { path, within: spanOf(within ?? tree) });
  return isValid ? { text: written, tree: () => tree, names, references, errorAt } : INVALID;
}
