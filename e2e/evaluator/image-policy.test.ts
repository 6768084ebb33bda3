import { expect, test } from "vitest";
import { RENDERER_REVISION } from "../../src/render/picture.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { serve } from "../support/evaluator.ts";
import { findGreenFiles } from "../support/examples.ts";
import { forThisTest } from "../support/for-this-test.ts";

test("a policy that was trained on MuJoCo's frames gets an official score whose audit bundle verifies", async () => {
  const folder = scratchFolder({ ...findGreenFiles(), "task.yaml": "benchmark: find-green\nn_episodes: 30\n" });
  const evaluator = await forThisTest(serve(["find-green.yaml"], { folder }));
  const submitted = await evaluator.cli(
    "submit task.yaml --policy policy.onnx --receipt receipt.json --json".split(" "),
  );
  await evaluator.cli(["seeds", "rotate", "--all"]);
  await evaluator.cli(["attempts", "show", submitted.json().attempt_id, "--audit", "audit.json"]);
  const { publicKey } = await evaluator.as().getSigningKey({});

  const verified = await benchwright(["verify", "audit.json", "--key", publicKey, "--json"], { cwd: folder });
  expect(verified.json()).toMatchObject({
    status: "verified",
    notes: [],
    receipt: { mode: "batch", renderer: { revision: RENDERER_REVISION } },
  });
  // The seeds are secret, so the score varies.
  expect(verified.json().receipt.metrics.success_rate).toBeGreaterThan(0.5);
});
