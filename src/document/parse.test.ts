import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { formatDiagnostic } from "../core/format-diagnostic.ts";
import { parseDocument } from "./parse.ts";

/** Each syntax fault as "code line:column". */
function faults(text, path = "a.yaml") {
  return parseDocument(text, path).diagnostics.map(({ code, line, column }) => `${code} ${line}:${column}`);
}

function finding(path, more = {}) {
  return { severity: "error", code: "wrong", message: "Wrong.", path, ...more };
}

describe("a file as people save it", () => {
  const clean = "name: 抽屉 ящик 🦾\nlimits:\n  low: 0.001\n  tags: [a, b]\nnote: |\n  two\n  lines\n";
  const value = { name: "抽屉 ящик 🦾", limits: { low: 0.001, tags: ["a", "b"] }, note: "two\nlines\n" };
  const json = JSON.stringify(value, null, "\t");

  test.each([
    ["clean", clean, "a.yaml"],
    [".yml", clean, "a.YML"],
    ["BOM", `\uFEFF${clean}`, "a.yaml"],
    ["CRLF", clean.replaceAll("\n", "\r\n"), "a.yaml"],
    ["CR", clean.replaceAll("\n", "\r"), "a.yaml"],
    ["comments", `# top\n${clean.replace("0.001", "0.001\t# m\n\n\t# tabbed")}`, "a.yaml"],
    ["an exponent", clean.replace("0.001", "1e-3"), "a.yaml"],
    ["document markers", `%YAML 1.1\n---\n${clean}...\n---\n`, "a.yaml"],
    ["a trailing comma in YAML", clean.replace("b]", "b,]"), "a.yaml"],
    ["JSON with tabs, BOM and CRLF", `\uFEFF${json.replaceAll("\n", "\r\n")}`, "a.json"],
    ["JSON in a .yaml file", json, "a.yaml"],
  ])("%s", (_, text, path) => {
    expect(parseDocument(text, path)).toMatchObject({ value, diagnostics: [] });
  });

  test("anchors and merge keys, with a map's own keys and then the earlier source winning", () => {
    const text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\nd: *b\n'<<': 4";
    expect(parseDocument(text, "a.yaml").value).toMatchObject({ c: { x: 3, y: 1, z: 2 }, d: { y: 2, z: 2 }, "<<": 4 });
  });

  test("no, on and dates stay text", () => {
    expect(parseDocument("[no, on, 2024-01-02, 1:30]", "a.yaml").value).toEqual(["no", "on", "2024-01-02", "1:30"]);
  });

  test.each(["a.yaml", "a.json"])("__proto__ is an ordinary key in %s", (path) => {
    const { value } = parseDocument('{"__proto__": {"x": 1}}', path);
    expect(Object.keys(value)).toEqual(["__proto__"]);
    expect(value.x).toBeUndefined();
  });

  test("any JSON reads as JSON.parse reads it, and any YAML that the library writes reads back", () => {
    const text = fc.string({ unit: "grapheme-ascii" }).filter((each) => !/\d,\d/.test(each) && each !== "<<");
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 4 }), fc.dictionary(text, fc.array(text)), (json, strings) => {
        for (const indent of [0, 2, "\t"]) {
          const written = JSON.stringify(json, null, indent);
          expect(parseDocument(written, "a.json")).toMatchObject({ value: JSON.parse(written), diagnostics: [] });
        }
        const document = parseDocument(stringify(strings), "a.yaml");
        expect([JSON.stringify(document.value), document.diagnostics]).toEqual([JSON.stringify(strings), []]);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe("a fault is named once, where it is, and the rest is read", () => {
  test.each([
    ["a:\n\tb: 1\nc: 2", ["tab-indent 2:1"], { a: { b: 1 }, c: 2 }],
    ["a:\n  b:\n    c: 1\n\td: 2\n    e: 3", ["tab-indent 4:1"], { a: { b: { c: 1, d: 2, e: 3 } } }],
    ["a:\n\tb:\n\t\tc: 1", ["tab-indent 2:1", "tab-indent 3:1"], { a: { b: { c: 1 } } }],
    ["a:\n\u00a0\u00a0b: 1", ["no-break-space 2:1"], { a: { b: 1 } }],
    ["a: |\n  \tx\nb\nc: 1", ["missing-colon 3:1"], { a: "\tx\n", b: null, c: 1 }],
    ["a: 0,15", ["decimal-comma 1:4"], { a: 0.15 }],
    ["a: [drawer_slide, 0,15]", ["decimal-comma 1:19"], { a: ["drawer_slide", 0.15] }],
    ["a: {low: 0,5, high: -1,25}", ["decimal-comma 1:10", "decimal-comma 1:21"], { a: { low: 0.5, high: -1.25 } }],
    ["a: [0,5, 1,5]", ["decimal-comma 1:5", "decimal-comma 1:10"], { a: [0.5, 1.5] }],
    ["a: [0,05]", ["decimal-comma 1:5"], { a: [0.05] }],
    [
      "a: [0,0,1]\nb: [1,10]\nc: [1,0,0, 0,1,0]\nd: '1,5'",
      [],
      { a: [0, 0, 1], b: [1, 10], c: [1, 0, 0, 0, 1, 0], d: "1,5" },
    ],
    ["a: 1\nb: 2\na: 3", ["duplicate-key 3:1"], { a: 1, b: 2 }],
    ["1: x\n'1': y", ["duplicate-key 2:1"], { 1: "x" }],
    ["a: 1\nmax_st\nb: 2", ["missing-colon 2:1"], { a: 1, max_st: null, b: 2 }],
    ["a:\n  des\n  b: 2", ["missing-colon 2:3"], { a: { des: null, b: 2 } }],
    [
      "a:1\nb 2\nc = 3\nd: 4",
      ["missing-colon 1:1", "missing-colon 2:1", "missing-colon 3:1"],
      { a: 1, b: 2, c: 3, d: 4 },
    ],
    ["a:\n  - b: [x, \n  - c: [y]\nd: 1", ["syntax 2:8"], { a: [{ b: ["x"] }, { c: ["y"] }], d: 1 }],
    ["a: {b: [1, 2}\nc: 1", ["syntax 1:8"], { a: { b: [1, 2] }, c: 1 }],
    ['a: "open\nb: 2\nc: 3', ["syntax 1:4"], { a: "open", b: 2, c: 3 }],
    ['a: "open\nb: "x"\nc: [1', ["syntax 1:4", "syntax 3:4"], { a: "open", b: "x", c: [1] }],
    ["a: 1\n  b: 2\nc: 3", ["bad-indent 2:3"], { a: 1, b: 2, c: 3 }],
    ["a:\n    b: 1\n  c: 2\n  d: 3\ne: 4", ["bad-indent 2:5"], { a: { b: 1, c: 2, d: 3 }, e: 4 }],
    ["a:\n  - x: 1\n - y: 2\nb: 1", ["bad-indent 3:2"], { a: [{ x: 1 }, { y: 2 }], b: 1 }],
    ["a:\u00a01\nb：2\nc: 3", ["missing-colon 1:1", "missing-colon 2:1"], { a: 1, b: 2, c: 3 }],
    ["```yaml\na: 1\n```\n", ["code-fence 1:1", "code-fence 3:1"], { a: 1 }],
    ["a: Goal: open it\nb: 2", ["syntax 1:4"], { a: null, b: 2 }],
    ["a: *nowhere\nb: &b [*b]", ["unknown-anchor 1:4", "unknown-anchor 2:8"], { a: null, b: [null] }],
    ["a: !!python/object x", ["unknown-tag 1:4"], { a: "x" }],
    ["a: 1\n---\nb: 2", ["several-documents 2:1"], { a: 1 }],
    ["a: caf\uFFFD # caf\uFFFD", ["not-utf8 1:4"], { a: "caf\uFFFD" }],
  ])("YAML %j", (text, expected, value) => {
    expect([faults(text), parseDocument(text, "a.yaml").value]).toEqual([expected, value]);
  });

  test.each([
    ['{"a": [1, 2,],\n "b": 3,\n}', ["trailing-comma 1:12", "trailing-comma 2:8"], { a: [1, 2], b: 3 }],
    ['{"a": 0,5, "b": [0,01]}', ["decimal-comma 1:7", "decimal-comma 1:18"], { a: 0.5, b: [0.01] }],
    ['{"a": ["slide", 0,15]}', ["decimal-comma 1:17"], { a: ["slide", 0.15] }],
    ['{\n  "a": 1\n  "b": 2\n}', ["missing-comma 2:8"], { a: 1, b: 2 }],
    ['{"a": 1, // one\n "b": /* two */ 2}', ["json-comment 1:10", "json-comment 2:7"], { a: 1, b: 2 }],
    ["{a: 'x', “b”: 1}", ["json-quotes 1:2", "json-quotes 1:5", "json-quotes 1:10"], { a: "x", b: 1 }],
    ['{"a": NaN}', ["syntax 1:7"], { a: "NaN" }],
    ['{"a": "C:\\data"}', ["syntax 1:7"], { a: "C:\\data" }],
    ['{\n  "a": {"b": "open},\n  "c": 1\n}', ["syntax 2:14"], { a: { b: "open" }, c: 1 }],
    ['{\n  "a": [1, 2,\n  "c": 1\n}', ["syntax 2:8"], { a: [1, 2], c: 1 }],
    ['{\n  "a": {\n    "b": 1,\n  "c": {"d": 1}\n}', ["syntax 2:8"], { a: { b: 1 }, c: { d: 1 } }],
    ['{\n  "a":\n  "b": 2\n}', ["syntax 2:6"], { a: null, b: 2 }],
    ['{\n  "de\n  "b": 2\n}', ["syntax 2:3"], { de: null, b: 2 }],
    ['{"a": {"b": [1,', ["syntax 1:13"], { a: { b: [1] } }],
    ['{\n  "a":\n    "b": 1\n  },\n  "c": 2\n}', ["syntax 2:6"], { a: { b: 1 }, c: 2 }],
    ['```json\n{"a": 1,}\n```', ["code-fence 1:1", "trailing-comma 2:8", "code-fence 3:1"], { a: 1 }],
    ['{"a": 1}}', ["syntax 1:9"], { a: 1 }],
    ['{"a": 1, "a": 2}', ["duplicate-key 1:10"], { a: 1 }],
  ])("JSON %j", (text, expected, value) => {
    expect([faults(text, "a.json"), parseDocument(text, "a.json").value]).toEqual([expected, value]);
  });

  test("a comma that may separate thousands gets no guess, and one that may separate items only a warning", () => {
    const [thousand, item] = parseDocument("a: 1,000\nb: [1,2, 3]", "a.yaml").diagnostics;
    expect(thousand.message).toContain("thousands separator");
    expect(thousand.suggestion).toBeUndefined();
    expect(item).toMatchObject({ severity: "warning", code: "decimal-comma" });
  });

  test("no edit of a document makes the reader throw or place a fault outside the text", () => {
    const samples = {
      "a.yaml": "a: &x\n  - b: [c, 0.1]\n    d: {e: 'f'}\ng: *x\nh: |\n  i\n",
      "a.json": '{\n "a": [1, {"b": "c"}],\n "d": null\n}',
    };
    const edit = fc.tuple(fc.nat(60), fc.nat(4), fc.constantFrom(...`\n\t\r "'[]{},:-#&*!|?%\\0`, "", "<<: ", "---\n"));
    fc.assert(
      fc.property(fc.constantFrom(...Object.keys(samples)), fc.array(edit, { maxLength: 5 }), (path, edits) => {
        const text = edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), samples[path]);
        const lines = text.split(/\r\n?|\n/);
        const { diagnostics } = parseDocument(text, path);
        for (const { line, column, endLine, endColumn } of diagnostics) {
          expect(column).toBeLessThanOrEqual(lines[line - 1].length + 2);
          expect(endLine > line || endColumn >= column).toBe(true);
        }
        if (path === "a.json" && text.trim() !== "" && diagnostics.length === 0) JSON.parse(text);
      }),
      { seed: 2, numRuns: 1500 },
    );
  });
});

describe("placing findings", () => {
  const at = (text, found) =>
    parseDocument(text, "a.yaml")
      .place(found)
      .filter(({ path }) => path.length > 0)
      .map(({ line, column, endColumn }) => text.split("\n")[line - 1].slice(column - 1, endColumn - 1));

  test("at the word, at the key of a block or an empty value, and at the nearest ancestor", () => {
    const text = "é🦾: [x, word]\nblock:\n  a: 1\n  b:\nlast: {k: v}";
    const found = [["last", "gone"], ["é🦾", 1], ["block"], ["block", "b"]].map((path) => finding(path));
    expect(at(text, [...found, finding(["block", "a"], { at: "key" })])).toEqual(["word", "block", "a", "b", "{k: v}"]);
  });

  test("once for an anchor that is used twice", () => {
    expect(at("a: &a [word]\nb: *a", [finding(["a", 0]), finding(["b", 0])])).toEqual(["word"]);
  });

  test("beside a fault, but not about the text that was guessed", () => {
    const text = "a:\n\tb: [typo, 0,5]\nc: [other, \nd: word";
    const found = [["a", "b", 0], ["a", "b", 1], ["c"], ["c", 0], ["d"]].map((path) => finding(path));
    expect(at(text, found)).toEqual(["typo", "other", "word"]);
  });

  test("the place at a position", () => {
    const document = parseDocument("a:\n  - b: [x, y]\n\nc: 1", "a.yaml");
    expect(document.placeAt({ line: 2, column: 12 })).toEqual({ path: ["a", 0, "b", 1], at: "value" });
    expect(document.placeAt({ line: 4, column: 1 })).toEqual({ path: ["c"], at: "key" });
  });

  test("a diagnostic prints as one line", () => {
    const [diagnostic] = parseDocument("a: 1", "a.yaml").place([finding(["a"], { message: "x\n::error::\u001b[2J" })]);
    expect(formatDiagnostic("a.yaml", diagnostic)).toBe("a.yaml:1:4: error: x ::error::\\u001b[2J [wrong]");
  });
});

describe("limits", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  const indented = (depth) => Array.from({ length: depth }, (_, level) => `${" ".repeat(level)}a:`).join("\n");
  const aliases = (count, wrap) =>
    ["a0: &a0 x", ...Array.from({ length: count }, (_, n) => `a${n + 1}: &a${n + 1} ${wrap(`*a${n}`)}`)].join("\n");

  test.each([
    ["too-large", `a: ${"é".repeat(600_000)}`],
    ["too-deep", nested(65)],
    ["too-deep", "[".repeat(500_000)],
    ["too-deep", `${indented(65)} 1`],
    ["too-deep", aliases(64, (alias) => `[${alias}]`)],
    ["too-many-aliases", aliases(40, (alias) => `[${alias}, ${alias}]`)],
    ["not-text", new TextDecoder().decode(Buffer.from("\uFEFFa: 1", "utf16le"))],
  ])("%s is the only diagnostic (%#)", (code, text) => {
    const document = parseDocument(text, "a.yaml");
    expect(document.value).toBeUndefined();
    expect(document.place([finding([])]).map((diagnostic) => diagnostic.code)).toEqual([code]);
  });

  test("what is just within them is read", () => {
    for (const text of [
      nested(64),
      `${indented(64)} 1`,
      `a: ${"x".repeat(1024 * 1024 - 3)}`,
      `a: &a 1\nb: [${"*a, ".repeat(5000)}]`,
    ])
      expect(faults(text)).toEqual([]);
  });
});
