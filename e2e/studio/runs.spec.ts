import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { decodeRecording } from "../../src/records/recording.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { drop, openFile, replace, setText } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";
import {
  afterEdit,
  button,
  downloadBy,
  expectStep,
  goToStep,
  openPaused,
  pressKey,
  RAIL,
  runInPanel,
  viewport,
} from "./support/viewport.ts";

test.use({ webgl: false });

const RELEASED = join(import.meta.dirname, "../fixtures/released");
const runs = (page) => page.getByLabel("Shown run").locator("option");
const policy = (page) => page.getByRole("combobox", { name: "Policy" });

test("runs outlive the page with their text, and the panel does what was meant", async ({ page, studio }) => {
  await openPaused(page, studio.url, RAIL);

  await test.step("a double click on Run makes one run", async () => {
    await policy(page).selectOption("rail/timid.ts");
    await page.getByRole("spinbutton", { name: "Episodes" }).fill("3");
    await button(page, "Run").dblclick({ delay: 30 });
    await expect(runs(page)).toHaveText(["Run 1: timid.ts"]);
    await expect(page.getByRole("list", { name: "Why episodes failed" })).toHaveText(
      "3 ×distance_less_than(puck, goal, 0.3) never held.",
    );
  });

  await test.step("a reload keeps the policy, the run, its name and its text", async () => {
    await button(page, "Name the run").click();
    await page.getByRole("textbox", { name: "Name" }).fill("<b>half</b>");
    await page.keyboard.press("Enter");
    await openFile(page, "rail/timid.ts");
    await setText(page, "export const act = () => [0];");
    await runInPanel(page, { policy: "rail/timid.ts", episodes: 1 });
    await page.getByLabel("Shown run").selectOption("<b>half</b>: timid.ts");
    await expect(page.getByText("0/3 succeeded")).toBeVisible();
    await page.reload();
    await expect(policy(page)).toHaveValue("rail/timid.ts");
    await expect(runs(page)).toHaveText(["Run 2: timid.ts", "<b>half</b>: timid.ts"]);
    await expect(viewport(page)).toHaveAttribute("data-ready", "true");
    await page.getByRole("slider", { name: "Timeline" }).press("End");
    await expect(viewport(page)).toContainText("It came within 0.3 m");
    await button(page, "Replay episode 2").click();
    await expect(viewport(page)).toContainText("It came within 0.0475 m");
    await button(page, "Show what it ran").click();
    await page.getByRole("dialog").getByLabel("File").selectOption("Policy: timid.ts");
    await expect(page.getByRole("dialog")).toContainText(RAIL["timid.ts"]);
    await page.keyboard.press("Escape");
  });

  await test.step("deleting a run leaves the files that another shares", async () => {
    await button(page, "Delete the run").click();
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await expect(runs(page)).toHaveText(["Run 2: timid.ts"]);
    const { bundle } = decodeRecording((await downloadBy(page, "Export Recording")).bytes, "");
    expect(Buffer.from(bundle.files.get("scene.xml")).toString()).toBe(RAIL["scene.xml"]);
  });

  await test.step("a server without an address runs nothing", async () => {
    await policy(page).selectOption("openpi server…");
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect(page.getByText("Give the server's address")).toBeVisible();
    await expect(runs(page)).toHaveCount(1);
  });

  await test.step("released results and recordings are dropped together, past a damaged one", async () => {
    const damaged = join(scratchFolder(), "damaged.bwr");
    writeFileSync(damaged, readFileSync(join(RELEASED, "touch.bwr")).subarray(0, 999));
    const files = [join(RELEASED, "drawer-open.bwr"), damaged, join(RELEASED, "drawer-open.result.json")];
    await drop(page, files);
    await expect(runs(page)).toHaveText([/^drawer-open.result.json/, /^drawer-open.bwr/, /^Run 2/]);
    await expect(page.getByText("damaged.bwr is not a readable recording")).toBeVisible();
    await page.getByLabel("Compare with").selectOption({ index: 1 });
    await expect(page.getByRole("region", { name: "Comparison" })).toBeVisible();
    await drop(page, [files[0]]);
    await expect(viewport(page)).toContainText("drawer-open.bwr: reference, episode 0");
    await expect(runs(page)).toHaveCount(3);
  });

  await test.step("a run that cannot be stored is still shown, with a warning", async () => {
    await page.evaluate(() => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    });
    await runInPanel(page, { policy: "reference", episodes: 1 });
    await expect(page.getByText("The browser's storage is full. This run will be gone")).toBeVisible();
    await button(page, "Replay episode 0").click();
    await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
  });
});

test("episodes driven by hand are kept one after another, exported, and never scored", async ({ page, studio }) => {
  await openPaused(page, studio.url, RAIL);
  await pressKey(page, "m");
  for (const count of ["1 demonstration", "2 demonstrations", "3 demonstrations"]) {
    await expect(page.getByRole("list", { name: "Driving keys" })).toBeVisible();
    await expectStep(page, 0);
    await page.keyboard.down("w");
    await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
    await page.keyboard.up("w");
    await button(page, "Keep as a demonstration").dblclick();
    await expect(page.getByRole("region", { name: "Demonstrations" })).toContainText(count);
  }
  await button(page, "Remove demonstration 1").dblclick();
  await expect(page.getByRole("region", { name: "Demonstrations" })).toContainText("2 demonstrations");
  await page.reload();
  await button(page, "Replay episode 2").click();
  await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
  await expect(page.getByRole("button", { name: /^Export (JSON|CSV)/ })).toHaveCount(0);
  await expectAccessible(page);

  const cwd = scratchFolder();
  const { bytes } = await downloadBy(page, "Export Recording");
  writeFileSync(join(cwd, "hand.bwr"), bytes);
  const { result } = decodeRecording(bytes, "");
  expect(result.episodes.map(({ seed, steps, success }) => [seed, steps, success])).toEqual([
    [0, 39, true],
    [2, 39, true],
  ]);
  expect(result).not.toHaveProperty("success_rate");
  const [exported, replayed, compared] = await Promise.all(
    ["export hand.bwr hand.npz", "replay hand.bwr", "compare hand.bwr hand.bwr"].map((line) =>
      benchwright(line.split(" "), { cwd }),
    ),
  );
  expect([exported.status, replayed.status, compared.status]).toEqual([0, 0, 1]);
  expect(compared.stderr).toContain("They are no score.");
  for (const out of ["hand.hdf5", "hand"])
    expect((await benchwright(["export", "hand.bwr", out, "--json"], { cwd })).json()).toMatchObject({ n_episodes: 2 });
});

test.describe(() => {
  test.use({ webgl: true, viewport: { width: 1024, height: 700 } });

  test("the episode on screen outlasts a passing value, a click during its video, and an edit", async ({
    page,
    studio,
  }) => {
    await openPaused(page, studio.url, RAIL);

    await test.step("a value that is passed while typing keeps the paused step", async () => {
      await goToStep(page, 30);
      await afterEdit(page, () => replace(page, "max_steps: 50", "max_steps: 4"));
      await expectStep(page, 4);
      await afterEdit(page, () => replace(page, "max_steps: 4", "max_steps: 49"));
      await expectStep(page, 30);
    });

    await test.step("an episode that is clicked while a video is being saved is shown after it", async () => {
      await runInPanel(page, { policy: "rail/timid.ts", episodes: 1 });
      await policy(page).selectOption("reference");
      await page.getByRole("slider", { name: "Timeline" }).press("End");
      await expect(viewport(page)).toContainText("Succeeded in 39 steps.");
      await page.getByLabel("Speed").selectOption("2×");
      await button(page, "Replay episode 0").evaluate((episode: HTMLElement) => {
        const { encode } = VideoEncoder.prototype;
        let frames = 0;
        VideoEncoder.prototype.encode = function (...parameters) {
          if (++frames === 2) episode.click();
          encode.apply(this, parameters);
        };
      });
      const { bytes } = await downloadBy(page, "Save a video");
      const { ALL_FORMATS, BufferSource, Input } = await import("mediabunny");
      const track = await new Input({ source: new BufferSource(bytes), formats: ALL_FORMATS }).getPrimaryVideoTrack();
      // 0.78 s at twice the speed and 30 frames a second, and the start. The clicked episode would end at 16.
      expect((await track.computePacketStats()).packetCount).toBe(13);
      await expect(viewport(page)).toContainText("Run 1: timid.ts, episode 0");
    });

    await test.step("an edit judges the failed episode anew", async () => {
      await goToStep(page, 20);
      await afterEdit(page, () => replace(page, "goal, 0.3", "goal, 0.4"));
      await expect(viewport(page)).toContainText("Run 1: timid.ts, episode 0");
      await expect(viewport(page)).toContainText("Succeeded in 45 steps.");
      await expectStep(page, 20);
    });
  });
});
