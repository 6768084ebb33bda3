import { BenchwrightError } from "../core/error.ts";
import { closest } from "../core/suggest.ts";
import { parseDocument } from "../document/parse.ts";
import type { BenchmarkSummary } from "../env/benchmark.ts";
import type { SuiteAdapter } from "../env/suite-adapter.ts";
import { bundledFiles } from "../files/bundled.ts";
import { decodeText } from "../files/file-source.ts";
import { checkFields } from "../manifest/validate.ts";
import type { BoundHeader } from "../spec/grammar.ts";
import { bindSpec } from "../spec/written-spec.ts";

/** The path of each bundled spec, by its name. */
export const BUNDLED_SPECS: ReadonlyMap<string, string> = new Map(
  [...bundledFiles.keys()].flatMap((path) => {
    const name = /^@benchwright\/benchmarks\/([^/]+)\/\1\.yaml$/.exec(path)?.[1];
    return name ? [[name, path]] : [];
  }),
);

export const ADAPTERS: readonly SuiteAdapter[] = Object.values(
  import.meta.glob<SuiteAdapter>("../suites/*/adapter.ts", { import: "adapter", eager: true }),
);

export function adapterOf(name: string): SuiteAdapter | undefined {
  return ADAPTERS.find(
    (adapter) => name.startsWith(adapter.name) && adapter.list().some((listed) => listed.name === name),
  );
}

export function unknownBenchmark(name: string, known: readonly BenchmarkSummary[]): BenchwrightError {
  const suggestion = closest(
    name,
    known.map((each) => each.name),
  );
  const hint = suggestion ? `Did you mean "${suggestion}"?` : "`benchwright list` shows the names.";
  return new BenchwrightError("unknown-benchmark", `"${name}" is neither a benchmark nor a file. ${hint}`);
}

/** Read from the text alone, so that listing loads no engine. The catalogue's test shows that the specs are valid. */
function summarize(name: string, path: string): BenchmarkSummary {
  const value = parseDocument(decodeText(bundledFiles.get(path) as Uint8Array), path).value as Record<string, unknown>;
  const fields = checkFields(value.env_config_schema ?? {}, [], () => {});
  const header = bindSpec({ value }, { fields }, undefined, () => {}).bound as BoundHeader;
  const { instruction, supported_robots, default_robot = supported_robots[0] ?? null, max_steps } = header;
  return { name, instruction, supported_robots, default_robot, max_steps };
}

export function builtInSummaries(): BenchmarkSummary[] {
  return [
    ...[...BUNDLED_SPECS].map(([name, path]) => summarize(name, path)),
    ...ADAPTERS.flatMap((adapter) => adapter.list()),
  ];
}
