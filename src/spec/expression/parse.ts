// jsep reads the operators, brackets and calls. This adds positions, the precedence of `^` and `not`, slices, and names
// of the scene, which may hold characters such as `/`.
import jsep from "jsep";
import type { Span } from "../../document/text.ts";
import { DEEPEST_EXPRESSION, ExpressionFault, LONGEST_EXPRESSION, type Syntax, type Word } from "./syntax.ts";

/** The part of jsep's class that is used here, which its own types leave out. */
declare class Jsep {
  constructor(text: string);
  index: number;
  readonly expr: string;
  readonly char: string;
  gobbleBinaryExpression(): Parsed | false;
  gobbleBinaryOp(): string | false;
  gobbleToken(): Syntax | false;
  gobbleNumericLiteral(): { value: number };
  throwError(message: string): never;
}
type Parsed = Syntax | { kind?: undefined; operator: string; left: Parsed; right: Parsed };

const LOGIC = ["or", "and"];
const COMPARISONS = ["<", "<=", ">", ">=", "==", "!="];
jsep.removeAllBinaryOps();
for (const [level, operators] of [["or"], ["and"], COMPARISONS, ["+", "-"], ["*", "/"]].entries())
  for (const operator of operators) jsep.addBinaryOp(operator, level + 1);

/** What other languages write, and what to write here. */
const FOREIGN = new Map(
  Object.entries({
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "=": "==",
    AND: "and",
    OR: "or",
    "**": "^",
    "%": "mod(x, period)",
    "?": "if(condition, a, b)",
    "−": "-",
    "×": "*",
    "≤": "<=",
    "≥": ">=",
  }),
);
const IDENTIFIER = /\$?[\p{L}\p{N}_]+/uy;
/** What may be written without quotes as a name of the scene. */
const BARE_NAME = /[^\s,()'"]+/y;
const QUOTED = /'[^']*'|"[^"]*"/y;
const ELEMENTS = /\s*(-?\d+)?\s*(:)?\s*(-?\d+)?\s*(?=\])/y;

class Parser extends (jsep as unknown as { Jsep: typeof Jsep }).Jsep {
  readonly #takesNames: (word: string) => boolean;
  /** Each binary operator, under the offset at which its left side ends. */
  readonly #operators = new Map<number, Word>();
  #depth = 0;
  #isNegated = false;

  constructor(text: string, takesNames: (word: string) => boolean) {
    super(text);
    this.#takesNames = takesNames;
  }

  whole(): Syntax {
    const tree = this.#expression();
    if (this.index < this.expr.length) this.#fail("an operator");
    return tree;
  }

  override throwError(message: string): never {
    return this.#fail(message.startsWith("Expected expression") ? "a value" : "a number such as 0.5 or 1e-3");
  }

  override gobbleBinaryOp(): string | false {
    const leftEnd = this.expr.slice(0, this.index).trimEnd().length;
    if (this.expr.startsWith("**", this.#next())) this.#fail("an operator");
    const operator = super.gobbleBinaryOp();
    if (!operator) return false;
    const from = this.index - operator.length;
    this.#operators.set(leftEnd, { text: operator, from, to: this.index });
    if (!this.#isNegated || !LOGIC.includes(operator)) return operator;
    this.index = from;
    return false;
  }

  override gobbleToken(): Syntax {
    const from = this.#next();
    if (++this.#depth > DEEPEST_EXPRESSION) {
      const message = `The expression nests more than ${DEEPEST_EXPRESSION} deep, which is the limit.`;
      throw new ExpressionFault("too-deep", message, { from, to: Math.min(from + 1, this.expr.length) });
    }
    const prefix = this.#take(/[-+]|not(?![\p{L}\p{N}_])/uy);
    const operands = prefix ? [] : [this.#postfixed(this.#primary())];
    const operator = prefix ?? this.#take(/\^/y);
    if (operator) operands.push(operator.text === "not" ? this.#expression(true) : this.gobbleToken());
    this.#depth--;
    const { to } = operands[operands.length - 1];
    return operator ? { kind: "operation", operators: [operator], args: operands, from, to } : operands[0];
  }

  /** `not` takes all up to the next `and` or `or`. */
  #expression(isNegated = false): Syntax {
    const outer = this.#isNegated;
    this.#isNegated = isNegated;
    const parsed = this.gobbleBinaryExpression() as Parsed;
    this.#isNegated = outer;
    this.#next();
    return this.#convert(parsed);
  }

  #convert(parsed: Parsed): Syntax {
    if (parsed.kind) return parsed;
    const [left, right] = [this.#convert(parsed.left), this.#convert(parsed.right)];
    const operator = this.#operators.get(left.to) as Word;
    const isChain =
      !parsed.left.kind && COMPARISONS.includes(parsed.left.operator) && COMPARISONS.includes(operator.text);
    const { operators, args } = isChain && left.kind === "operation" ? left : { operators: [], args: [left] };
    return {
      kind: "operation",
      operators: [...operators, operator],
      args: [...args, right],
      from: left.from,
      to: right.to,
    };
  }

  #primary(): Syntax {
    const from = this.#next();
    if (/[\d.]/.test(this.char)) {
      const { value } = this.gobbleNumericLiteral();
      if (Number.isFinite(value)) return { kind: "number", value, from, to: this.index };
      throw new ExpressionFault("out-of-range", "This is no finite number.", { from, to: this.index });
    }
    if (this.#take(/\(/y)) {
      const inner = this.#expression();
      return { ...inner, from, to: this.#expect(/\)/y, '")"').to };
    }
    if (this.#take(/\[/y))
      return { kind: "list", args: this.#items(/\]/y, '"]"', () => this.#expression()), from, to: this.index };
    if (/['"]/.test(this.char)) return this.#name();
    const word = this.#expect(IDENTIFIER, "a value");
    if (word.text.startsWith("$") || !this.#take(/\(/y)) return { kind: "call", word, args: [], from, to: word.to };
    const item = (): Syntax => (this.#takesNames(word.text) ? this.#name() : this.#expression());
    const args = this.#take(/\)/y) ? [] : this.#items(/\)/y, '")"', item);
    return { kind: "call", word, args, from, to: this.index };
  }

  #name(): Syntax {
    const quoted = this.#take(QUOTED);
    const { text, from, to } =
      quoted ?? this.#expect(BARE_NAME, /['"]/.test(this.char) ? "a text with both its quotes" : "a name");
    return {
      kind: "text",
      word: quoted ? { text: text.slice(1, -1), from: from + 1, to: to - 1 } : { text, from, to },
      from,
      to,
    };
  }

  #items(closer: RegExp, shown: string, item: () => Syntax): Syntax[] {
    const items = [item()];
    while (this.#take(/,/y)) items.push(item());
    this.#expect(closer, `"," or ${shown}`);
    return items;
  }

  #postfixed(of: Syntax): Syntax {
    const { from } = of;
    if (this.#take(/\./y)) {
      const word = this.#expect(IDENTIFIER, "a component such as x");
      return this.#postfixed({ kind: "components", of, word, from, to: word.to });
    }
    if (!this.#take(/\[/y)) return of;
    const expected = "a whole number, or a slice such as 3:6";
    const word = this.#expect(ELEMENTS, expected);
    const [start, end] = word.text.split(":").map((bound) => (bound.trim() === "" ? undefined : Number(bound)));
    const isSlice = word.text.includes(":");
    if (!isSlice && !Number.isFinite(start)) this.#fail(expected);
    return this.#postfixed({ kind: "elements", of, word, start, end, isSlice, from, to: ++this.index });
  }

  /** Skips spaces, the no-break space of a pasted formula too. */
  #next(): number {
    while (/\s/.test(this.char)) this.index++;
    return this.index;
  }

  #take(pattern: RegExp): Word | undefined {
    pattern.lastIndex = this.#next();
    const [text] = pattern.exec(this.expr) ?? [];
    if (text === undefined) return undefined;
    const from = this.index;
    this.index += text.length;
    return { text, from, to: this.index };
  }

  #expect(pattern: RegExp, expected: string): Word {
    return this.#take(pattern) ?? this.#fail(expected);
  }

  #fail(expected: string): never {
    const found = this.#take(IDENTIFIER) ?? this.#take(/&&|\|\||\*\*|./uy);
    if (!found) {
      const to = this.expr.trimEnd().length;
      const last: Span = { from: Math.max(0, to - 1), to };
      const hint = expected.startsWith('","') ? " In YAML, put quotes around an expression that has a comma." : "";
      throw new ExpressionFault("syntax", `Expected ${expected} after this, but the expression ends.${hint}`, last);
    }
    const ours = FOREIGN.get(found.text);
    const message = ours ? `Write "${ours}" for "${found.text}".` : `Expected ${expected}, but found "${found.text}".`;
    throw new ExpressionFault("syntax", message, found);
  }
}

/** Throws an `ExpressionFault`. The arguments of a word that `takesNames` are read as names, not as arithmetic. */
export function parseExpression(text: string, takesNames: (word: string) => boolean): Syntax {
  if (text.length > LONGEST_EXPRESSION)
    throw new ExpressionFault(
      "too-large",
      `The expression has more than ${LONGEST_EXPRESSION} characters, which is the limit.`,
    );
  if (text.trim() === "") throw new ExpressionFault("syntax", "The expression is blank.");
  return new Parser(text, takesNames).whole();
}
