import type { Rng } from "../../../src/math/rng.ts";

export const VICTIMS = ["evaluator", "worker", "Redis"] as const;
export const MODES = ["batch", "session"] as const;
/** How far an attempt has got. */
export const STAGES = ["start", "1st quarter", "2nd quarter", "3rd quarter", "4th quarter"] as const;

export type Victim = (typeof VICTIMS)[number];
export type Mode = (typeof MODES)[number];

/** A kill or a spell of a full disk. It falls `afterMs` after an attempt of its mode is seen at its stage. */
export interface Blow {
  victim: Victim | "disk";
  mode: Mode;
  stage: number;
  afterMs: number;
  /** For how long the victim stays dead, or the disk full once the evaluator has noticed. */
  lastsMs: number;
  /** Whether the evaluator is killed while the disk is full. */
  endsInKill: boolean;
}

/** The three counts share no factor, so that many kills in a row hold each combination once. */
const KILLS_PER_ROUND = VICTIMS.length * MODES.length * STAGES.length;
const KILLS_PER_SPELL = 10;
/** Loading takes about a second, and an episode some milliseconds. */
const LATEST_MS = { start: 1000, later: 30 };

export function stageOf(done: number, total: number): number {
  return Math.ceil(((STAGES.length - 1) * done) / total);
}

/** Rounds of blows. Those of one round may fall in any order. */
export function planBlows(kills: number, rng: Rng): Blow[][] {
  function blow(victim: Blow["victim"], place: number, endsInKill = false): Blow {
    const stage = place % STAGES.length;
    const afterMs = rng.uniform(0, stage === 0 ? LATEST_MS.start : LATEST_MS.later);
    const lastsMs = rng.uniform(0, victim === "disk" ? 1500 : 300);
    return { victim, mode: MODES[place % MODES.length], stage, afterMs, lastsMs, endsInKill };
  }
  const first = rng.integer(KILLS_PER_ROUND);
  const rounds = Array.from({ length: Math.ceil(kills / KILLS_PER_ROUND) }, (): Blow[] => []);
  for (let kill = 0; kill < kills; kill++) {
    const round = rounds[Math.floor(kill / KILLS_PER_ROUND)];
    const add = (added: Blow): unknown => round.splice(rng.integer(round.length + 1), 0, added);
    add(blow(VICTIMS[(first + kill) % VICTIMS.length], first + kill));
    const spell = kill / KILLS_PER_SPELL;
    if (Number.isInteger(spell)) add(blow("disk", first + spell, spell % 3 === 2));
  }
  return rounds;
}
