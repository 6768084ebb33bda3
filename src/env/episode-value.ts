import { createRng, type Rng } from "../math/rng.ts";
import type { Stage } from "./stage.ts";

/** Something that is drawn for each episode, and perhaps again within it, such as a command. */
export interface EpisodeValue<Value> {
  get(): Value;
  redraw(): void;
}

/**
 * The nth draw follows from the seed, `name` and n alone. So no other draw and no action changes it, and a snapshot
 * need hold only n.
 */
export function episodeValue<Value>(stage: Stage, name: string, draw: (rng: Rng) => Value): EpisodeValue<Value> {
  const redraws = stage.physics.allocateMemory(1);
  let last: { seed: bigint; count: number; value: Value } | undefined;
  return {
    get() {
      const [{ seed }, count] = [stage.episode, redraws[0]];
      if (last?.seed !== seed || last.count !== count)
        last = { seed, count, value: draw(createRng(seed, `value ${count} of ${name}`)) };
      return last.value;
    },
    redraw() {
      redraws[0]++;
    },
  };
}
