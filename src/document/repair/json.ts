import { quote } from "../../core/values.ts";
import type { Fault, Repair } from "../fault.ts";
import { DEEPEST_NESTING, tooDeep } from "../limits.ts";
import type { Span } from "../text.ts";
import { decimalCommaFault } from "./decimal-comma.ts";
import { type Token, tokenize } from "./json-tokens.ts";

const LITERAL = /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?)$/;

interface Container {
  opener: Token;
  closer: "}" | "]";
  expects: "item" | "colon" | "value" | "comma";
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Walks the tokens of a text that is not JSON, naming each fault and editing the text into what was likely meant.
 * `jsonc-parser` will not do: it reports one slip several times, and loses the keys after an unclosed bracket.
 */
class JsonRepair implements Repair {
  readonly faults: Repair["faults"] = [];
  readonly edits: Repair["edits"] = [];
  private readonly stack: Container[] = [];
  private readonly tokens: Token[] = [];
  /** How many more brackets open than close. */
  private surplus = 0;
  /** The end of the last token that was kept, commas aside. */
  private end = 0;
  private comma: Token | undefined;
  /** Set by a fault that makes the next ones on its line, or a missing comma after it, mere echoes. */
  private shaken = false;

  constructor(text: string) {
    for (const token of tokenize(text)) {
      if (/^(\/[/*]|#)/.test(token.text)) {
        this.fault(token, "json-comment", "JSON has no comments. Remove this one, or save the file as YAML.");
        this.replace(token, "");
      } else this.tokens.push(token);
      if (token.text === "{" || token.text === "[") this.surplus++;
      if (token.text === "}" || token.text === "]") this.surplus--;
    }
    let index = 0;
    while (index < this.tokens.length && (index === 0 || this.stack.length > 0)) index += this.take(index);
    while (this.stack.length > 0) this.forceClose();
    const rest = this.tokens[index] ?? this.comma;
    if (!rest) return;
    const guessed = { from: rest.from, to: text.length };
    if (rest.text === "," && index >= this.tokens.length - 1) this.trailingComma(rest);
    else {
      this.stumble(rest, "The document has ended before this text. Is there a bracket too many above?", guessed, true);
      this.replace(guessed, "");
    }
  }

  private fault({ from, to }: Span, code: string, message: string, more: Partial<Fault> = {}): void {
    this.faults.push({ from, to, code, message, ...more });
  }

  private stumble(span: Span, message: string, guessed: Span = span, losesKeys = false): void {
    const last = this.faults.at(-1);
    if (this.shaken && last?.guessed) last.guessed = { from: last.guessed.from, to: Math.max(guessed.to, this.end) };
    else this.fault(span, "syntax", message, { guessed, losesKeys });
    this.shaken = true;
  }

  private replace({ from, to }: Span, text: string): void {
    this.edits.push({ from, to, text });
  }

  private append(text: string): void {
    this.replace({ from: this.end, to: this.end }, text);
  }

  private trailingComma(comma: Token): void {
    this.fault(comma, "trailing-comma", "JSON allows no trailing comma. Remove it.", { suggestion: "" });
    this.replace(comma, "");
  }

  /** Gives how many tokens it used. */
  private take(index: number): number {
    const token = this.tokens[index];
    if (index > 0) this.openIfInside(token, this.tokens[index - 1], this.tokens[index + 1]);
    while (this.stack.length > 1 && this.isOutside(token, this.tokens[index + 1])) this.forceClose();
    const top = this.stack.at(-1);
    let used = 1;
    if (token.text === ",") this.takeComma(token, top);
    else if (token.text === ":" && top?.expects === "colon") [top.expects, this.end] = ["value", token.to];
    else if (token.text === top?.closer) this.close(token, top);
    else if (/^[:}\]]$/.test(token.text)) this.drop(token);
    else used = this.takeItem(index, top);
    return used;
  }

  /** Supplies the bracket that the line before `token` lacks, where a closing one is left over. */
  private openIfInside(token: Token, previous: Token, next: Token | undefined): void {
    const top = this.stack[this.stack.length - 1];
    if (this.surplus >= 0 || !token.startsLine || token.indent <= previous.indent) return;
    if (top.expects !== "colon" && top.expects !== "value") return;
    const [opener, closer] = next?.text === ":" ? (["{", "}"] as const) : (["[", "]"] as const);
    this.stumble(previous, `A ${opener} is missing after this.`);
    this.append(top.expects === "colon" ? `: ${opener}` : opener);
    top.expects = "comma";
    this.stack.push({ opener: previous, closer, expects: "item" });
    this.surplus++;
  }

  /** Whether `token` shows that the innermost bracket should have closed before it. */
  private isOutside(token: Token, next: Token | undefined): boolean {
    const { opener, closer } = this.stack[this.stack.length - 1];
    if (this.surplus <= 0) return false;
    if (token.text === "}" || token.text === "]")
      return token.text !== closer || (token.startsLine && token.indent < opener.indent);
    return (closer === "]" && next?.text === ":") || (token.startsLine && token.indent <= opener.indent);
  }

  private drop(token: Token): void {
    this.stumble(token, `Unexpected ${quote(token.text)}.`);
    this.replace(token, "");
  }

  private takeComma(token: Token, top: Container | undefined): void {
    if (!top || top.expects === "item") this.drop(token);
    else {
      this.finishEntry(top);
      [top.expects, this.comma] = ["item", token];
    }
  }

  private finishEntry(top: Container): void {
    if (top.expects !== "colon" && top.expects !== "value") return;
    const missing = top.expects === "colon" ? "a colon and a value" : "a value";
    this.stumble({ from: this.end - 1, to: this.end }, `This key needs ${missing}.`);
    this.append(top.expects === "colon" ? ": null" : " null");
    top.expects = "comma";
  }

  private close(token: Token, top: Container): void {
    this.finishEntry(top);
    if (this.comma && this.shaken) this.replace(this.comma, "");
    else if (this.comma) this.trailingComma(this.comma);
    [this.comma, this.end] = [undefined, token.to];
    this.stack.pop();
  }

  private forceClose(): void {
    const top = this.stack[this.stack.length - 1];
    const message = `This ${top.opener.text} is never closed. Add the ${top.closer}.`;
    this.stumble(top.opener, message, { from: this.end, to: this.end }, top.closer === "}");
    this.finishEntry(top);
    this.append(top.closer);
    this.stack.pop();
    this.surplus--;
    const parent = this.stack.at(-1);
    if (this.comma && parent) parent.expects = "item";
    else if (this.comma) {
      this.replace(this.comma, "");
      this.comma = undefined;
    }
  }

  private takeItem(index: number, top: Container | undefined): number {
    const token = this.tokens[index];
    const isKey = token.startsLine && this.tokens[index + 1]?.text === ":";
    if (top && isKey) this.finishEntry(top);
    if (top?.expects === "comma") {
      const last = { from: this.end - 1, to: this.end };
      const message = "A comma is missing after this.";
      const suggestion = `${this.tokens[index - 1].text.at(-1)},`;
      if (!token.startsLine) this.stumble(last, message);
      else if (!this.shaken) this.fault(last, "missing-comma", message, { suggestion });
      this.append(",");
      top.expects = "item";
    } else if (top?.expects === "colon") {
      this.stumble({ from: this.end - 1, to: this.end }, "A colon is missing after this key.");
      this.append(":");
      top.expects = "value";
    }
    if (token.startsLine) this.shaken = false;
    const inKey = top?.closer === "}" && top.expects === "item";
    if (top) top.expects = inKey ? "colon" : "comma";
    [this.comma, this.end] = [undefined, token.to];
    if (token.text === "{" || token.text === "[") {
      this.stack.push({ opener: token, closer: token.text === "{" ? "}" : "]", expects: "item" });
      if (this.stack.length > DEEPEST_NESTING) throw tooDeep(token.from);
      return 1;
    }
    if (!inKey && this.takeDecimalComma(index, top)) return 3;
    this.checkScalar(token, inKey);
    return 1;
  }

  private takeDecimalComma(index: number, top: Container | undefined): boolean {
    const [whole, comma, fraction] = this.tokens.slice(index, index + 3);
    if (!fraction || comma.text !== "," || whole.to + 1 !== fraction.from) return false;
    const written = `${whole.text},${fraction.text}`;
    // Where a list is valid JSON, tree.ts decides.
    if (!(top?.closer === "]" ? /^-?\d+,0\d+$/ : /^-?\d+,\d+(e-?\d+)?$/i).test(written)) return false;
    this.faults.push(decimalCommaFault(written, { from: whole.from, to: fraction.to }));
    this.replace(comma, ".");
    this.end = fraction.to;
    return true;
  }

  private checkScalar(token: Token, inKey: boolean): void {
    const { text } = token;
    if (text[0] === '"' ? isJson(text) : !inKey && LITERAL.test(text)) return;
    const isQuoted = /^["'“”„]./.test(text) || token.unclosed;
    const content = JSON.stringify(isQuoted ? text.slice(1, token.unclosed ? undefined : -1) : text);
    if (token.unclosed) this.stumble(token, "This text has no closing quote.");
    else if (text[0] === '"') this.stumble(token, "In JSON text, write a backslash as \\\\ and a tab as \\t.");
    else if (isQuoted || inKey)
      this.fault(token, "json-quotes", "JSON puts keys and text in straight double quotes.", { suggestion: content });
    else this.stumble(token, `${quote(text)} is no JSON value. Write a number, "text", true, false or null.`);
    this.replace(token, content);
  }
}

export function repairJson(text: string): Repair {
  return isJson(text) ? { faults: [], edits: [] } : new JsonRepair(text);
}
