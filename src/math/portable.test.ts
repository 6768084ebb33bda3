import { readdirSync, readFileSync } from "node:fs";
import ts from "typescript";
import { expect, test } from "vitest";

/** Folders whose arithmetic can reach an episode or a score. */
const SIMULATION = [
  "core",
  "math",
  "scoring",
  "physics",
  "render",
  "robots",
  "env",
  "spec",
  "suites",
  "catalog",
  "policy",
  "runs",
  "records",
  "doctor",
];
/** Test helpers, and script policies, which run on QuickJS's own arithmetic. */
const EXEMPT = /testing|^suites.\w+.(policies|specs)./;
const EXACT = /^(abs|min|max|floor|ceil|round|trunc|sign|sqrt|fround|imul|clz32|[A-Z0-9_]+)$/;

function hostMath(name: string, text: string) {
  const found: string[] = [];
  const visit = (node: ts.Node) => {
    const isInexact =
      ts.isPropertyAccessExpression(node) && node.expression.getText() === "Math" && !EXACT.test(node.name.text);
    const isPower =
      node.kind === ts.SyntaxKind.AsteriskAsteriskToken || node.kind === ts.SyntaxKind.AsteriskAsteriskEqualsToken;
    if (isInexact || isPower) found.push(`${name}: ${(isPower ? node.parent : node).getText()}`);
    node.forEachChild(visit);
  };
  visit(ts.createSourceFile(name, text, ts.ScriptTarget.Latest, true));
  return found;
}

test("the search finds host arithmetic, and nothing in comments or text", () => {
  expect(hostMath("x", "Math.sin(Math.sqrt(2) ** Math.PI); /** Math.cos */ 'Math.exp'; Math.random()")).toHaveLength(3);
});

test("simulation code uses no arithmetic that differs between JavaScript engines", () => {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter(
    (path) => SIMULATION.includes(path.split(/[\\/]/)[0]) && /(?<!\.test)\.ts$/.test(path) && !EXEMPT.test(path),
  );
  expect(sources.length).toBeGreaterThan(100);
  expect(sources.flatMap((path) => hostMath(path, readFileSync(`src/${path}`, "utf8")))).toEqual([]);
});
