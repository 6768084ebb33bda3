// The most memory that `export` holds, for 200 episodes and for 2,000, in each format. It needs ffmpeg and a build.
// Arguments: the formats to measure.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { SLIDER_SCENE } from "../../src/runs/testing/slider.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";
import { report } from "./speed/figures.ts";

const COUNTS = [200, 2000];
const SPEC = `scene: slider.xml
max_steps: 50
instruction: Shake the puck.
observation: [{ type: joint_positions }, { type: joint_velocities }]
`;
const PICTURES = "--camera overview --size 32x32";
const FORMATS = process.argv.length > 2 ? process.argv.slice(2) : ["npz", "lerobot", "robomimic", "mp4"];

/** ffmpeg's own memory is not in it. */
const PRINT_PEAK = 'process.on("exit", () => console.error("peak", process.resourceUsage().maxRSS));';
const cwd = scratchFolder({ "peak.cjs": PRINT_PEAK, "slider.xml": SLIDER_SCENE, "shake.yaml": SPEC });

async function peakMib(line: string): Promise<number> {
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(cwd, "peak.cjs"))}` };
  const { status, stderr } = await benchwright(line.split(" "), { cwd, env });
  if (status !== 0) throw new Error(stderr);
  return Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;
}

try {
  for (const count of COUNTS) await peakMib(`run shake.yaml --policy random --episodes ${count} --record ${count}.bwr`);
  for (const format of FORMATS) {
    const peaks: number[] = [];
    for (const count of COUNTS)
      peaks.push(await peakMib(`export ${count}.bwr ${format}-${count} --format ${format} ${PICTURES}`));
    report(`${format}, ${peaks.map(Math.round).join(" MiB, then ")} MiB`, peaks[1] / peaks[0], { most: 1.2 });
  }
} finally {
  rmSync(cwd, { recursive: true });
}
