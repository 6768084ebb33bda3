import { readFileSync } from "node:fs";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { createFile, markers, problems, replace, validity, visit } from "./support/editor.ts";
import { expect, expectAccessible, test } from "./support/studio.ts";

test.use({ reducedMotion: "reduce", webgl: false });

const verdict = (page) => page.getByRole("status", { name: "Doctor's verdict" });
const button = (page, name) => page.getByRole("button", { name, exact: true });

/** The arm can lift its tool to 0.4 m, but not to 3 m. */
const spec = (height, steps) => `default_robot: arm7
max_steps: ${steps}
action: { type: end_effector }
init_state:
  - randomize: { type: uniform, joint: joint1, low: -0.2, high: 0.2 }
success:
  body_above_z: [tool, ${height}]
`;

test("cheap findings follow the typing", async ({ page, studio }) => {
  await visit(page, studio.url);
  await page.getByRole("tab", { name: "Doctor" }).click();
  await expect(verdict(page)).toHaveText(/^No findings in the starts/);

  await replace(page, "joint_above: [drawer_slide, $opening]", "joint_above: [drawer_slide, 0.5]");
  await expect
    .poll(() => markers(page))
    .toMatchObject([{ code: "unreachable", severity: "error", text: "joint_above" }]);
  await expect(problems(page)).toContainText("beyond the joint's range, -0.05 to 0.21 m");
  await expect(validity(page)).toHaveText("Valid spec");
  await expect(page.getByText("doctor: 1 error")).toBeVisible();

  await replace(page, "drawer_slide, 0.5", "drawer_slide, -0.02");
  await expect(page.getByRole("list", { name: "Findings" })).toContainText(/success-at-reset.* of 50 sampled starts/);
  await expectAccessible(page);

  await replace(page, "drawer_slide, -0.02", "drawer_slid, -0.02");
  await expect(button(page, "Check the benchmark")).toBeDisabled();
  await expect.poll(() => markers(page)).toMatchObject([{ code: "unknown-name" }]);
  await expect(page.getByText("doctor: ")).toBeHidden();
});

test("the full check can be cancelled, and finds what the command line does", async ({ page, studio }) => {
  await visit(page, studio.url);
  await createFile(page, "high.yaml", spec(3, 100_000));
  await page.getByRole("tab", { name: "Doctor" }).click();
  await button(page, "Check the benchmark").click();
  await expect(page.getByRole("tabpanel", { name: "Doctor" })).toContainText("Zero actions, episode 1 of 10");
  const worker = page.workers().find((each) => each.url().includes("doctor"));
  await Promise.all([worker.waitForEvent("close"), button(page, "Cancel the check").click()]);

  await replace(page, "100000", "10");
  await page.getByLabel("Plan where nothing else succeeds").uncheck();
  await button(page, "Check the benchmark").click();
  await expect(page.getByText("only the planner can tell")).toBeVisible();
  await expect(verdict(page)).not.toHaveClass("good");
  await page.getByLabel("Plan where nothing else succeeds").check();
  await button(page, "Check the benchmark").click();
  await expect(verdict(page)).toHaveText("1 warning in the full check.");
  await expect(page.getByRole("table", { name: "Episodes played" })).toContainText("Planner0 of 3");
  const checked = await benchwright(["check", "high.yaml", "--json"], {
    cwd: scratchFolder({ "high.yaml": spec(3, 10) }),
  });
  const [{ message, line, column }] = checked.json().files[0].diagnostics;
  expect(await markers(page)).toMatchObject([{ code: "unsolved", message, line, column }]);
});

test("the planner plays the same episode as in Node", async ({ page, studio }) => {
  await visit(page, studio.url);
  await createFile(page, "low.yaml", spec(0.4, 40));
  await page.getByLabel("Policy").selectOption("planner");
  await page.getByLabel("Episodes", { exact: true }).fill("1");
  await button(page, "Run").click();
  const result = page.getByRole("region", { name: "Practice result" });
  await expect(result).toContainText("1/1 succeeded");
  await expect(result).toContainText("Privileged");
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export JSON").click()]);
  const cwd = scratchFolder({ "low.yaml": spec(0.4, 40) });
  const inNode = await benchwright(["run", "low.yaml", "--policy", "planner", "--episodes", "1", "--json"], { cwd });
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).episodes).toEqual(inNode.json().episodes);
});
