import { randomUUID } from "node:crypto";
import type { BenchmarkBundle } from "../../benchmark/benchmark.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { ENGINE } from "../../physics/engine-version.ts";
import { SEED_BITS } from "../../scoring/seeds.ts";
import type { HostedBenchmark, HostedEnv } from "./hosted.ts";
import type { BenchmarkFacts, KeyedBundle } from "./simulation-host.ts";
import type { Lease, Simulator, Simulators } from "./simulators.ts";

/** How many actions of a chunk cross to the process at once. Those that its slice leaves over cross again. */
const ACTIONS_PER_CALL = 256;

/** The key of the bundle that each simulator was sent last, and so holds open. */
const heldKeys = new WeakMap<Simulator, string>();

/** Leaves out files that need not cross again. The call must be made at once, since calls arrive in order. */
function sentTo(simulator: Simulator, source: KeyedBundle): KeyedBundle {
  const isHeld = heldKeys.get(simulator) === source.key;
  heldKeys.set(simulator, source.key);
  return isHeld ? { key: source.key } : source;
}

async function openEnv(lease: Lease, source: KeyedBundle, envConfig: EnvConfig, scenario: number): Promise<HostedEnv> {
  const { simulator, release } = lease;
  const { id, spec } = await simulator.call("open", sentTo(simulator, source), envConfig, scenario).catch((error) => {
    release();
    throw error;
  });
  let closing: Promise<void> | undefined;
  return {
    spec,
    reset: (seed, options) => simulator.call("reset", id, seed, options),
    async step(actions) {
      const rewards: number[] = [];
      for (;;) {
        const steps = await simulator.call(
          "step",
          id,
          actions.slice(rewards.length, rewards.length + ACTIONS_PER_CALL),
        );
        const played = rewards.push(...steps.rewards);
        if (steps.terminated || steps.truncated || played === actions.length) return { ...steps, rewards };
      }
    },
    outcome: () => simulator.call("summary", id),
    // A process that has died has nothing left to close.
    close: () => (closing ??= simulator.call("close", id).then(release, release)),
  };
}

function host(simulators: Simulators, facts: BenchmarkFacts, key: string, exclusive: boolean): HostedBenchmark {
  const source = { key, bundle: facts.bundle };
  async function openMember(member: string): Promise<HostedBenchmark> {
    const found = await simulators.borrow(exclusive, (simulator) =>
      simulator.call("inspect", sentTo(simulator, source), member),
    );
    return host(simulators, found, randomUUID(), exclusive);
  }
  return {
    ...facts,
    members: new Map(facts.memberKeys.map((member) => [member, () => openMember(member)])),
    engine: ENGINE,
    modes: ["batch", "interactive"],
    seedBits: SEED_BITS,
    select: async (envConfig) => ({
      ...(await simulators.borrow(exclusive, (simulator) =>
        simulator.call("select", sentTo(simulator, source), envConfig),
      )),
      openEnv: async (scenario, { hidden }) =>
        openEnv(simulators.lease(exclusive || hidden), source, envConfig, scenario),
    }),
  };
}

/** A registered benchmark or, where the operator gave the name, a file. */
export async function hostNamed(simulators: Simulators, name: string, mayBeFile = false): Promise<HostedBenchmark> {
  const facts = await simulators.borrow(false, (simulator) => simulator.call("inspectName", name, mayBeFile));
  return host(simulators, facts, randomUUID(), false);
}

/** Validates and compiles a bundle, from memory alone. One that is not `trusted` never shares a process. */
export async function hostBundle(
  simulators: Simulators,
  bundle: BenchmarkBundle,
  { trusted }: { trusted: boolean },
): Promise<HostedBenchmark> {
  const key = randomUUID();
  return host(
    simulators,
    await simulators.borrow(true, (simulator) => simulator.call("inspect", sentTo(simulator, { key, bundle }))),
    key,
    !trusted,
  );
}
