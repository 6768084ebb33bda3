import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { decode } from "fast-png";
import { expect, it, onTestFinished } from "vitest";
import { memorySource } from "../../files/file-source.ts";
import { useSharedPacks } from "../../files/packs/testing/shared-packs.ts";
import { colourGap, PACK_ORIGINS, readFrames } from "../../render/testing/reference.ts";
import { evaluateBenchmark } from "../../runs/policy-runner.node.ts";
import { largestGap, open, recorded } from "../../suites/robosuite/testing/recordings.ts";
import { createPolicy } from "../create-policy.ts";
import { readPolicy } from "../read-policy.ts";
import { reply, serve } from "../testing/openpi-server.ts";

useSharedPacks({ libero: PACK_ORIGINS.libero, robosuite: PACK_ORIGINS.robosuite });

const TASK = "libero_object/pick_up_the_alphabet_soup_and_place_it_in_the_basket";
const CAMERAS = ["agentview", "robot0_eye_in_hand"];
const IMAGES = ["observation/image", "observation/wrist_image"];
const chunkServer = () => serve((socket) => socket.send(reply([10, 7], new Array(70).fill(0))));

async function askAsOpenpi(port: number, prompt: string, observation: object, imageOf: (camera: string) => unknown) {
  const images = CAMERAS.map((camera) => [
    `${camera}_image`,
    Buffer.from(imageOf(camera) as Uint8Array).toString("base64"),
  ]);
  const script = join(import.meta.dirname, "../testing/openpi_libero_client.py");
  const client = promisify(execFile)("python", [script, `${port}`, prompt]);
  client.child.stdin.end(JSON.stringify({ ...observation, ...Object.fromEntries(images) }));
  await client;
}

// MuJoCo 3.2.7's frames show the original's rollout after so many steps.
it.each([
  ["floor-a", 5],
  ["floor-b", 33],
])("openpi-libero sends what openpi's client sends of the original, at %s", async (moment, count) => {
  const { body_poses, init_index, steps } = recorded(`libero/rollouts/${TASK}`);
  // LIBERO's `task.language` comes from the file's name, and not from the sentence in the file.
  const language = TASK.split("/")[1].replaceAll("_", " ");
  const { env } = await open(`libero/${TASK}`, { envConfig: { obs_mode: "image", camera_size: 256 } });
  env.reset({ options: { init_index, body_poses, settle: false } });
  const { observation } = steps
    .slice(0, count)
    .map(({ action }) => env.step(action))
    .at(-1);

  const { server, seen, url } = await chunkServer();
  const policy = await createPolicy(await readPolicy(url, memorySource(new Map()), "openpi-libero"), { env });
  onTestFinished(() => policy.close());
  await policy.act(observation, { step: count, instruction: env.instruction } as never);
  const ask = (imageOf) => askAsOpenpi(server.address().port, language, steps[count - 1].obs, imageOf);
  const frames = readFrames("mujoco-3.2.7/index.json");
  await ask(
    (camera) => decode(readFileSync(frames.find(({ name }) => name.includes(`${moment}.${camera}`)).file)).data,
  );
  await ask((camera) => observation[`${camera}_image`]);

  const [ours, theirs, theirsOfOurFrames] = seen.requests;
  const outline = (request) => Object.entries<never>(request).map(([key, { dtype, shape }]) => [key, dtype, shape]);
  expect(outline(ours)).toEqual(outline(theirs));
  expect(ours.prompt).toBe(theirs.prompt);
  const stateGap = largestGap(ours["observation/state"].data, theirs["observation/state"].data);
  expect(stateGap).toBeLessThan(1e-5);
  for (const key of IMAGES) {
    const { error, psnr } = colourGap(ours[key].data, theirs[key].data);
    expect(error).toBeLessThanOrEqual(1);
    expect(psnr).toBeGreaterThanOrEqual(32);
    expect(colourGap(ours[key].data, theirsOfOurFrames[key].data).error).toBe(0);
  }
});

it("a recipe alone sets up a run: images of 256, ten steps of waiting, and five rows of each chunk", async () => {
  const { seen, url } = await chunkServer();
  const result = await evaluateBenchmark(`libero/${TASK}`, {
    policy: url,
    policyConfig: "openpi-libero",
    envConfig: { max_steps: 21 },
    nEpisodes: 1,
  });
  expect(result).toMatchObject({ env_config: { obs_mode: "image", camera_size: 256, settle_steps: 0, max_steps: 21 } });
  expect(seen.requests).toHaveLength(3);
});

it("lerobot-libero gives a Python class its keys, dtypes and shapes", async () => {
  const result = await evaluateBenchmark(`libero/${TASK}`, {
    policy: `${join(import.meta.dirname, "../testing/lerobot_policy.py")}:Policy`,
    policyConfig: "lerobot-libero",
    envConfig: { max_steps: 11 },
    nEpisodes: 1,
  });
  expect(result).toMatchObject({ n_faults: 0, episodes: [{ steps: 11 }] });
});
