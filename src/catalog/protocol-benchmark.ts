import { BenchwrightError } from "../core/error.ts";
import type { Benchmark } from "../env/benchmark.ts";
import type { SimulatedEnv } from "../env/env.ts";
import { defaultObservation } from "../env/observer.ts";
import { type BenchmarkProtocol, requireSupported } from "../env/protocol.ts";
import { ProtocolEnv } from "../env/protocol-env.ts";
import { createStage, substepsFor } from "../env/stage.ts";
import { digestFiles } from "../files/digest.ts";
import { encodeText, type FileSource } from "../files/file-source.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { actuatorController } from "../robots/control/actuators.ts";
import { buildWorld } from "../robots/world.ts";
import { successRuleOf } from "../scoring/episode.ts";
import { DEFAULT_CONTROL_HZ } from "../spec/grammar.ts";
import { builtInMetrics } from "../spec/validate/spec-manifest.ts";
import { BARE_FLOOR } from "../spec/written-spec.ts";
import { withInstalledFiles } from "./sources.ts";

/** Give a function where the benchmark keeps state and several envs may be open at once. */
export type ProtocolSource = BenchmarkProtocol | (() => BenchmarkProtocol);

export interface ProtocolSetting {
  files: FileSource;
  /** These go before the protocol's own. */
  scene?: string;
  robot?: string;
}

async function createEnv(
  benchmark: BenchmarkProtocol,
  setting: ProtocolSetting,
  visuals?: boolean,
): Promise<SimulatedEnv> {
  const { robot: name, scene = benchmark.scene ?? BARE_FLOOR } = setting;
  const world = await buildWorld({
    files: withInstalledFiles(setting.files),
    scene,
    robot: name ? { name } : undefined,
    visuals,
  });
  const { physics, robots } = world;
  try {
    requireSupported(robots[0]?.name, benchmark.supportedRobots);
    if (physics.index.actuators.length === 0)
      throw new BenchwrightError("no-robot", `${scene} has no actuator, so a policy could do nothing.`);
    const controller = actuatorController({ type: "actuators", scale: 1 }, physics);
    return new ProtocolEnv({
      stage: createStage(world, controller.channels.length, substepsFor(physics, DEFAULT_CONTROL_HZ)),
      controller,
      benchmark,
      observation: defaultObservation(physics),
    });
  } catch (error) {
    physics.close();
    throw error;
  }
}

/** A benchmark that is written in TypeScript, driven through the scene's actuators. */
export function protocolBenchmark(name: string, source: ProtocolSource, setting: ProtocolSetting): Benchmark {
  const instantiate = typeof source === "function" ? source : (): BenchmarkProtocol => source;
  const { maxSteps, supportedRobots, defaultRobot, instruction = "", scene, terminateOnSuccess } = instantiate();
  if (!Number.isInteger(maxSteps) || maxSteps < 1) {
    throw new BenchwrightError(
      "invalid-benchmark",
      `${name}: maxSteps must be a whole number from 1, not ${maxSteps}.`,
    );
  }
  if (!Array.isArray(supportedRobots))
    throw new BenchwrightError("invalid-benchmark", `${name}: supportedRobots must be a list of names.`);

  const robot = setting.robot ?? defaultRobot;
  const manifest: Manifest = {
    name,
    env_config_schema: robot ? { robot: { type: "str", default: robot, desc: "The robot that is evaluated" } } : {},
    metric_name: "success_rate",
    metric_direction: "higher",
    metric_menu: builtInMetrics({}, maxSteps),
  };
  return {
    summary: {
      name,
      instruction,
      supported_robots: supportedRobots,
      default_robot: robot || null,
      max_steps: maxSteps,
    },
    manifest,
    // Code has no content to hash, so this tells benchmarks apart by what they declare and no more.
    digest: digestFiles(new Map([[name, encodeText(JSON.stringify([setting.scene ?? scene, maxSteps]))]])),
    // In revision 1, an episode that ended without success kept its length.
    revision: 2,
    select(envConfig) {
      const chosen = { ...setting, robot: (envConfig.robot as string | undefined) ?? robot };
      // Nothing is known of the signs of its rewards.
      const early_end = {
        max_steps: maxSteps,
        improves: envConfig.metric === "episode_reward" ? ["episode_reward"] : [],
      };
      return {
        isSuite: false,
        scenarios: [
          {
            name,
            manifest: { ...manifest, early_end },
            successRule: successRuleOf(terminateOnSuccess),
            createEnv: ({ visuals } = {}) => createEnv(instantiate(), chosen, visuals),
          },
        ],
      };
    },
  };
}
