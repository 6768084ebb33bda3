import { BenchwrightError } from "../core/error.ts";
import type { Benchmark, BenchmarkBundle, Scenario } from "../env/benchmark.ts";
import { digestFiles } from "../files/digest.ts";
import { type FileMap, memorySource, textFiles } from "../files/file-source.ts";
import type { EnvConfig, Manifest } from "../manifest/manifest.ts";
import { specScenario } from "../spec/instantiate/spec-scenario.ts";
import type { CheckedMember, CheckedSuite } from "../spec/validate/check-suite.ts";
import { withoutFixed } from "../spec/validate/suite-member.ts";
import { requireRobot, resolveConfig } from "./env-config.ts";
import { withInstalledFiles } from "./sources.ts";
import { specDigest } from "./spec-digest.ts";

/** A spec, a suite or one of its members that has passed the validator. */
export interface CheckedFile {
  entry: string;
  member?: string;
  content: CheckedMember["content"] | CheckedSuite;
  /** The env_config that a suite gives its member. */
  fixed?: EnvConfig;
}

type Offer = Pick<Benchmark, "summary" | "manifest">;

/** `offer` is what the task chose from: the suite, or the member by itself. */
function memberConfig(offer: Offer, { content, fixed }: CheckedMember, envConfig: EnvConfig): EnvConfig {
  const has = ({ env_config_schema }: Manifest, key: string): boolean => Object.hasOwn(env_config_schema, key);
  const open = withoutFixed(content.manifest, fixed);
  // A manifest that is left with no field accepts any key, and must not then run as if that key had been applied.
  const withheld = Object.keys(envConfig).find((key) => has(content.manifest, key) && !has(offer.manifest, key));
  if (withheld) {
    const message = has(open, withheld)
      ? `The members of ${offer.summary.name} declare "${withheld}" differently, so it can be set only on one of them.`
      : `The file of ${offer.summary.name} fixes "${withheld}".`;
    throw new BenchwrightError("bad-env-config", message);
  }
  const chosen = Object.fromEntries(Object.entries(envConfig).filter(([key]) => has(open, key)));
  // How a member counts a failure depends on the metric that the suite is scored on.
  const metric = envConfig.metric ?? offer.manifest.metric_name;
  return { ...resolveConfig(content, { envConfig: { ...chosen, ...fixed } }), metric };
}

function scenarioOf({ content }: CheckedMember, name: string, files: FileMap, envConfig: EnvConfig): Scenario {
  if (!("select" in content)) return specScenario(content, files, withInstalledFiles(memorySource(files)), envConfig);
  const { isSuite, scenarios } = content.select(envConfig);
  if (isSuite)
    throw new BenchwrightError("bad-env-config", `${name} must stay one task, and this env_config selects several.`);
  return { ...scenarios[0], name };
}

/** It checks nothing and compiles nothing. `files` are those that the validator read. */
export function checkedBenchmark(checked: CheckedFile, files: FileMap, name = checked.content.summary.name): Benchmark {
  const { entry, member, content, fixed = {} } = checked;
  const isSuite = "members" in content && !("select" in content);
  const offer = { summary: { ...content.summary, name }, manifest: withoutFixed(content.manifest, fixed) };
  const parts: [name: string, part: CheckedMember][] = isSuite
    ? content.members.map(([key, part]) => [`${name}/${key}`, part])
    : [[name, { content, fixed }]];
  /** The tasks of other projects' suites, which have digests and asset packs of their own. */
  const borrowed = parts.flatMap(([, part]) => ("select" in part.content ? { part, task: part.content } : []));
  const bundleWith = (others: (BenchmarkBundle | undefined)[]): BenchmarkBundle => ({
    provider: "spec",
    entry: member === undefined ? entry : `${entry}/${member}`,
    files: others.length === 0 ? files : new Map([...others.flatMap((other) => [...(other?.files ?? [])]), ...files]),
  });
  const configOf = (part: CheckedMember, envConfig: EnvConfig): EnvConfig =>
    isSuite || Object.keys(fixed).length > 0 ? memberConfig(offer, part, envConfig) : envConfig;
  let digest: string | undefined;
  return {
    ...offer,
    revision: content.revision,
    checked: borrowed.length === 0 ? checked : undefined,
    bundle: bundleWith(borrowed.map(({ task }) => task.bundle)),
    ...(borrowed.length > 0 && {
      wholeBundle: async (envConfig) =>
        bundleWith(
          await Promise.all(
            borrowed.map(({ part, task }) => task.wholeBundle?.(configOf(part, envConfig)) ?? task.bundle),
          ),
        ),
    }),
    members: isSuite
      ? new Map(
          content.members.map(([key, part]) => [
            key,
            checkedBenchmark({ entry, member: key, ...part }, files, `${name}/${key}`),
          ]),
        )
      : undefined,
    get digest() {
      digest ??= borrowed.reduce(
        (joined, { task }) => digestFiles(textFiles({ suite: joined, task: task.digest })),
        specDigest(entry, files, member),
      );
      return digest;
    },
    select(envConfig) {
      requireRobot(offer, envConfig.robot);
      return {
        isSuite,
        scenarios: parts.map(([name, part]) => scenarioOf(part, name, files, configOf(part, envConfig))),
      };
    },
  };
}
