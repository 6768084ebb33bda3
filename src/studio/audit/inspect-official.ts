import { type Verification, verifyOfficialFile } from "../../records/verify.ts";
import { nameEpisode } from "../../records/verify-episodes.ts";
import { bundleOf, readOfficialFile } from "../../records/verify-file.ts";
import type { EpisodeFault } from "../../scoring/episode.ts";
import { hiddenSeed } from "../../scoring/seeds.ts";
import type { Replay } from "../preview/player-store.ts";
import type { AuditedFile } from "./audit-store.ts";

export interface Inspection extends Verification {
  /** Only of an audit bundle that simulates to its result. */
  replays: Replay[];
}

export interface Keys {
  /** What the user says must have signed it. */
  typed?: string;
  /** That of the evaluator that the studio happens to be connected to. It vouches for its own files, and damns no others. */
  connected?: string;
}

/** Runs in a worker. A replay counts as official only where a key vouches for the signer. */
export async function inspectOfficial(
  { name, text }: AuditedFile,
  { typed, connected }: Keys,
  onProgress: (done: number, total: number) => void,
): Promise<Inspection> {
  const file = readOfficialFile(text, name);
  const key = typed ?? (connected === file.receipt.public_key ? connected : undefined);
  const verification = await verifyOfficialFile(file, { key, onProgress });
  const { audit, receipt } = file;
  const bundle = audit && verification.resimulated && bundleOf(audit);
  if (!bundle) return { ...verification, replays: [] };
  const replays = audit.episodes.map((logged): Replay => {
    const { scenario, episode, steps, fault } = logged;
    return {
      title: nameEpisode(audit, logged),
      official: key !== undefined,
      subject: { bundle, digest: receipt.benchmark_digest, envConfig: receipt.task.env_config, scenario },
      episode: {
        seed: hiddenSeed(audit.seed_key, scenario, episode, receipt.seed_bits),
        trace: { actions: Float64Array.from(logged.actions.flat()) },
        outcome: { steps, fault: fault && ({ code: fault.code, message: fault.code } as EpisodeFault) },
      },
    };
  });
  return { ...verification, replays };
}
