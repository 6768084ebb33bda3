import { expect, test } from "vitest";
import { parse } from "yaml";
import { decodeText, textFiles } from "../../files/file-source.ts";
import { withFields } from "./edit-spec.ts";

const OLD = { a: { values: [1], desc: "A" }, b: { values: [2], desc: "B" } };
const NEXT = { a: { values: [1, 5], desc: "# $& \n: é" }, b: { values: [2, 6], desc: "B" } };
const BLOCK =
  "env_config_schema:\n  a:\n    values: [1]\n    desc: A\n  # kept é\n  b: { values: [2], desc: B } # kept\nmax_steps: 3\n";

function edit(text: string, next = NEXT) {
  const bundle = { provider: "spec", entry: "s", files: textFiles({ s: text }) };
  return decodeText(withFields(bundle, { env_config_schema: OLD }, { env_config_schema: next }).files.get("s"));
}

test.each([BLOCK, `\uFEFF${BLOCK.replaceAll("\n", "\r\n")}`, JSON.stringify(parse(BLOCK), null, "\t")])(
  "only the fields change in %j",
  (text) => {
    expect(parse(edit(text))).toEqual({ env_config_schema: NEXT, max_steps: 3 });
    expect(edit(text).match(/# kept/g)).toEqual(text.match(/# kept/g));
  },
);

test("a field that the file does not spell out is refused", () => {
  expect(() => edit("supported_robots: [arm7]")).toThrow("a is not written under env_config_schema");
});

test("a JSON file stays JSON", () => {
  expect(JSON.parse(edit(JSON.stringify(parse(BLOCK)))).env_config_schema).toEqual(NEXT);
});

const spec = (field: string) => `env_config_schema:\n  a:${field}\n\n# kept\nmax_steps: 3\n`;

test.each([
  [" { type: float, range: [0, 0.08], desc: 'Near' } # m", " { type: float, range: [0, 0.5], desc: 'Near' } # m"],
  [" {values: [red]}", ' {values: [red, sky blue, "true", "a, b", "1"], desc: Colour, when: { b: [1] }}'],
  ["\n    range: [0, 1] # m\n    default: 1.0 # s", "\n    range: [0, 2] # m\n    default: 1.0 # s\n    desc: Far"],
  ["\n    values:\n    - x # first", "\n    values:\n    - x # first\n    - z\n    desc: Axis"],
  ["\n    values:\n      - x\n      - z", "\n    values:\n      - w\n      - x\n      - z"],
  ["\n    values:\n    - x", "\n    values:\n      { arm: [x] }"],
  ["\n    desc: >\n      Long\n    values: []", "\n    desc: Short\n    values: [1]"],
  ["\n    when: { b: 1 }\n    values: [1]", "\n    values: [1]"],
])("%j is rewritten as a person would: %j", (before, after) => {
  for (const end of ["\n", "\r\n"]) {
    const [from, to] = [before, after].map((field) => spec(field).replaceAll("\n", end));
    const { files } = withFields({ entry: "s", files: textFiles({ s: from }) }, parse(from), parse(to));
    expect(decodeText(files.get("s"))).toBe(to);
  }
});

test("a value that an alias may share is refused", () => {
  expect(() => edit(BLOCK.replace("[1]", "&one [1]"))).toThrow("&one may be used elsewhere");
});
