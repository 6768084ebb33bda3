import { MOST_EPISODES, STUDY_BENCHMARK_KEYS, STUDY_KEYS, STUDY_POLICY_KEYS } from "../../manifest/keys.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { closed, described, envConfig, line, MANIFEST_SECTIONS, SCHEMA_KEY } from "./manifest-schema.ts";
import type { Schema } from "./schema.ts";

function sweepOf({ properties = {} }: Schema): Schema {
  const values: Schema = { type: "array", minItems: 1, uniqueItems: true };
  const lists = Object.entries(properties)
    .filter(([key]) => key !== "metric")
    .map(([key, { description, ...items }]) => [key, { description, ...values, items }]);
  return { type: "object", properties: Object.fromEntries(lists), additionalProperties: values };
}

function benchmarkEntry(manifest?: Manifest): Schema {
  const benchmark = { ...line, names: "benchmarks" };
  const config = manifest ? envConfig(manifest, {}) : { type: "object" };
  const keys = described(STUDY_BENCHMARK_KEYS, {
    benchmark,
    name: line,
    env_config: { anyOf: [config, { type: "null" }] },
    sweep: { anyOf: [sweepOf(config), { type: "null" }] },
  });
  return { anyOf: [benchmark, closed(keys, ["benchmark"])] };
}

/** With the manifest of each of its benchmarks, a study's schema knows the keys of `env_config` and `sweep` too. */
export function studySchema(manifests?: readonly (Manifest | undefined)[]): Schema {
  const policy = { ...line, names: "built-in-policies" };
  const policyEntry = closed(described(STUDY_POLICY_KEYS, { policy, config: line }), ["policy"]);
  const properties = described(STUDY_KEYS, {
    format: MANIFEST_SECTIONS.format,
    name: line,
    benchmarks: {
      type: "array",
      minItems: 1,
      items: manifests ? [...manifests, undefined].map(benchmarkEntry) : benchmarkEntry(),
    },
    policies: { type: "object", additionalProperties: { anyOf: [policy, policyEntry] } },
    n_episodes: { type: "integer", minimum: 1, maximum: MOST_EPISODES },
    seed: { type: "integer", minimum: 0, default: 0 },
    baseline: { ...line, names: "policies" },
  });
  return {
    description: "Policies by benchmarks by swept parameters, on paired seeds.",
    ...closed({ ...SCHEMA_KEY, ...properties }, ["benchmarks", "policies", "n_episodes"]),
  };
}
