import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SEEN_FILES } from "../../src/records/datasets/testing/seen-slider.ts";
import { decodeRecording } from "../../src/records/recording.ts";
import { benchwright, scratchFolder } from "../support/cli.ts";

/** A folder with `seen.bwr`, and with what that holds as `seen.json`, for Python to compare with. */
export async function recordSeen(episodes: number, files = {}) {
  const cwd = scratchFolder({ ...SEEN_FILES, ...files });
  const cli = (line: string, env = {}) => benchwright([...line.split(" "), "--json"], { cwd, env });
  await cli(`run seen.yaml --policy push.js --episodes ${episodes} --workers 1 --record seen.bwr`);
  const { result, traces } = decodeRecording(readFileSync(join(cwd, "seen.bwr")), "seen.bwr");
  const recorded = traces.map(({ actions, states }, at) => ({
    ...result.episodes[at],
    actions: [...actions],
    qpos: [...states.qpos],
    rewards: [...states.rewards.slice(1)],
  }));
  writeFileSync(join(cwd, "seen.json"), JSON.stringify(recorded));
  return { cwd, cli, recorded };
}
