// The same adapter on MuJoCo 3.12.0, which made the recordings. Every gap that is allowed elsewhere closes here.
import { expect, test, vi } from "vitest";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { engineHandles } from "../../physics/engine/engine-physics.ts";
import type { TaskName } from "./names.ts";
import {
  agreementOf,
  KNOCKED_RING,
  OBSERVATION_BOUND,
  REWARD_BOUND,
  SETTLED_DIFFERENTLY,
} from "./testing/agreement.ts";
import { envOf, largestGap } from "./testing/recordings.ts";

vi.mock("@mujoco/mujoco", () => import("mujoco-3"));
vi.mock("../../physics/engine/engine-wasm.node.ts", async () => {
  const { readFile } = await import("node:fs/promises");
  const { createRequire } = await import("node:module");
  return { readEngineWasm: () => readFile(createRequire(import.meta.url).resolve("mujoco-3/mujoco.wasm")) };
});
// Its bindings cannot give arrays of booleans, which here only say what has a range.
vi.mock("../../physics/engine/read-index.ts", async (original) => {
  const { readIndex } = await original();
  const get = (model, key) => (/limited$/.test(key) ? [] : model[key]);
  return { readIndex: (model) => readIndex(new Proxy(model, { get })) };
});
// These two read the engine's memory by 4.1.0's layout.
vi.mock("../../physics/warnings.ts", () => ({
  Warnings: class {
    clear() {}
  },
}));
vi.mock("../../physics/engine/contacts.ts", () => ({
  ArenaContacts: class {
    count = 0;
  },
}));

useSharedPacks({ metaworld: "metaworld/assets" });

test.each(Object.keys(SETTLED_DIFFERENTLY) as TaskName[])(
  "%s agrees in full on the recordings' engine",
  async (task) => {
    const env = await envOf(task);
    expect(engineHandles(env.physics).mujoco.mj_versionString()).toBe("3.12.0");
    const { observed, captured, reward } = agreementOf(task, env);
    env.close();
    expect(Math.max(observed, captured)).toBeLessThan(OBSERVATION_BOUND);
    expect(reward).toBeLessThan(REWARD_BOUND);
  },
);

test("so does a ring that the peg knocks aside in disassemble's reset", async () => {
  const env = await envOf("disassemble");
  const { state } = env.reset({ options: { rand_vec: KNOCKED_RING.rand_vec } }).observation;
  env.close();
  expect(largestGap(state.slice(4, 11), KNOCKED_RING.pose["3.12.0"])).toBeLessThan(OBSERVATION_BOUND);
});
