import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createLanguageService } from "../../../catalog/language-service.ts";
import { lintFile } from "../../../catalog/lint.ts";
import { openBenchmark } from "../../../catalog/open.ts";
import { Lines } from "../../../document/text.ts";
import { memorySource, textFiles } from "../../../files/file-source.ts";
import { BddlDocument } from "./document.ts";
import { completeBddl } from "./service.ts";
import { STARTER_PROBLEM } from "./starter.ts";

const WITH_CABINET = STARTER_PROBLEM.replace("kitchen_table - kitchen_table", "$&\n    cabinet_1 - wooden_cabinet")
  .replace("(:regions", "$&\n    (top_region (:target cabinet_1))\n    (top_side (:target cabinet_1))")
  .replace("(:init", "$&\n    (On cabinet_1 kitchen_table_plate_region)");

/** Each diagnostic with the text that it underlines. */
function faultsOf(text: string) {
  const { diagnostics, lines } = new BddlDocument(text);
  return diagnostics.map((each) => ({
    ...each,
    text: lines.textOf(each.line).slice(each.column - 1, each.endColumn - 1),
  }));
}

function edited(from: string, to: string) {
  expect(WITH_CABINET).toContain(from);
  return WITH_CABINET.replace(from, to);
}

/** `|` marks the cursor. */
function withCursor(marked: string) {
  const { line, column } = new Lines(marked).rangeOf({ from: marked.indexOf("|"), to: 0 });
  return {
    service: createLanguageService(memorySource(textFiles({ "a.bddl": marked.replace("|", "") }))),
    at: { line, column },
  };
}

test("a sound file has no diagnostic, however it is saved", () => {
  const { task, diagnostics } = new BddlDocument(WITH_CABINET);
  expect(diagnostics).toEqual([]);
  expect(task?.instances.map(({ name }) => name)).toEqual(["bowl_1", "plate_1", "cabinet_1"]);
  const variants = [
    `\uFEFF${WITH_CABINET.replaceAll("\n", "\r\n")}`,
    WITH_CABINET.toUpperCase(),
    WITH_CABINET.replaceAll("  ", "\t"),
  ];
  for (const text of variants) expect(new BddlDocument(text).task).toEqual(task);
});

test.each([
  ["white_bowl", "white_bwol", "unknown-type", "white_bwol", "white_bowl"],
  ["(On bowl_1 plate_1)", "(Onn bowl_1 plate_1)", "unknown-predicate", "Onn", "On"],
  ["kitchen_table_bowl_region", "bowl_region", "unknown-region", "bowl_region", "kitchen_table_bowl_region"],
  [
    "kitchen_table_bowl_region",
    "kitchen_table_bwol_region",
    "unknown-region",
    "kitchen_table_bwol_region",
    "kitchen_table_bowl_region",
  ],
  ["(On bowl_1 plate_1)", "(On bowl_1 plate_2)", "unknown-name", "plate_2", "plate_1"],
  [
    "LIBERO_Kitchen",
    "LIBERO_Kitchn",
    "unknown-name",
    "LIBERO_Kitchn_Tabletop_Manipulation",
    "libero_kitchen_tabletop_manipulation",
  ],
  ["(:obj_of_interest", "(:obj_of_intrest", "unknown-key", ":obj_of_intrest", ":obj_of_interest"],
  ["bowl_1 - white_bowl", "bowl_1 -white_bowl", "bad-value", "-white_bowl", undefined],
  ["bowl_1 - white_bowl", "bowl_1 – white_bowl", "bad-value", "–", undefined],
  ["(And (On bowl_1 plate_1))))", "$&\n```", "code-fence", "```", undefined],
  ["(On bowl_1 plate_1)", "(In bowl_1 plate_1)", "bad-value", "plate_1", undefined],
  ["(On bowl_1 plate_1)", "(On bowl_1)", "bad-value", "(On bowl_1)", undefined],
  ["(On bowl_1 plate_1)", "(Open cabinet_1_top_side)", "bad-value", "cabinet_1_top_side", undefined],
  ["(On bowl_1 plate_1)", "(Turnon cabinet_1)", "bad-value", "cabinet_1", undefined],
  ["(On bowl_1 plate_1)", "(Not (On bowl_1 plate_1))", "bad-value", "Not", undefined],
  ["(On bowl_1 plate_1)", "", "bad-value", ":goal", undefined],
  ["-0.1 -0.15 0 -0.05", "-0,1 -0.15 0 -0.05", "bad-value", "-0,1", undefined],
  ["-0.1 -0.15 0 -0.05", "0.1 -0.15 0 -0.05", "bad-value", "(0.1 -0.15 0 -0.05)", undefined],
  ["(On bowl_1 kitchen_table_bowl_region)", "", "bad-start", "bowl_1", undefined],
  ["(:init", "(:init (On bowl_1 plate_1)", "bad-start", "bowl_1", undefined],
  ["(On bowl_1 kitchen_table_bowl_region)", "(On bowl_1 cabinet_1)", "bad-value", "cabinet_1", undefined],
])("%s written as %s is one error", (from, to, code, text, suggestion) => {
  const faults = faultsOf(edited(from, to));
  expect(faults).toMatchObject([{ severity: "error", code, text }]);
  expect(faults[0].suggestion).toBe(suggestion);
});

test.each([
  ["(On bowl_1 kitchen_table_bowl_region)", "(On bowl_1 kitchen_table_bowl_region", "never closed"],
  ["(On bowl_1 kitchen_table_bowl_region)", "(On bowl_1 kitchen_table_bowl_region))", "too many"],
  ["(:domain robosuite)", "(:domain robosuite", "never closed"],
  ["(:domain robosuite)", "(:domain robosuite))", "too many"],
  ["(top_side (:target cabinet_1))", "(top_side (:target cabinet_1)", "never closed"],
])("the bracket of %s as %s is blamed on its own line", (from, to, words) => {
  const line = 1 + WITH_CABINET.split("\n").findIndex((each) => each.includes(from));
  expect(faultsOf(edited(from, to))).toMatchObject([
    { code: "unbalanced-bracket", line, message: expect.stringContaining(words) },
  ]);
});

test("what LIBERO passes over is a warning, until an atom needs it", () => {
  const stray = edited("(top_side (:target cabinet_1))", "(left_region (:target drainer_1))");
  expect(faultsOf(stray)).toMatchObject([{ severity: "warning", text: "drainer_1" }]);
  expect(faultsOf(stray.replace("(On bowl_1 plate_1)", "(In bowl_1 drainer_1_left_region)"))).toMatchObject([
    { severity: "error" },
  ]);
  expect(faultsOf(edited("plate_1 - plate", "plate_2 - plate plate_1 - plate"))).toMatchObject([
    { code: "overridden", text: "plate_2" },
  ]);
});

test("a goal on the workspace that does not mean what it says is a warning", () => {
  expect(faultsOf(edited("(On bowl_1 plate_1)", "(On bowl_1 kitchen_table_plate_region)"))).toEqual([]);
  const inside = edited("(On bowl_1 plate_1)", "(In bowl_1 kitchen_table_plate_region)");
  expect(faultsOf(inside)).toMatchObject([{ severity: "warning", text: "In", suggestion: "On" }]);
  const twofold = inside.replace("(In bowl_1", "(On bowl_1").replace("(0 0.15 0.1 0.25)", "$& (0.2 0 0.3 0.1)");
  expect(faultsOf(twofold)).toMatchObject([
    { severity: "warning", code: "ignored", text: "kitchen_table_plate_region" },
  ]);
});

test("input past a limit is refused", () => {
  expect(faultsOf("(".repeat(100_000))).toMatchObject([{ code: "too-deep" }]);
  expect(faultsOf(" ".repeat(2_000_000))).toMatchObject([{ code: "too-large" }]);
  const crowd = Array.from({ length: 100 }, (_, at) => `plate_${at}`).join(" ");
  expect(faultsOf(edited("plate_1 - plate", `${crowd} - plate`))).toMatchObject([{ code: "too-large" }]);
});

test("any cut through a file gives a task or an error, and completion there does not throw", () => {
  const cut = fc.tuple(fc.nat(WITH_CABINET.length), fc.nat(30), fc.constantFrom("", "(", ")", " - ", "()", "(:init"));
  const property = fc.property(cut, ([from, length, inserted]) => {
    const document = new BddlDocument(WITH_CABINET.slice(0, from) + inserted + WITH_CABINET.slice(from + length));
    completeBddl(document, document.lines.rangeOf({ from, to: from }));
    return (document.task === undefined) === document.diagnostics.some(({ severity }) => severity === "error");
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("lint knows BDDL by its content, and run refuses what lint does", async () => {
  const files = memorySource(textFiles({ "task.txt": `; mine\n${edited("white_bowl", "bowl")}` }));
  expect(await lintFile(files, "task.txt")).toMatchObject({ kind: "bddl", diagnostics: [{ code: "unknown-type" }] });
  await expect(openBenchmark("task.txt", files)).rejects.toMatchObject({ code: "invalid-benchmark" });
});

describe("the language service", () => {
  test.each([
    ["(On bowl_1 plate_1)", "(|)", ["On", "In", "Open", "Close", "Turnon", "Turnoff", "And"]],
    ["(On bowl_1 plate_1)", "(Open |)", ["cabinet_1", "cabinet_1_top_region"]],
    ["(On bowl_1 kitchen_table_bowl_region)", "(In bowl_1 cab|", ["cabinet_1_top_region", "cabinet_1_top_side"]],
    ["(top_side (:target cabinet_1))", "(a (:target |))", ["kitchen_table", "bowl_1", "plate_1", "cabinet_1"]],
    ["(:domain robosuite)", "(:|)", [":domain"]],
    ["; Ranges", "; |", []],
  ])("in place of %s, %s offers what fits", async (from, to, labels) => {
    const { service, at } = withCursor(edited(from, to));
    expect((await service.complete("a.bddl", at)).map(({ label }) => label)).toEqual(labels);
  });

  test("offers, explains and mends an object type", async () => {
    const { service, at } = withCursor(edited("white_bowl", "white_b|wl"));
    const offer = (await service.complete("a.bddl", at)).find(({ label }) => label === "white_bowl");
    const [fix] = await service.quickFixes("a.bddl", { ...at, endLine: at.line, endColumn: at.column });
    expect(fix.edits).toEqual([{ range: offer?.range, text: "white_bowl" }]);
    const cabinet = withCursor(edited("wooden_cabinet", "wooden_|cabinet"));
    expect((await cabinet.service.hover("a.bddl", cabinet.at))?.markdown).toContain("middle\\_region");
  });

  test("gives the path of the clause under the cursor", async () => {
    const { service, at } = withCursor(edited("(On bowl_1 plate_1)", "(On bowl|_1 plate_1)"));
    expect(await service.pathAt("a.bddl", at)).toEqual(["success", "all", 0]);
  });
});
