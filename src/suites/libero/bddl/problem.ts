import { unknownWord } from "../../../core/suggest.ts";
import type { Span } from "../../../document/text.ts";
import { type Blame, type Form, headOf, isList, isWord, type List, SECTIONS, type Word } from "./syntax.ts";

export const REGION_KEYS = [":target", ":ranges", ":yaw_rotation", ":rgba", ":extra"];
const REQUIRED_SECTIONS = [":fixtures", ":init", ":goal"];
const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/;
/** A hyphen that lacks a space, or the dash that a word processor makes of one. */
const STRAY_DASH = /^-.|.-$|[–—−]/;

export interface Declared {
  name: Word;
  type: Word;
}

export interface WrittenRegion {
  /** Its target's name, an underscore and `word`. */
  name: string;
  word: Word;
  span: Span;
  target: Word;
  /** Each is xmin, ymin, xmax, ymax. */
  ranges: number[][];
  yaw: number[];
  rgba: number[];
}

export interface Atom extends Span {
  predicate: Word;
  args: Word[];
}

/** A BDDL file as it is written, before any name is looked up. */
export interface BddlProblem {
  name?: Word;
  language: string;
  regions: WrittenRegion[];
  fixtures: Declared[];
  objects: Declared[];
  ofInterest: Word[];
  init: Atom[];
  goal: Atom[];
  /** By their keywords. */
  sections: Map<string, List>;
}

/** Reports `word` as none of `known`; `what` is its kind, such as "object type". */
export function blameUnknown(blame: Blame, code: string, what: string, word: Word, known: readonly string[]): void {
  const { message, suggestion } = unknownWord(what, word.text, known);
  blame(word, code, message, { suggestion });
}

function wordsIn(forms: readonly Form[], blame: Blame): Word[] {
  for (const list of forms.filter(isList)) blame(list, "bad-value", "Expected a name here, not a list.");
  return forms.filter(isWord);
}

/** The lists among `forms`, by the keyword that each begins with. */
function keyed(forms: readonly Form[], what: string, keys: readonly string[], blame: Blame): Map<string, List> {
  const found = new Map<string, List>();
  for (const form of forms) {
    const key = headOf(form);
    if (!key) blame(form, "bad-value", `Expected a ${what} such as (${keys[1]} …).`);
    else if (!keys.includes(key.text)) blameUnknown(blame, "unknown-key", what, key, keys);
    else if (found.has(key.text)) blame(key, "duplicate-key", `${key.text} is given twice.`);
    else found.set(key.text, form as List);
  }
  return found;
}

function numbersIn(form: Form, names: readonly string[], blame: Blame): number[] | undefined {
  const items = isList(form) ? form.items : [];
  const stranger = items.find(
    (item) => !(isWord(item) && NUMBER.test(item.text) && Number.isFinite(Number(item.text))),
  );
  if (!stranger && items.length === names.length) return (items as Word[]).map(({ text }) => Number(text));
  blame(
    stranger ?? form,
    "bad-value",
    `Expected (${names.join(" ")}): plain numbers such as -0.25, with spaces between.`,
  );
  return undefined;
}

/** `(:key ((1 2) (3 4)))` has the rows `(1 2)` and `(3 4)`. */
function rowsOf(entry: List | undefined, blame: Blame): Form[] {
  const [key, ...rest] = entry?.items ?? [];
  if (!entry || (rest.length === 1 && isList(rest[0]) && rest[0].items.every(isList)))
    return (rest[0] as List)?.items ?? [];
  blame(entry, "bad-value", `Expected a list of lists, as in (${(key as Word).text} ((…))).`);
  return [];
}

function readRectangle(row: Form, blame: Blame): number[][] {
  const corners = numbersIn(row, ["xmin", "ymin", "xmax", "ymax"], blame);
  if (corners && (corners[0] > corners[2] || corners[1] > corners[3]))
    blame(row, "bad-value", "A minimum is above its maximum. The order is xmin ymin xmax ymax.");
  return corners ? [corners] : [];
}

function readRegion(form: Form, blame: Blame): WrittenRegion[] {
  const word = headOf(form);
  const keys = keyed(word ? (form as List).items.slice(1) : [], "key", REGION_KEYS, blame);
  const [target, ...surplus] = wordsIn(keys.get(":target")?.items.slice(1) ?? [], blame);
  if (!word || !target || surplus.length > 0) {
    blame(word ?? form, "missing-key", "A region has a name and one target, as in (middle (:target main_table) …).");
    return [];
  }
  const ranges = rowsOf(keys.get(":ranges"), blame).flatMap((row) => readRectangle(row, blame));
  const yaws = rowsOf(keys.get(":yaw_rotation"), blame).map((row) => numbersIn(row, ["least", "most"], blame));
  const colour = keys.get(":rgba")?.items[1];
  const rgba = (colour && numbersIn(colour, ["red", "green", "blue", "alpha"], blame)) ?? [0, 0, 1, 0];
  return [{ name: `${target.text}_${word.text}`, word, span: form, target, ranges, yaw: yaws.at(-1) ?? [0, 0], rgba }];
}

/** As in LIBERO, the last of one name stands, in the place of the first. */
function readRegions(forms: readonly Form[], blame: Blame): WrittenRegion[] {
  const regions = new Map<string, WrittenRegion>();
  for (const region of forms.flatMap((form) => readRegion(form, blame))) {
    const earlier = regions.get(region.name)?.word;
    if (earlier)
      blame(earlier, "overridden", `A later region is also ${region.name}, and replaces this one.`, {
        severity: "warning",
      });
    regions.set(region.name, region);
  }
  return [...regions.values()];
}

/** `a b - type c - other`. As in LIBERO, a type's last list stands, in the place of its first. */
function readTyped(forms: readonly Form[], blame: Blame): Declared[] {
  const words = wordsIn(forms, blame);
  const byType = new Map<string, Declared[]>();
  let names: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    if (words[at].text !== "-" || at + 1 === words.length || names.length === 0) {
      names.push(words[at]);
      continue;
    }
    const type = words[++at];
    for (const { name } of byType.get(type.text) ?? []) {
      const message = `LIBERO keeps only the last list of a type, so ${name.text} is left out. List every ${type.text} on one line.`;
      blame(name, "overridden", message, { severity: "warning" });
    }
    byType.set(
      type.text,
      names.map((name) => ({ name, type })),
    );
    names = [];
  }
  const stray = words.find(({ text }) => STRAY_DASH.test(text)) ?? names[0];
  if (stray) blame(stray, "bad-value", 'Expected names, " - " and their type, as in: plate_1 plate_2 - plate.');
  return [...byType.values()].flat();
}

function readAtoms(form: Form, blame: Blame): Atom[] {
  const predicate = headOf(form);
  const rest = predicate ? (form as List).items.slice(1) : [];
  if (predicate?.text === "and") return rest.flatMap((member) => readAtoms(member, blame));
  if (predicate && rest.every(isWord)) return [{ from: form.from, to: form.to, predicate, args: rest }];
  blame(
    predicate ?? form,
    "bad-value",
    "Expected an atom such as (On bowl_1 plate_1). LIBERO joins atoms with And alone.",
  );
  return [];
}

function sentenceOf(forms: readonly Form[]): string {
  return forms.map((form) => (isWord(form) ? form.text : `(${sentenceOf(form.items)})`)).join(" ");
}

export function readProblem(top: List, blame: Blame): BddlProblem {
  const [root, surplus] = top.items;
  const [, heading, ...rest] = isList(root) ? root.items : [];
  const name = headOf(heading)?.text === "problem" ? (heading as List).items.slice(1).find(isWord) : undefined;
  if (headOf(root)?.text !== "define" || !name)
    blame(headOf(root) ?? root ?? top, "bad-value", "A BDDL file begins with (define (problem NAME).");
  else if (surplus) blame(surplus, "bad-value", "Nothing may follow the problem's last bracket.");

  const sections = keyed(rest, "section", SECTIONS, blame);
  for (const missing of REQUIRED_SECTIONS.filter((key) => name && !sections.has(key)))
    blame(heading, "missing-key", `The problem has no (${missing} …).`);
  const content = (key: string): Form[] => sections.get(key)?.items.slice(1) ?? [];
  return {
    name,
    language: sentenceOf(content(":language")),
    regions: readRegions(content(":regions"), blame),
    fixtures: readTyped(content(":fixtures"), blame),
    objects: readTyped(content(":objects"), blame),
    ofInterest: wordsIn(content(":obj_of_interest"), blame),
    init: content(":init").flatMap((form) => readAtoms(form, blame)),
    goal: content(":goal").flatMap((form) => readAtoms(form, blame)),
    sections,
  };
}
