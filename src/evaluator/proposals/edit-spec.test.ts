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
