import { expect, test, vi } from "vitest";
import { MIB, resolveLimits } from "../limits.ts";
import { MemoryBudget } from "../sharing/memory-budget.ts";
import { Simulators } from "./simulators.ts";

const sizes = vi.hoisted(() => []);
vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: () => 16 }));
vi.mock("../../ipc/node-child.node.ts", () => ({ connectNode: () => () => ({ pid: sizes.push(0) - 1, kill() {} }) }));

test("100 envs of LIBERO's size fit in a submitter's share of an 8 GB host with many cores", async () => {
  const memory = new MemoryBudget(
    resolveLimits({ memory_mib: 6144 }),
    (pid) => sizes[pid] * MIB,
    () => 0,
  );
  const simulators = new Simulators(60, memory);
  const claim = { account: "ada", exclusive: false, work: "libero", use: "practice" } as const;
  for (let env = 0; env < 100; env++)
    await simulators.lease(claim, async ({ pid }) => (sizes[pid] += sizes[pid] ? 4 : 220));
  expect(simulators.count).toBeGreaterThan(4);
  expect(memory.bytes).toBeLessThan(2048 * MIB);
  simulators.close();
});
