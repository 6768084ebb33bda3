import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decode, encode } from "@msgpack/msgpack";
import { WebSocketServer } from "ws";
import { decodeRecording, encodeRecording } from "../../src/records/recording.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { drop, openFile, replace, setText, visit } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";
import {
  afterEdit,
  button,
  downloadBy,
  expectStep,
  exportedResult,
  openPaused,
  RAIL,
  RAIL_SCENE,
  RAIL_SPEC,
  runInPanel,
  viewport,
} from "./support/viewport.ts";

test.use({ webgl: false });

const result = (page) => page.getByRole("region", { name: "Practice result" });

test("one seed gives one state_hash in Chromium and in Node, whatever the workers and the order", async ({
  page,
  studio,
}) => {
  const inNode = (
    await benchwright(["run", "drawer-open", "--policy", "reference", "--episodes", "4", "--json"])
  ).json();
  const hashes = ({ episodes }) => episodes.map((episode) => episode.state_hash);
  expect(new Set(hashes(inNode)).size).toBe(4);

  await page.emulateMedia({ reducedMotion: "reduce" });
  await visit(page, studio.url);
  await expect(viewport(page)).toHaveAttribute("data-benchmark", "drawer-open");
  await runInPanel(page, { policy: "reference", episodes: 1, seed: 3 });
  expect(hashes(await exportedResult(page))).toEqual([hashes(inNode)[3]]);
  for (const workers of [1, 2]) {
    await runInPanel(page, { policy: "reference", episodes: 4, workers });
    expect(await exportedResult(page)).toEqual(inNode);
  }
  await page.getByRole("slider", { name: "Timeline" }).press("End");
  await expect(viewport(page)).toHaveAttribute("data-state-hash", hashes(inNode)[0]);
});

test("runs, explains, compares, exports and reopens practice episodes", async ({ page, studio }) => {
  await openPaused(page, studio.url, RAIL);
  await runInPanel(page, { policy: "reference", episodes: 10 });
  await expect(result(page)).toContainText(["100%10/10 succeededPractice95% interval 72.2% to 100%"]);
  await runInPanel(page, { policy: "rail/timid.ts", episodes: 10 });
  await expect(result(page)).toContainText("0/10 succeeded");

  await test.step("a click replays an episode and says why it failed", async () => {
    await page.getByRole("table", { name: "Episodes" }).getByRole("row").nth(3).click();
    await expect(viewport(page)).toContainText("Practice replayRun 2: timid.ts, episode 2");
    // At 0.5 N the puck ends at 0.2525 m, which is 0.3475 m from the goal.
    await button(page, "distance_less_than(puck, goal, 0.3) never held. It came within 0.0475 m, at step 50.").click();
    await expectStep(page, 50);
    await expectAccessible(page);
  });

  await test.step("two runs are compared in pairs", async () => {
    await page.getByLabel("Compare with").selectOption("Run 1: reference");
    const comparison = page.getByRole("region", { name: "Comparison" });
    await expect(comparison.getByRole("row", { name: "Success" })).toContainText("100%0%−100 points");
    // 2 × 0.5¹⁰.
    await expect(comparison).toContainText("p = 0.00195");
    await expectAccessible(page);
  });

  const folder = scratchFolder();
  await test.step("the exports are the command line's files", async () => {
    expect((await downloadBy(page, "Export CSV")).bytes.toString().trim().split("\n")).toHaveLength(11);
    writeFileSync(join(folder, "timid.bwr"), (await downloadBy(page, "Export Recording")).bytes);
    expect((await benchwright(["replay", "timid.bwr", "--json"], { cwd: folder })).json().matches).toBe(true);
  });

  await test.step("an edited script is what runs, and a run can be cancelled", async () => {
    await openFile(page, "rail/timid.ts");
    await setText(
      page,
      'export function act(_, { step }) { if (step === 0) console.log("<b>hello</b>"); return [1]; }',
    );
    await runInPanel(page, { policy: "rail/timid.ts", episodes: 2 });
    await expect(result(page)).toContainText("2/2 succeeded");
    await page.getByText("What the policy printed").click();
    await expect(page.getByText("[0] <b>hello</b>")).toBeVisible();

    await openFile(page, "rail/rail.yaml");
    await afterEdit(page, () => replace(page, "max_steps: 50", "max_steps: 5000"));
    await expect(page.getByText("This run is of another version of rail")).toBeVisible();
    await page.getByRole("combobox", { name: "Policy" }).selectOption("zero");
    await page.getByRole("spinbutton", { name: "Episodes" }).fill("1000");
    await button(page, "Run").click();
    await expect(page.getByText(/^[1-9]\d* of 1000 done/)).toBeVisible();
    await button(page, "Cancel").click();
    await expect(page.getByRole("progressbar", { name: "Practice episodes" })).toBeHidden();
    await expect(page.getByLabel("Shown run").locator("option")).toHaveCount(3);
  });

  await test.step("a run that follows a keystroke at once is of the new text", async () => {
    await page.getByRole("spinbutton", { name: "Episodes" }).fill("1");
    await page.evaluate(
      (text) => {
        monaco.editor.getEditors()[0].setValue(text);
        document.querySelector<HTMLFormElement>(".practice-form").requestSubmit();
      },
      RAIL_SPEC.replace("max_steps: 50", "max_steps: 7"),
    );
    await expect(result(page)).toContainText("7Mean steps");
  });

  await test.step("a dropped recording plays its own benchmark and states, wherever its actions now lead", async () => {
    const recording = decodeRecording(readFileSync(join(folder, "timid.bwr")), "timid.bwr");
    // With twice the force, which is what a fix could make of its actions, the puck would arrive at step 39.
    for (const { actions } of recording.traces) actions.fill(1);
    recording.result.revision = 2;
    writeFileSync(join(folder, "timid.bwr"), encodeRecording(recording));
    await drop(page, [join(folder, "timid.bwr")]);
    await expect(viewport(page)).toContainText("timid.bwr: timid.ts, episode 0");
    await expect(viewport(page)).toContainText("No success in 50 steps.");
    await button(page, "distance_less_than(puck, goal, 0.3) never held. It came within 0.0475 m, at step 50.").click();
    await expectStep(page, 50);
    await expect(result(page)).toContainText("0/10 succeeded");
    await page.getByLabel("Compare with").selectOption("Run 1: reference");
    await expect(page.getByText("revisions 1 and 2")).toBeVisible();
  });

  await test.step("a recording can also be picked", async () => {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open results or recordings" }).click();
    const buffer = readFileSync(join(folder, "timid.bwr"));
    await (await chooser).setFiles({ name: "picked.bwr", mimeType: "application/zip", buffer });
    await expect(viewport(page)).toContainText("picked.bwr: timid.ts, episode 0");
  });
});

test("runs a suite, and shows the member that is picked", async ({ page, studio }) => {
  const far = "far_between_the_plate_and_the_ramekin_and_then_the_top_drawer";
  await openPaused(page, studio.url, {
    "rails.yaml": `name: rails\nbenchmarks: { near: near.yaml, ${far}: far.yaml }\n`,
    "near.yaml": RAIL_SPEC,
    "far.yaml": RAIL_SPEC.replace("goal, 0.3", "goal, 0.01"),
    "push.ts": RAIL["push.ts"],
    "scene.xml": RAIL_SCENE,
  });
  await page.getByLabel("Member of the suite").selectOption(far);
  await expect(page.getByLabel("Member of the suite")).toHaveValue("1");
  await page.getByRole("slider", { name: "Timeline" }).press("End");
  await expect(viewport(page)).toContainText("No success in 50 steps.");

  await runInPanel(page, { policy: "reference", episodes: 2, workers: 2 });
  await expect(result(page)).toContainText("50%2/4 succeeded");
  await expect(page.getByRole("table", { name: "Members" }).getByRole("row", { name: "far" })).toContainText("0/2");
  expect(
    await page
      .getByRole("tabpanel", { name: "Practice" })
      .locator(".practice")
      .evaluate((panel) => panel.scrollWidth - panel.clientWidth),
  ).toBe(0);
  await button(page, "Replay rails/near 1").click();
  await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
});

test("shows no rate of success where none is defined", async ({ page, studio }) => {
  const spec = RAIL_SPEC.replace(/success:\n.*\n/, "metric_name: episode_reward\n");
  await openPaused(page, studio.url, { ...RAIL, "rail.yaml": spec });
  await runInPanel(page, { policy: "zero", episodes: 2 });
  await runInPanel(page, { policy: "reference", episodes: 2 });
  await expect(result(page)).toContainText(/^PracticeNo success is defined/);
  await expect(page.getByRole("table", { name: "Episodes" }).getByRole("cell", { name: "ended" })).toHaveCount(2);
  await page.getByRole("slider", { name: "Timeline" }).press("End");
  await expect(viewport(page)).toContainText("Ended after 50 steps. No success is defined.");
  await page.getByLabel("Compare with").selectOption("Run 1: zero");
  const comparison = page.getByRole("region", { name: "Comparison" });
  await expect(comparison).toContainText("Reward");
  await expect(comparison).not.toContainText(/succe/i);
  await page.getByRole("tab", { name: "Submit" }).click();
  const form = page.getByRole("form", { name: "Submission" });
  await form.getByLabel("Episodes").fill("2");
  await form.getByRole("button", { name: "Submit" }).click();
  const others = page.getByRole("table", { name: "Other metrics" });
  await expect(others).toContainText("episode_length");
  await expect(page.getByRole("region", { name: "Official result" })).not.toContainText("success_rate");
});

test("takes its actions from a policy server", async ({ page, studio }) => {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const prompts = new Set();
  server.on("connection", (socket) => {
    socket.send(encode({}));
    socket.on("message", (frame) => {
      prompts.add(decode(frame, { mapKeyConverter: String }).prompt);
      socket.send(encode({ actions: [[1], [1], [1]] }));
    });
  });
  await once(server, "listening");
  try {
    await openPaused(page, studio.url, { ...RAIL, "rail.yaml": `${RAIL_SPEC}instruction: Reach the goal.\n` });
    await page.getByRole("combobox", { name: "Policy" }).selectOption("openpi server…");
    await page.getByLabel("Address").fill(`ws://127.0.0.1:${server.address().port}`);
    await page.getByRole("spinbutton", { name: "Episodes" }).fill("2");
    await button(page, "Run").click();
    await expect(result(page)).toContainText("2/2 succeeded");
    await page.getByRole("slider", { name: "Timeline" }).press("End");
    await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
    expect([...prompts]).toEqual(["Reach the goal."]);
  } finally {
    await page.close();
    server.close();
  }
});
