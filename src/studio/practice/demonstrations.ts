import { counted } from "../../core/counted.ts";
import { digestBytes } from "../../files/digest.ts";
import { encodeText } from "../../files/file-source.ts";
import type { HandResult } from "../../records/by-hand.ts";
import { ask } from "../language/language-client.ts";
import { nextSeed, type Showing, usePlayer } from "../preview/player-store.ts";
import { toast } from "../ui/toasts.ts";
import { newRun, type Run } from "./run.ts";
import { nextName, reviseRun, useRuns } from "./runs-store.ts";

/** Adds the episode on screen to the set of its benchmark and env_config, and starts the next seed. */
export async function keepDemonstration({ subject, info, seed, current }: Showing): Promise<void> {
  const { handActions: actions, outcome } = current;
  if (!actions || !outcome) return;
  const { bundle, envConfig } = subject;
  const driven = { scenario: info.scenario, seed, actions, steps: outcome.steps, stateHash: outcome.state_hash };
  const { result, trace } = await ask("recordByHand", bundle, envConfig, driven);
  const { episodes: _, ...facts } = result;
  const id = digestBytes(encodeText(JSON.stringify(facts)));
  await reviseRun(id, (stored) => {
    const earlier = stored?.result.episodes ?? [];
    if (earlier.some((each) => each.seed === seed && each.state_hash === outcome.state_hash)) return undefined;
    const slot = (earlier.at(-1)?.episode ?? -1) + 1;
    const set: HandResult = { ...result, episodes: [...earlier, { ...result.episodes[0], episode: slot }] };
    const run = stored ?? newRun({ id, ...nextName({ isByHand: true }), result, bundle });
    return { run: { ...run, result: set }, slot, trace };
  });
  const kept = useRuns.getState().shown?.result.episodes.length ?? 0;
  toast("good", `Kept. That makes ${counted(kept, "demonstration")}.`);
  if (usePlayer.getState().seed === seed) nextSeed();
}

export function removeDemonstration({ id }: Run, slot: number): Promise<void> {
  return reviseRun(id, (stored) => {
    const episodes = stored?.result.episodes.filter(({ episode }) => episode !== slot) ?? [];
    return stored && { run: { ...stored, result: { ...stored.result, episodes } }, slot };
  });
}
