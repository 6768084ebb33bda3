// Holds the import rules of docs/architecture.md.
import { execSync } from "node:child_process";
import { cruise } from "dependency-cruiser";

/** A folder imports only from those before it. */
const LAYERS =
  "core ipc math document files manifest scoring physics render robots env spec suites policy catalog runs studies records doctor wire evaluator studio cli".split(
    " ",
  );
const PORTABLE = `^src/(${LAYERS.slice(0, LAYERS.indexOf("evaluator")).join("|")}|studio)/`;

/** @type {import("dependency-cruiser").IForbiddenRuleType[]} */
const rules = [
  ...LAYERS.slice(0, -1).map((layer, position) => ({
    name: `${layer}-imports-upwards-only`,
    from: { path: `^src/${layer}/` },
    to: { path: `^src/(${LAYERS.slice(position + 1).join("|")})/` },
  })),
  { name: "studio-without-evaluator", from: { path: "^src/studio/" }, to: { path: "^src/evaluator/" } },
  { name: "cli-without-studio", from: { path: "^src/cli/" }, to: { path: "^src/studio/" } },
  { name: "engine-behind-physics", from: { pathNot: "^src/physics/" }, to: { path: "@mujoco/mujoco" } },
  {
    name: "node-in-node-files",
    from: { path: PORTABLE, pathNot: "\\.node\\.ts$" },
    to: { dependencyTypes: ["core"] },
  },
  {
    name: "node-files-through-package-imports",
    from: { path: PORTABLE, pathNot: "\\.node\\.ts$" },
    to: { path: "\\.node\\.ts$" },
  },
  { name: "no-cycles", from: {}, to: { circular: true } },
];

const { output } = await cruise(
  ["src", "workers"],
  {
    validate: true,
    ruleSet: { forbidden: rules.map((rule) => ({ ...rule, severity: "error" })) },
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    exclude: { path: "\\.test\\.tsx?$|/testing/" },
  },
  { exportsFields: ["exports"], conditionNames: ["browser", "import", "default"] },
);
if (typeof output === "string") throw new Error(output);

const problems = output.summary.violations.map(({ rule, from, to }) => `${rule.name}: ${from} → ${to}`);

// Under a TypeScript that it cannot drive, dependency-cruiser reads no module and passes.
const cruised = new Set(output.modules.map((module) => module.source));
const sources = execSync("git ls-files src workers", { encoding: "utf8" })
  .split("\n")
  .filter((file) => /(?<!\.test|\.d)\.tsx?$/.test(file) && !file.includes("/testing/"));
problems.push(...sources.filter((file) => !cruised.has(file)).map((file) => `not checked: ${file}`));

console.log(problems.join("\n") || `Import rules hold in ${sources.length} modules.`);
process.exitCode = problems.length > 0 ? 1 : 0;
