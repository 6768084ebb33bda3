import { digestBytes } from "../../files/digest.ts";
import { encodeText } from "../../files/file-source.ts";
import { canonicalJson } from "../../records/receipt.ts";
import { episodeConfig } from "../../scoring/episode-config.ts";
import { newId, now } from "../names.ts";
import type { Database } from "./database.ts";
import type { PinnedTask } from "./pinned-task.ts";

export interface StoredSeedSet {
  id: string;
  challenge?: string;
  benchmark: string;
  createdAt: string;
  retiredAt?: string;
  attempts: number;
}

/**
 * What has a seed set of its own: a challenge, or a benchmark under one env_config and length, whatever is made of its
 * metrics. If lengths shared seeds, the means of n and n + 1 episodes would give away the last.
 */
export interface Subject {
  pinned: PinnedTask;
  challenge?: string;
}

export function scopeOf({ pinned, challenge }: Subject): string {
  if (challenge) return `challenge:${challenge}`;
  const { benchmark, env_config, n_episodes } = pinned.task;
  // Tries are counted by name, and a file that is renamed keeps its digest.
  const world = [benchmark, pinned.digest, episodeConfig(benchmark, env_config), n_episodes];
  if (pinned.renderer) world.push(pinned.renderer.revision);
  return `task:${digestBytes(encodeText(canonicalJson(world)))}`;
}

export class SeedSets {
  constructor(private readonly database: Database) {}

  /** The id of the set in use, which is made when first needed. */
  current(subject: Subject): string {
    const scope = scopeOf(subject);
    const row = this.database.get<{ id: string }>(
      "SELECT id FROM seed_sets WHERE scope = ? AND retired_at IS NULL",
      scope,
    );
    if (row) return row.id;
    const id = newId("seeds");
    const values = [id, scope, subject.challenge, subject.pinned.task.benchmark, now()];
    this.database.run("INSERT INTO seed_sets VALUES (?, ?, ?, ?, ?, NULL)", ...values);
    return id;
  }

  find(id: string): Pick<StoredSeedSet, "challenge" | "retiredAt"> | undefined {
    return this.database.get("SELECT challenge, retired_at AS retiredAt FROM seed_sets WHERE id = ?", id);
  }

  /** Newest first. */
  ofChallenge(name: string): Pick<StoredSeedSet, "id" | "retiredAt">[] {
    return this.database.all(
      "SELECT id, retired_at AS retiredAt FROM seed_sets WHERE challenge = ? ORDER BY rowid DESC",
      name,
    );
  }

  list(): StoredSeedSet[] {
    return this.database.all(`SELECT id, challenge, benchmark, created_at AS createdAt, retired_at AS retiredAt,
      (SELECT count(*) FROM attempts WHERE seed_set = seed_sets.id) AS attempts FROM seed_sets ORDER BY rowid`);
  }

  retire(sets: StoredSeedSet[]): StoredSeedSet[] {
    const retiredAt = now();
    this.database.transaction(() => {
      for (const { id } of sets) this.database.run("UPDATE seed_sets SET retired_at = ? WHERE id = ?", retiredAt, id);
    });
    return sets.map((set) => ({ ...set, retiredAt }));
  }
}
