// Resident memory over many episodes with pictures, and at its peak while two workers run a suite of LIBERO.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createRenderer } from "../../../src/render/renderer.ts";
import { stage } from "../../../src/render/testing/reference.ts";
import { CLI, scratchFolder } from "../../support/cli.ts";
import { installedAmong } from "../speed/cases.ts";
import { median, report } from "../speed/figures.ts";

const MIB = 1024 * 1024;
const EPISODES = 1000;
/** No collection is forced, so each figure is the median of so many episodes. */
const READINGS = 200;

const FILES = {
  // A frame is drawn only when it is read.
  "look.js": `export const act = (seen) =>
    [seen.agentview_image[9000] / 2550, seen.robot0_eye_in_hand_image[9000] / 2550, 0, 0, 0, 0, -1];`,
  "peak.cjs": `process.on("exit", () => require("node:fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)));`,
};

/** Each episode is a reset and a step, with a picture after both. Returns the MiB after each. */
async function play(benchmark: string): Promise<number[]> {
  const { physics, env, close } = await stage({ benchmark });
  const renderer = await createRenderer(physics);
  const draw = () => renderer.render({ camera: "agentview", width: 128, height: 128 });
  const resident = Array.from({ length: EPISODES }, (_, seed) => {
    env.reset({ seed });
    draw();
    env.step(env.actionSpace.high);
    draw();
    return process.memoryUsage.rss() / MIB;
  });
  renderer.close();
  close();
  return resident;
}

/** Of the built command, in MiB. With two episodes of each task, both workers compile every scene. */
function peakOfSuite(suite: string): number {
  const cwd = scratchFolder(FILES);
  const config = JSON.stringify({ suite, task_id: "all", obs_mode: "image", camera_size: 256, max_steps: 5 });
  const run = ["run", "libero", "--policy", "look.js", "--workers", "2", "--episodes", "2", "--env-config", config];
  try {
    execFileSync(process.execPath, ["--require", "./peak.cjs", CLI, ...run], { cwd, stdio: "pipe" });
    return Number(readFileSync(join(cwd, "peak"), "utf8")) / 1024;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

for (const name of await installedAmong(["robosuite/Door"])) {
  // The door stands elsewhere in each episode, so nothing that is kept of one serves the next.
  const resident = await play(name);
  const [early, late] = [resident.slice(0, READINGS), resident.slice(-READINGS)].map(median);
  report(`${name}: ${Math.round(late)} MiB after ${EPISODES} episodes, ${Math.round(early)} at first`, late / early, {
    most: 1.1,
  });
}

if ((await installedAmong(["libero/libero_10"])).length > 0) {
  const peak = peakOfSuite("libero_10");
  report(`Two workers over libero_10 peak at ${Math.round(peak)} MiB. In GiB`, peak / 1024, { most: 2 });
}
