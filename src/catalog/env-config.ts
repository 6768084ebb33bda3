import { basename } from "pathe";
import type { Finding } from "../core/diagnostic.ts";
import { BenchwrightError } from "../core/error.ts";
import { quote } from "../core/values.ts";
import type { Benchmark } from "../env/benchmark.ts";
import { requireSupported, unsupportedRobot } from "../env/protocol.ts";
import type { EnvConfig } from "../manifest/manifest.ts";
import { checkEnvConfig } from "../manifest/resolve.ts";

export interface Choices {
  envConfig?: EnvConfig;
  /** Short for `envConfig.robot`. A name, or a robot file where the benchmark comes from `openChosen`. */
  robot?: string;
}

export function isRobotFile(robot: string): boolean {
  return /\.(ya?ml|json)$/i.test(robot);
}

/** What results call a chosen robot. A file's name keeps its ending, so that it passes for no bundled robot. */
export function robotNameOf(robot: string): string {
  return isRobotFile(robot) ? basename(robot) : robot;
}

/** Throws `unsupported-robot`. It holds for an empty manifest too, which takes any other key. */
export function requireRobot({ summary, manifest }: Pick<Benchmark, "summary" | "manifest">, chosen: unknown): void {
  if (typeof chosen === "string") requireSupported(chosen, summary.supported_robots);
  if (chosen !== undefined && !Object.hasOwn(manifest.env_config_schema, "robot") && chosen !== summary.default_robot) {
    throw unsupportedRobot(String(chosen), summary.default_robot === null ? [] : [summary.default_robot]);
  }
}

/** The full env_config. Throws `unsupported-robot` or `bad-env-config`. */
export function resolveConfig(
  { summary, manifest }: Pick<Benchmark, "summary" | "manifest">,
  { envConfig = {}, robot }: Choices = {},
): EnvConfig {
  if (robot !== undefined && envConfig.robot !== undefined && envConfig.robot !== robot) {
    throw new BenchwrightError(
      "bad-env-config",
      `The robot is given twice: as "${robot}", and in env_config as "${envConfig.robot}".`,
    );
  }
  const { robot: given = robot, ...others } = envConfig;
  const chosen = typeof given === "string" ? robotNameOf(given) : given;
  const hasChoice = Object.hasOwn(manifest.env_config_schema, "robot");
  requireRobot({ summary, manifest }, chosen);

  const diagnostics: Finding[] = [];
  const resolved = checkEnvConfig(manifest, hasChoice ? { robot: chosen, ...others } : others, [], (finding) =>
    diagnostics.push(finding),
  );
  if (resolved) return resolved;
  const reasons = diagnostics.map(({ message }) => message).join(" ");
  throw new BenchwrightError("bad-env-config", `The env_config is not legal for ${summary.name}: ${reasons}`, {
    diagnostics,
  });
}

/** A spec with no fields has an empty manifest, which accepts any key. Gives a warning for each that it accepted so. */
export function idleKeys(
  { summary, manifest, bundle }: Benchmark,
  envConfig: EnvConfig,
): [key: string, warning: string][] {
  if (bundle?.provider !== "spec") return [];
  return Object.keys(envConfig)
    .filter((key) => key !== "metric" && key !== "robot" && !Object.hasOwn(manifest.env_config_schema, key))
    .map((key) => [key, `${summary.name} has no parameters, so ${quote(key)} changes nothing.`]);
}
