import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { decodeRecording } from "../src/records/recording.ts";
import { benchwright } from "./support/cli.ts";
import { exampleFolder } from "./support/examples.ts";

it.each([
  ["go1", 10.03],
  ["g1", 8.78],
])("Playground's %s policy walks for 10 s to within 15 percent of x = %d", async (name, expected) => {
  const cwd = exampleFolder(name);
  const line = `run ${name}-walk.yaml --policy ${name}_policy.onnx --episodes 2 --workers 1 --record walk.bwr --json`;
  expect((await benchwright(line.split(" "), { cwd })).json()).toMatchObject({
    n_success: 2,
    avg_steps: 500,
    env_config: { vx: 1, vy: 0, wz: 0 },
  });
  for (const { states } of decodeRecording(readFileSync(join(cwd, "walk.bwr")), "walk.bwr").traces) {
    const x = states.qpos[(states.qpos.length / 501) * 500];
    expect(Math.abs(x / expected - 1)).toBeLessThan(0.15);
  }
});

it.each([
  ["go1", { steps: 500, failure: false }],
  ["g1", { failure: true }],
  ["humanoid", { failure: true }],
])("the %s example does nothing useful under zero actions", async (name, ending) => {
  const { json } = await benchwright(`run ${name}-walk.yaml --policy zero --episodes 2 --workers 1 --json`.split(" "), {
    cwd: exampleFolder(name),
  });
  const { episodes } = json();
  expect(episodes).toMatchObject(Array(2).fill({ success: false, ...ending }));
  expect(episodes[0].steps).toBeGreaterThan(10);
  expect(episodes[0].state_hash).not.toBe(episodes[1].state_hash);
});
