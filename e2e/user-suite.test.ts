import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HERON } from "../src/robots/testing/user-arms.ts";
import { benchwright, PROJECT, scratchFolder } from "./support/cli.ts";

const MEMBERS = ["drawer-open", "reach", "lift", "pick-and-place", "stack"];

/** A bundled benchmark's folder as a user copies it, less the lines that choose its robot. */
function copyOf(name: string) {
  return [`${name}.yaml`, "scene.xml", "reference.ts"].map((file) => {
    const text = readFileSync(join(PROJECT, "public/benchmarks", name, file), "utf8");
    return [`tasks/${name}/${file}`, text.replace(/^(default_robot|supported_robots):.*\n/gm, "")];
  });
}

const files = {
  ...HERON,
  ...Object.fromEntries(MEMBERS.flatMap(copyOf)),
  "lab.yaml": `name: lab
benchmarks:
${MEMBERS.map((name) => `  ${name}: tasks/${name}/${name}.yaml`).join("\n")}
defaults:
  robots: { heron: heron/heron.robot.yaml }
  default_robot: heron
  supported_robots: [heron]
`,
};

test("a user's five benchmarks run with the user's arm, from a folder outside the project", async () => {
  const cwd = scratchFolder(files);
  const lint = await benchwright(["lint", "lab.yaml", "heron/heron.robot.yaml", "--json"], { cwd });
  expect(lint.json().files).toMatchObject([
    { kind: "suite", diagnostics: [{ severity: "warning", code: "unshared-safety-metric" }] },
    { kind: "robot", diagnostics: [] },
  ]);

  const run = await benchwright(
    ["run", "lab.yaml", "--policy", "reference", "--episodes", "1", "--workers", "1", "--json"],
    { cwd },
  );
  expect(run.json()).toMatchObject({
    env_config: { robot: "heron" },
    benchmarks: MEMBERS.map((name) => ({ benchmark: `lab/${name}`, n_episodes: 1, success_rate: 1 })),
  });
});

test("a wrong name in the robot file is placed in that file, with the likely one", async () => {
  const robot = "heron/heron.robot.yaml";
  const cwd = scratchFolder({ ...files, [robot]: HERON[robot].replace("motor8", "motr8") });
  const { status, stdout, stderr } = await benchwright(["run", "lab.yaml", "--episodes", "1"], { cwd });
  expect(status).toBe(1);
  expect(stdout + stderr).toContain(`${robot}:4:22: Unknown actuator "motr8". Did you mean "motor8"?`);
});
