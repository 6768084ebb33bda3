import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { type FileMap, memorySource } from "../files/file-source.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { specScenario } from "../spec/instantiate/spec-scenario.ts";
import type { CheckedSpec } from "../spec/validate/check-spec.ts";
import type { CheckedSuite } from "../spec/validate/check-suite.ts";
import { requireRobot, resolveConfig } from "./env-config.ts";
import { withInstalledFiles } from "./sources.ts";
import { specDigest } from "./spec-digest.ts";

/** A spec, a suite or one of its members that has passed the validator. */
export interface CheckedFile {
  entry: string;
  member?: string;
  content: CheckedSpec | CheckedSuite;
}

function memberConfig(suite: CheckedSpec | CheckedSuite, member: Benchmark, envConfig: EnvConfig): EnvConfig {
  const own = Object.entries(envConfig).filter(([key]) => Object.hasOwn(member.manifest.env_config_schema, key));
  // A suite that is left with no field accepts any key, and must not then run as if that key had been applied.
  const withheld = own.find(([key]) => !Object.hasOwn(suite.manifest.env_config_schema, key));
  if (withheld) {
    const message = `The members of ${suite.summary.name} declare "${withheld[0]}" differently, so it can be set only on one of them.`;
    throw new BenchwrightError("bad-env-config", message);
  }
  // How a member counts a failure depends on the metric that the suite is scored on.
  const metric = envConfig.metric ?? suite.manifest.metric_name;
  return { ...resolveConfig(member, { envConfig: Object.fromEntries(own) }), metric };
}

/** It checks nothing and compiles nothing. `files` are those that the validator read. */
export function checkedBenchmark(checked: CheckedFile, files: FileMap): Benchmark {
  const { entry, member, content } = checked;
  const { summary, manifest, revision } = content;
  const specs = "members" in content ? content.members : [];
  const members = new Map(
    specs.map(([key, spec]) => [key, checkedBenchmark({ entry, member: key, content: spec }, files)]),
  );
  let digest: string | undefined;
  return {
    summary,
    manifest,
    revision,
    checked,
    bundle: { provider: "spec", entry: member === undefined ? entry : `${entry}/${member}`, files },
    members: members.size > 0 ? members : undefined,
    get digest() {
      digest ??= specDigest(entry, files, member);
      return digest;
    },
    select(envConfig) {
      requireRobot(content, envConfig.robot);
      const isSuite = "members" in content;
      const scenarios = isSuite
        ? [...members.values()].flatMap((one) => one.select(memberConfig(content, one, envConfig)).scenarios)
        : [specScenario(content, files, withInstalledFiles(memorySource(files)), envConfig)];
      return { isSuite, scenarios };
    },
  };
}
