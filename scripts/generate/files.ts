import { builtInSummaries } from "../../src/catalog/built-in.ts";
import { describeTools } from "../../src/cli/mcp/declarations.ts";
import { isRecord } from "../../src/core/values.ts";
import { FILE_SCHEMAS } from "../../src/spec/service/file-schemas.ts";
import { referencePage } from "./reference-page.ts";

/** Leaves out the keywords that only our own editor reads, since strict validators refuse them. */
function standardOnly(key: string, value: unknown): unknown {
  const isOurs = key === "names" ? typeof value === "string" : ["meanings", "alternatives"].includes(key);
  return isOurs ? undefined : value;
}

/** JSON with a line for each property and definition, which keeps both the file and its diffs small. */
function outline(value: unknown, indent = ""): string {
  if (!isRecord(value) || indent.length > 2) return JSON.stringify(value);
  const inner = `${indent}  `;
  const lines = Object.entries(value).map(([key, each]) => `${inner}${JSON.stringify(key)}: ${outline(each, inner)}`);
  return `{\n${lines.join(",\n")}\n${indent}}`;
}

/** What Python registers with Gymnasium, before it has started any process. */
function benchmarkNames(): string {
  const names = builtInSummaries().map(({ name }) => `${name}\n`);
  return names.join("");
}

/** The text of each file that is derived from the declarations, by its path. */
export function generatedFiles(): Record<string, string> {
  const schemas = Object.entries(FILE_SCHEMAS).map(([kind, schema]) => {
    const whole = { $schema: "http://json-schema.org/draft-07/schema#", title: `Benchwright ${kind}`, ...schema };
    return [`schemas/${kind}.schema.json`, `${outline(JSON.parse(JSON.stringify(whole, standardOnly)))}\n`];
  });
  const toolSpec = `${JSON.stringify({ format: 1, tools: describeTools() }, null, 2)}\n`;
  return {
    ...Object.fromEntries(schemas),
    "docs/predicates.md": referencePage(),
    "tool_spec.json": toolSpec,
    "src/python/ale_gym/benchmarks.txt": benchmarkNames(),
  };
}
