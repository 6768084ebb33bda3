// What Node and each browser both do, given a pool of their own episode workers.
import { decode, encode } from "@msgpack/msgpack";
import { digestBytes } from "../../src/files/digest.ts";
import type { EpisodePool } from "../../src/runs/pools/pool.ts";
import type { RunSetup } from "../../src/runs/run-setup.ts";

/** A practice seed, and one as wide as a hidden seed. */
const SEEDS = [7, 0x9e3779b97f4a7c15f39cc0605cedc834n];

export function packSetups(setups: RunSetup[]): Uint8Array {
  // Without `checked`, the browser's worker validates the bundle for itself, and must find Node's digest.
  const portable = setups.map(({ checked: _, bundle, ...setup }) => ({
    ...setup,
    bundle: { ...bundle, files: [...bundle.files] },
  }));
  return encode(portable);
}

export function unpackSetups(bytes: ArrayBuffer): RunSetup[] {
  return decode(bytes).map((setup) => ({ ...setup, bundle: { ...setup.bundle, files: new Map(setup.bundle.files) } }));
}

/** Each episode's outcome, with digests of its actions, and of its positions and rewards at every step. */
export async function playAll(pool: Pick<EpisodePool, "run">, setups: RunSetup[]) {
  const digest = (table: Float64Array) => digestBytes(new Uint8Array(table.slice().buffer));
  const played = [];
  for (const setup of setups) {
    const { plan } = setup;
    for (const [episode, seed] of SEEDS.entries()) {
      const job = { scenario: 0, episode, seed, hidden: typeof seed === "bigint", keep: "states" as const };
      const { outcome, trace } = await pool.run(setup, job);
      const steps = [trace.actions, trace.states.qpos, trace.states.rewards].map(digest);
      played.push({ benchmark: plan.name, digest: plan.digest, policy: setup.policy.kind, ...outcome, trace: steps });
    }
  }
  return played;
}
