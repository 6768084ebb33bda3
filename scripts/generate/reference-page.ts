import { NUMBER_FUNCTIONS, VECTOR_FUNCTIONS } from "../../src/spec/expression/functions.ts";
import { QUANTITIES } from "../../src/spec/expression/quantities.ts";
import { ROTATION_FUNCTIONS } from "../../src/spec/expression/rotations.ts";
import { signatureOf } from "../../src/spec/expression/value.ts";
import { describeType } from "../../src/spec/service/describe.ts";
import { CONTROLLERS } from "../../src/spec/vocabulary/action.ts";
import type { Declaration, ValueType } from "../../src/spec/vocabulary/declaration.ts";
import { CONDITIONS, CONNECTIVES, TERMS } from "../../src/spec/vocabulary/library.ts";
import { LOOK_DRAWS } from "../../src/spec/vocabulary/looks.ts";
import { OBSERVATION_TERMS } from "../../src/spec/vocabulary/observation.ts";
import { DISTRIBUTIONS } from "../../src/spec/vocabulary/randomize.ts";
import { SENSING } from "../../src/spec/vocabulary/sensing.ts";
import { SET } from "../../src/spec/vocabulary/set.ts";
import { KICK, PUSH } from "../../src/spec/vocabulary/shoves.ts";
import { isRequired } from "../../src/spec/vocabulary/value-type.ts";

const INTRODUCTION = `# Conditions, terms and other words

<!-- Written by \`npm run generate\` from the declarations in src/. Edit those. -->

Every word that a spec can call. A condition or a reward term is written in any of three ways, and positional arguments
go in the order of its table:

\`\`\`yaml
- joint_above: [drawer_slide, 0.15]
- joint_above: { joint: drawer_slide, value: 0.15 }
- { type: joint_above, joint: drawer_slide, value: 0.15 }
\`\`\`

A condition or a reward term may also say \`predicate\` for \`type\`. Controllers, observation terms and distributions take only
the third form. Each condition below gives the unit of its
[margin](benchmarks.md#conditions).`;

/** The arguments that observation terms share are said once, under the section's title. */
const SHARED_BY_OBSERVATIONS = ["name", "scale", ...Object.keys(SENSING)];
const ABOUT_OBSERVATIONS = `Every term takes a \`name\`, which is its key in the observation and by default its type, and
[\`noise\`, \`delay\` and \`history\`](variables.md#noise-delay-and-history). All but \`camera\` take \`scale\`: one factor, or one
for each element.`;

const SECTIONS: [title: string, declarations: readonly Declaration[]][] = [
  ["Conditions", CONDITIONS],
  ["Connectives", CONNECTIVES],
  ["Reward terms", TERMS],
  ["Controllers", CONTROLLERS],
  ["Observation terms", OBSERVATION_TERMS],
  ["Distributions", DISTRIBUTIONS],
  ["Draws of looks", LOOK_DRAWS],
  ["Effects of events", [PUSH, KICK, SET].flatMap((type) => (type.kind === "record" && type.declaration) || [])],
];

const NAME_KINDS: Record<string, string> = {
  frame: "body or site",
  part: "body, geom or `robot`",
  member: "robot, arm, gripper or `base`",
  prefix: "robot, arm, gripper or start of a name",
  base: "robot",
  pose: "keyframe",
  ball: "ball joint",
};

function takes(type: ValueType): string {
  if (type.kind === "name") return NAME_KINDS[type.of] ?? type.of;
  if (type.kind === "number") return type.integer ? "whole number" : "number";
  if (type.kind === "choice") return type.values.map((value) => `\`${value}\``).join(", ");
  if (type.kind === "list") return type.length ? `${type.length} numbers` : `list of ${takes(type.of)}`;
  if (type.kind === "either") return `${takes(type.single)}, or ${takes(type.list)}`;
  return type.kind === "record" ? "map" : type.kind;
}

function rows(key: string, type: ValueType): string[] {
  const cells = [`\`${key}\``, takes(type), isRequired(type) ? "yes" : "", describeType(type)];
  const inner = type.kind === "list" ? type.of : type;
  const fields = inner.kind === "record" ? Object.entries(inner.fields) : [];
  return [
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
    ...fields.flatMap(([name, field]) => rows(`${key}${inner === type ? "" : "[]"}.${name}`, field)),
  ];
}

function entry({ name, desc, unit, args }: Declaration, shared: string[]): string[] {
  const body = Object.entries(args).flatMap(([key, type]) => (shared.includes(key) ? [] : rows(key, type)));
  const table = ["| Argument | Takes | Required | Meaning |", "|---|---|---|---|", ...body].join("\n");
  return [`### \`${name}\``, desc + (unit ? ` Margin: ${unit}.` : ""), ...(body.length > 0 ? [table] : [])];
}

const EXPRESSION_WORDS = [
  ["Quantities", QUANTITIES],
  ["Functions of each element", NUMBER_FUNCTIONS],
  ["Functions of vectors", VECTOR_FUNCTIONS],
  ["Functions of rotations", ROTATION_FUNCTIONS],
] as const;

function expressionWords(): string[] {
  const tables = EXPRESSION_WORDS.flatMap(([title, words]) => [
    `### ${title}`,
    ["| Word | Gives |", "|---|---|", ...words.map((word) => `| \`${signatureOf(word)}\` | ${word.desc} |`)].join("\n"),
  ]);
  const about =
    "These stand inside [expressions](expressions.md). An argument with `?` may be left out, and one with `…` repeated.";
  return ["## Words of expressions", about, ...tables];
}

function section(title: string, declarations: readonly Declaration[]): string[] {
  const [about, shared] =
    declarations === OBSERVATION_TERMS ? [[ABOUT_OBSERVATIONS], SHARED_BY_OBSERVATIONS] : [[], []];
  return [`## ${title}`, ...about, ...declarations.flatMap((declaration) => entry(declaration, shared))];
}

export function referencePage(): string {
  const sections = SECTIONS.flatMap(([title, declarations]) => section(title, declarations));
  return `${[INTRODUCTION, ...sections, ...expressionWords()].join("\n\n")}\n`;
}
