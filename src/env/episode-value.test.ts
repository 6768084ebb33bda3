import { expect, test } from "vitest";
import { episodeValue } from "./episode-value.ts";
import { stagedEnv } from "./testing/staged-env.ts";

/** A force that is drawn again at every third step, pushes the cart, and is named in the instruction. */
function pushedCart(alsoDraws = false) {
  return stagedEnv((stage) => {
    const { physics } = stage;
    const other = episodeValue(stage, "other", (rng) => rng.random());
    const force = episodeValue(stage, "force", (rng) => rng.uniform(1, 2));
    const steps = physics.allocateMemory(1);
    function beforeStep() {
      if (alsoDraws) other.redraw();
      if (++steps[0] % 3 === 0) force.redraw();
      physics.data.qfrc_applied[0] = force.get();
    }
    return {
      hooks: [{ beforeStep }],
      instruction: () => `Resist ${force.get()} N.`,
      observation: [{ name: "force", size: 1, read: () => [force.get()] }],
    };
  });
}

function forces(env, action: number, steps: number) {
  return Array.from({ length: steps }, () => env.step([action]).observation.force[0]);
}

test("a hook acts before each step, with a value that the instruction can name", async () => {
  const env = await pushedCart();
  const [force] = env.reset({ seed: 1 }).observation.force;
  expect(env.instruction).toBe(`Resist ${force} N.`);
  env.step([0]);
  expect(env.physics.data.qvel[0]).toBeCloseTo((force * 0.02) / 2, 12);
  env.reset({ seed: 2 });
  expect(env.instruction).not.toBe(`Resist ${force} N.`);
});

test("draws follow the seed alone: not the actions, other values or earlier episodes", async () => {
  const [plain, busy] = [await pushedCart(), await pushedCart(true)];
  plain.reset({ seed: 4 });
  const drawn = forces(plain, 0, 9);
  expect(new Set(drawn).size).toBe(4);
  busy.reset({ seed: 3 });
  forces(busy, 1, 5);
  busy.reset({ seed: 4 });
  expect(forces(busy, -1, 9)).toEqual(drawn);
});

test("a checkpoint holds them", async () => {
  const env = await pushedCart();
  env.reset({ seed: 4 });
  forces(env, 0, 4);
  const restore = env.checkpoint();
  const first = [forces(env, 0, 6), env.summary().state_hash];
  restore();
  expect([forces(env, 0, 6), env.summary().state_hash]).toEqual(first);
});
