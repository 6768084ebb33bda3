// The ways to write a condition or a term:
//   joint_above: [slide, 0.15]          joint_above: {joint: slide, value: 0.15}          contact_any
//   {predicate: joint_above, joint: slide, value: 0.15}          term: {type: constant, value: 1}

import type { Path } from "../../core/diagnostic.ts";
import { unknownWord } from "../../core/suggest.ts";
import { isRecord } from "../../core/values.ts";
import type { Clause } from "../../env/clause.ts";
import type { Stage } from "../../env/stage.ts";
import { all, hold } from "../vocabulary/conditions/logic.ts";
import type { Call, Declaration, LiveCondition, LiveTerm } from "../vocabulary/declaration.ts";
import { CONDITIONS, CONNECTIVES, TERMS } from "../vocabulary/library.ts";
import { indicator } from "../vocabulary/terms/shaping.ts";
import { type Bindable, bindArguments, bindNamed, roleAt } from "./call.ts";
import { type BindContext, INVALID, refuse, wrongType } from "./context.ts";

const TAGS = ["predicate", "type"];
const ALL_CONDITIONS = [...CONNECTIVES, ...CONDITIONS];

/** A word that is written as a call, with the means to bind its arguments. */
interface Written {
  word: string;
  where: { path: Path; at: "key" | "value" };
  bind<Built>(declaration: Declaration<Built>): Bindable<Call<Built>>;
}

function readCall(value: unknown, path: Path, context: BindContext): Bindable<Written> {
  if (typeof value === "string") {
    return { word: value, where: { path, at: "value" }, bind: (found) => bindArguments(found, null, path, context) };
  }
  if (!isRecord(value)) {
    const hint = Array.isArray(value)
      ? 'one condition or term (put a list under "all" or "any")'
      : "a condition or a term";
    return wrongType(context, path, hint, value);
  }
  const tag = TAGS.find((key) => Object.hasOwn(value, key));
  if (tag) {
    const { [tag]: word, ...args } = value;
    if (typeof word !== "string") return wrongType(context, [...path, tag], "a name", word);
    return {
      word,
      where: { path: [...path, tag], at: "value" },
      bind: (found) => bindNamed(found, args, path, context),
    };
  }
  const [word, second] = Object.keys(value);
  if (word === undefined) return wrongType(context, path, "a condition or a term", null);
  if (word === "expr" && second !== undefined && value[second] === null) {
    const message = "YAML ends this expression at its comma. Put quotes around it.";
    return refuse(context, [...path, word], { code: "syntax", message });
  }
  if (second !== undefined) {
    const isKnown = (key: string): boolean => [...ALL_CONDITIONS, ...TERMS].some(({ name }) => name === key);
    const stranger = Object.keys(value).find((key) => !isKnown(key));
    const known = [...TAGS, ...ALL_CONDITIONS.map(({ name }) => name)];
    const fault =
      stranger === undefined
        ? {
            code: "conflicting-keys",
            message: `"${word}" and "${second}" share one entry. Give each its own item of a list.`,
          }
        : { code: "unknown-key", ...unknownWord("key", stranger, known) };
    return refuse(context, [...path, stranger ?? second], { ...fault, at: "key" });
  }
  const inner = [...path, word];
  return {
    word,
    where: { path: inner, at: "key" },
    bind: (found) =>
      (CONNECTIVES as readonly Declaration[]).includes(found)
        ? bindConnective(found, value[word], inner, context)
        : bindArguments(found, value[word], inner, context),
  };
}

function bindConnective<Built>(
  connective: Declaration<Built>,
  value: unknown,
  path: Path,
  context: BindContext,
): Bindable<Call<Built>> {
  if (connective.name === hold.name) {
    if (!isRecord(value)) return wrongType(context, path, '"steps" beside a condition', value);
    const { steps, ...inline } = value;
    const isNested = Object.hasOwn(inline, "condition") || Object.keys(inline).length === 0;
    const pathOf = (key: string): Path => (key === "condition" && !isNested ? path : [...path, key]);
    return bindNamed(connective, isNested ? value : { steps, condition: inline }, path, context, pathOf);
  }
  const [key] = Object.keys(connective.args);
  // `not: [x]` reads as one positional argument.
  const isWrapped = key === "condition" && Array.isArray(value) && value.length === 1;
  return bindNamed(connective, { [key]: isWrapped ? value[0] : value }, path, context, () =>
    isWrapped ? [...path, 0] : path,
  );
}

/** Makes the call list itself among the stage's clauses when it is built, ahead of its members. */
function listed<Built>(
  call: Call<Built>,
  describe: (built: Built) => Omit<Clause, "path" | "label" | "role">,
): Call<Built> {
  function build(stage: Stage): Built {
    const place = stage.clauses.length;
    const built = call.build(stage);
    const { path, label, name, args, varying } = call;
    const present = varying?.reader(stage) ?? (() => args);
    stage.clauses.splice(place, 0, {
      ...describe(built),
      path,
      label,
      role: roleAt(path),
      call: {
        name,
        variants: varying?.variants,
        get args() {
          return present();
        },
      },
    } as Clause);
    return built;
  }
  return { ...call, build };
}

function listedCondition(call: Bindable<Call<LiveCondition>>, declaration: Declaration): Bindable<Call<LiveCondition>> {
  if (call === INVALID) return INVALID;
  const isLeaf = declaration.unit !== undefined;
  return listed(call, ({ holds, margin, shapes, watchedHolds, watchedMargin, unit = declaration.unit ?? "" }) => ({
    kind: "condition",
    holds: watchedHolds ?? holds,
    margin: watchedMargin ?? margin,
    shapes,
    unit,
    isLeaf,
  }));
}

function listedTerm(call: Bindable<Call<LiveTerm>>): Bindable<Call<LiveTerm>> {
  return call === INVALID
    ? INVALID
    : listed(call, ({ value, shapes, watchedValue }) => ({ kind: "term", value: watchedValue ?? value, shapes }));
}

function callOf<Built>(
  declaration: Declaration<Built>,
  args: Record<string, unknown>,
  path: Path,
  label: string,
): Call<Built> {
  const { name, signs } = declaration;
  return { name, path, label, args, signs: signs?.(args), build: (stage) => declaration.build(args, stage) };
}

/** `all` and `any` side by side must both hold. An empty one is ignored, and with no member the group is false. */
function bindGroup(group: Record<string, unknown>, path: Path, context: BindContext): Bindable<Call<LiveCondition>> {
  const filled = Object.entries(group).filter(
    ([, members]) => members !== null && !(Array.isArray(members) && members.length === 0),
  );
  if (filled.length === 0) {
    context.report({
      severity: "warning",
      code: "empty-group",
      path,
      at: "key",
      message: "This group has no condition, so it never holds.",
    });
  }
  const conditions = filled.map(([key, members]) => bindSingleCondition({ [key]: members }, path, context));
  if (conditions.includes(INVALID)) return INVALID;
  return conditions.length === 1 ? conditions[0] : listedCondition(callOf(all, { conditions }, path, all.name), all);
}

function bindSingleCondition(value: unknown, path: Path, context: BindContext): Bindable<Call<LiveCondition>> {
  const written = readCall(value, path, context);
  if (written === INVALID) return INVALID;
  const { word, where } = written;
  const declaration = ALL_CONDITIONS.find(({ name }) => name === word);
  if (declaration) return listedCondition(written.bind(declaration), declaration);
  const fault =
    word === "term" || TERMS.some(({ name }) => name === word)
      ? {
          code: "term-as-condition",
          message: `"${word}" is a reward term, which is a number. A condition is needed here.`,
        }
      : {
          code: "unknown-predicate",
          ...unknownWord(
            "condition",
            word,
            ALL_CONDITIONS.map(({ name }) => name),
          ),
        };
  return refuse(context, where.path, { ...fault, at: where.at });
}

function isGroup(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && Object.keys(value).every((key) => key === "all" || key === "any");
}

export function bindCondition(value: unknown, path: Path, context: BindContext): Bindable<Call<LiveCondition>> {
  const call = isGroup(value) ? bindGroup(value, path, context) : bindSingleCondition(value, path, context);
  if (call === INVALID || !context.variables?.size) return call;
  const text = JSON.stringify(value);
  function build(stage: Stage): LiveCondition {
    const built = (call as Call<LiveCondition>).build(stage);
    const twins = stage.conditions.get(text) ?? [];
    twins.push(built);
    stage.conditions.set(text, twins);
    return built;
  }
  return { ...call, text, build };
}

function paying(condition: Bindable<Call<LiveCondition>>, path: Path): Bindable<Call<LiveTerm>> {
  return condition === INVALID
    ? INVALID
    : listedTerm(callOf(indicator, { condition, weight: 1 }, path, condition.label));
}

export function bindTerm(value: unknown, path: Path, context: BindContext): Bindable<Call<LiveTerm>> {
  if (isRecord(value) && Object.hasOwn(value, "term")) {
    const stranger = Object.keys(value).find((key) => key !== "term");
    if (stranger === undefined) return bindTerm(value.term, [...path, "term"], context);
    return refuse(context, [...path, stranger], {
      code: "unknown-key",
      at: "key",
      message: `"${stranger}" belongs inside "term".`,
    });
  }
  if (isGroup(value)) return paying(bindCondition(value, path, context), path);
  const written = readCall(value, path, context);
  if (written === INVALID) return INVALID;
  const { word, where } = written;
  const term = TERMS.find(({ name }) => name === word);
  if (term) return listedTerm(written.bind(term));
  if (ALL_CONDITIONS.some(({ name }) => name === word)) return paying(bindCondition(value, path, context), path);
  const known = [...TERMS, ...ALL_CONDITIONS].map(({ name }) => name);
  return refuse(context, where.path, {
    code: "unknown-predicate",
    at: where.at,
    ...unknownWord("term", word, [...known, "term"]),
  });
}
