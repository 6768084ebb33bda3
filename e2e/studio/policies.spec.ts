import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import sirv from "sirv";
import { textFiles } from "../../src/files/file-source.ts";
import { onnxModel, TYPES } from "../../src/policy/testing/onnx-model.ts";
import { shareFragment } from "../../src/studio/workspace/share-link.ts";
import { benchwright, PROJECT, scratchFolder } from "../support/cli.ts";
import { editorShows } from "./support/editor.ts";
import { expect, test } from "./support/studio.ts";
import { exportedResult, RAIL, runInPanel, viewport } from "./support/viewport.ts";

const model = onnxModel({
  inputs: { obs: [1, 2] },
  outputs: { action: { dims: [1, 1], type: "float16" } },
  nodes: [
    ["MatMul", ["obs", "W"], "sum"],
    ["Sigmoid", ["sum"], "gate"],
    ["Tanh", ["gate"], "full"],
    ["Cast", ["full"], "action", { to: TYPES.float16 }],
  ],
  weights: { W: { dims: [2, 1], values: [3.3, -0.7], file: "net.weights" } },
});

const files = textFiles({
  ...RAIL,
  "net.onnx.yaml": "observation: [qpos, qvel]",
  // The host's own sin, exp and pow differ between Node and Chromium.
  "wavy.ts": `export function act(observation, { episode, step }) {
    if (episode === 1 && step === 7) for (;;) {}
    if (episode === 2 && step === 7) (function deeper() { deeper(); })();
    return [Math.sin(step + observation.qpos[0]) * Math.exp(-Math.random()) ** 1.3];
  }`,
})
  .set("net.onnx", model)
  .set("net.weights", new Uint8Array(Float32Array.of(3.3, -0.7).buffer));

test.use({ webgl: false });

test("scripts and ONNX models give Node's results on a static host, which serves the runtime on demand and only once", async ({
  page,
}) => {
  const asked = [];
  const serve = sirv(join(PROJECT, "dist"));
  const host = createServer((request, response) => {
    asked.push(request.url);
    serve(request, response);
  }).listen(0, "127.0.0.1");
  await once(host, "listening");
  try {
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(`http://127.0.0.1:${host.address().port}/studio/${shareFragment(files, "rail.yaml")}`);
    await expect(viewport(page)).toHaveAttribute("data-ready", "true");
    await editorShows(page, "rail.yaml");
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    const cwd = scratchFolder(Object.fromEntries(files));

    for (const [policy, faults] of [
      ["wavy.ts", 2],
      ["net.onnx", 0],
    ]) {
      expect(asked.filter((path) => /ort-wasm/.test(path))).toEqual([]);
      await runInPanel(page, { policy: `rail/${policy}`, episodes: 4 });
      const inNode = await benchwright(`run rail.yaml --policy ${policy} --episodes 4 --workers 1 --json`.split(" "), {
        cwd,
      });
      expect(await exportedResult(page)).toMatchObject({ n_faults: faults, episodes: inNode.json().episodes });
    }
    expect(asked.some((path) => /ort-wasm/.test(path))).toBe(true);
  } finally {
    host.closeAllConnections();
    host.close();
  }

  await (await page.context().newCDPSession(page)).send("Network.clearBrowserCache");
  await page.reload();
  await editorShows(page, "rail.yaml");
  await expect(page.getByLabel("Shown run").locator("option")).toHaveCount(2);
  await runInPanel(page, { policy: "rail/net.onnx", episodes: 1 });
  expect(await exportedResult(page)).toMatchObject({ n_faults: 0 });
});
