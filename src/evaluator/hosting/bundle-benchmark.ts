import { randomUUID } from "node:crypto";
import type { BenchmarkBundle } from "../../benchmark/benchmark.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { ENGINE } from "../../physics/engine-version.ts";
import { SEED_BITS } from "../../scoring/seeds.ts";
import type { HostedBenchmark, HostedEnv } from "./hosted.ts";
import type { BenchmarkFacts, KeyedBundle } from "./simulation-host.ts";
import type { Lease, SimulationThreads } from "./simulation-threads.ts";

/** How many actions of a chunk cross to the thread at once. Those that its slice leaves over cross again. */
const ACTIONS_PER_CALL = 256;

async function openEnv(lease: Lease, source: KeyedBundle, envConfig: EnvConfig, scenario: number): Promise<HostedEnv> {
  const { thread, release } = lease;
  const { id, spec } = await thread.call("open", source, envConfig, scenario).catch((error) => {
    release();
    throw error;
  });
  let closing: Promise<void> | undefined;
  return {
    spec,
    reset: (seed, options) => thread.call("reset", id, seed, options),
    async step(actions) {
      const rewards: number[] = [];
      for (;;) {
        const steps = await thread.call("step", id, actions.slice(rewards.length, rewards.length + ACTIONS_PER_CALL));
        const played = rewards.push(...steps.rewards);
        if (steps.terminated || steps.truncated || played === actions.length) return { ...steps, rewards };
      }
    },
    outcome: () => thread.call("summary", id),
    // A thread that has died has nothing left to close.
    close: () => (closing ??= thread.call("close", id).then(release, release)),
  };
}

function host(threads: SimulationThreads, facts: BenchmarkFacts, key: string, exclusive: boolean): HostedBenchmark {
  const source = { key, bundle: facts.bundle };
  async function openMember(member: string): Promise<HostedBenchmark> {
    const found = await threads.borrow(exclusive, (thread) => thread.call("inspect", source, member));
    return host(threads, found, randomUUID(), exclusive);
  }
  return {
    ...facts,
    members: new Map(facts.memberKeys.map((member) => [member, () => openMember(member)])),
    engine: ENGINE,
    modes: ["batch", "interactive"],
    seedBits: SEED_BITS,
    select: async (envConfig) => ({
      ...(await threads.borrow(exclusive, (thread) => thread.call("select", source, envConfig))),
      openEnv: async (scenario, { hidden }) => openEnv(threads.lease(exclusive || hidden), source, envConfig, scenario),
    }),
  };
}

/** A registered benchmark or, where the operator gave the name, a file. */
export async function hostNamed(threads: SimulationThreads, name: string, mayBeFile = false): Promise<HostedBenchmark> {
  const facts = await threads.borrow(false, (thread) => thread.call("inspectName", name, mayBeFile));
  return host(threads, facts, randomUUID(), false);
}

/** Validates and compiles a bundle, from memory alone. One that is not `trusted` never shares a thread. */
export async function hostBundle(
  threads: SimulationThreads,
  bundle: BenchmarkBundle,
  { trusted }: { trusted: boolean },
): Promise<HostedBenchmark> {
  const key = randomUUID();
  return host(threads, await threads.borrow(true, (thread) => thread.call("inspect", { key, bundle })), key, !trusted);
}
