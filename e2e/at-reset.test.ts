import { join } from "node:path";
import { expect, test } from "vitest";
import { benchwright, PROJECT } from "./support/cli.ts";

const cwd = join(PROJECT, "e2e/fixtures/success-at-reset");
const HELD = "body_above_z(cube, 0.1) already holds at reset (before any action) in 2 of 2 episodes";

test("run says that the goal held before any action, in its text and in its result, on any number of threads", async () => {
  const run = (...flags) => benchwright(["run", "b.yaml", "--policy", "zero", "--episodes", "2", ...flags], { cwd });
  expect((await run("--workers", "1")).stdout).toContain(`WARNING: ${HELD}`);
  expect((await run("--workers", "2", "--json")).json()).toMatchObject({
    success_rate: 1,
    warnings: [{ code: "success-at-reset", message: expect.stringContaining(HELD) }],
  });
});
