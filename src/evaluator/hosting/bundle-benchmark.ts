import { randomUUID } from "node:crypto";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { digestBytes, digestFiles } from "../../files/digest.ts";
import { ENGINE } from "../../physics/engine/engine-version.ts";
import { SEED_BITS } from "../../scoring/seeds.ts";
import { HARNESS_NAME } from "../store/tokens.ts";
import type { BenchmarkFacts, KeyedBundle } from "./env-host.ts";
import type { EnvSpec, HostedBenchmark, HostedEnv } from "./hosted.ts";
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

function toHostedEnv({
  simulator,
  value: { id, spec },
  release,
  pace,
}: Lease<{ id: number; spec: EnvSpec }>): HostedEnv {
  let closing: Promise<void> | undefined;
  return {
    spec,
    reset: (seed, options) => pace(() => simulator.call("reset", id, seed, options)),
    async step(actions) {
      const rewards: number[] = [];
      for (;;) {
        const some = actions.slice(rewards.length, rewards.length + ACTIONS_PER_CALL);
        const steps = await pace(() => simulator.call("step", id, some, actions.length - rewards.length));
        const played = rewards.push(...steps.rewards);
        if (steps.terminated || steps.truncated || played === actions.length) return { ...steps, rewards };
      }
    },
    outcome: () => simulator.call("summary", id),
    // A process that has died has nothing left to close.
    close: () => (closing ??= simulator.call("close", id).then(release, release)),
  };
}

/** `checking` stands for the work of checking a bundle that is not trusted, which each of its processes does again. */
function host(simulators: Simulators, facts: BenchmarkFacts, key: string, checking?: string): HostedBenchmark {
  const exclusive = checking !== undefined;
  const source = { key, bundle: facts.bundle };
  async function openMember(member: string): Promise<HostedBenchmark> {
    const found = await simulators.borrow({ account: HARNESS_NAME, exclusive, key }, (simulator) =>
      simulator.call("inspect", sentTo(simulator, source), member),
    );
    return host(simulators, found, randomUUID(), checking);
  }
  return {
    ...facts,
    members: new Map(facts.memberKeys.map((member) => [member, () => openMember(member)])),
    version: digestFiles(facts.bundle.files),
    engine: ENGINE,
    modes: ["batch", "interactive"],
    seedBits: SEED_BITS,
    async select(envConfig, account = HARNESS_NAME) {
      const claim = { account, exclusive, key };
      async function openEnv(scenario: number, { hidden }: { hidden: boolean }): Promise<HostedEnv> {
        const work = digestBytes(Buffer.from(JSON.stringify([facts.digest, envConfig, scenario])));
        const lease = await simulators.lease(
          { ...claim, exclusive: exclusive || hidden, work, use: hidden ? "session" : "practice" },
          (simulator) => simulator.call("open", sentTo(simulator, source), envConfig, scenario, hidden),
        );
        return toHostedEnv(lease);
      }
      const plan = await simulators.borrow({ ...claim, work: checking }, (simulator) =>
        simulator.call("select", sentTo(simulator, source), envConfig),
      );
      return { ...plan, openEnv };
    },
  };
}

/** A registered benchmark or, where the operator gave the name, a file. */
export async function hostNamed(simulators: Simulators, name: string, mayBeFile = false): Promise<HostedBenchmark> {
  const facts = await simulators.borrow({ account: HARNESS_NAME, exclusive: false }, (simulator) =>
    simulator.call("inspectName", name, mayBeFile),
  );
  return host(simulators, facts, randomUUID());
}

/** Validates and compiles a bundle, from memory alone. One that is not `trusted` never shares a process. */
export async function hostBundle(
  simulators: Simulators,
  bundle: BenchmarkBundle,
  { trusted, account = HARNESS_NAME }: { trusted: boolean; account?: string },
): Promise<HostedBenchmark> {
  const key = randomUUID();
  const work = digestFiles(bundle.files);
  return host(
    simulators,
    await simulators.borrow({ account, exclusive: true, key, work }, (simulator) =>
      simulator.call("inspect", sentTo(simulator, { key, bundle })),
    ),
    key,
    trusted ? undefined : work,
  );
}
