import type { Benchmark } from "../benchmark/benchmark.ts";
import type { SimulatedEnv } from "../benchmark/env.ts";
import { defaultObservation } from "../benchmark/observer.ts";
import { type BenchmarkProtocol, requireSupported } from "../benchmark/protocol.ts";
import { createStage, ProtocolEnv, substepsFor } from "../benchmark/protocol-env.ts";
import { BenchwrightError } from "../document/error.ts";
import { digestFiles } from "../files/digest.ts";
import { encodeText, type FileSource } from "../files/file-source.ts";
import type { Manifest } from "../manifest/manifest.ts";
import { createController } from "../robots/controllers.ts";
import { buildWorld } from "../robots/world.ts";
import { DEFAULT_CONTROL_HZ } from "../spec/grammar.ts";
import { builtInMetrics } from "../spec/spec-manifest.ts";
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
  const { physics, robot } = world;
  try {
    requireSupported(robot?.name, benchmark.supportedRobots);
    if (physics.index.actuators.length === 0)
      throw new BenchwrightError("no-robot", `${scene} has no actuator, so a policy could do nothing.`);
    const substeps = substepsFor(physics, DEFAULT_CONTROL_HZ);
    const controller = createController({ type: "actuators", scale: 1 }, physics, robot, substeps);
    return new ProtocolEnv({
      stage: createStage(world, controller, substeps),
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
  const { maxSteps, supportedRobots, defaultRobot, instruction = "", scene } = instantiate();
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
    select(envConfig) {
      const chosen = { ...setting, robot: (envConfig.robot as string | undefined) ?? robot };
      return {
        isSuite: false,
        scenarios: [{ name, manifest, createEnv: ({ visuals } = {}) => createEnv(instantiate(), chosen, visuals) }],
      };
    },
  };
}
