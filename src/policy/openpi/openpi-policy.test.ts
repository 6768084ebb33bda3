import { describe, expect, it, onTestFinished } from "vitest";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { createPolicy } from "../create-policy.ts";
import { drivePolicy } from "../policy-driver.ts";
import { faultOf } from "../policy-fault.ts";
import { readPolicy } from "../read-policy.ts";
import { reply, serve } from "../testing/openpi-server.ts";
import { observation, spaces, withCamera } from "../testing/spaces.ts";

async function connect(url, config = "", world = { spaces, observation }) {
  const choice = await readPolicy(url, memorySource(textFiles({ "pi.yaml": config })), "pi.yaml");
  const policy = await createPolicy(choice, { env: world.spaces });
  onTestFinished(() => policy.close());
  const next = drivePolicy(policy, spaces, 0);
  return async () => [...(await next(world.observation))];
}

describe("an openpi policy", () => {
  it("sends the whole state and the instruction, and plays a chunk to its end", async () => {
    const { url, seen } = await serve((socket) => socket.send(reply([2, 2], [1, 2, 3, 4])));
    const act = await connect(url);
    expect([await act(), await act(), await act()]).toEqual([
      [1, 2],
      [3, 4],
      [1, 2],
    ]);
    expect(seen.requests).toHaveLength(2);
    expect(seen.requests[0].prompt).toBe("Go there.");
    expect([...seen.requests[0]["observation/state"].data]).toEqual([1, 2, 3, 4, 5]);
  });

  it("sends an image with its dtype and shape, and reads it once a chunk, if a key names it", async () => {
    const { url, seen } = await serve((socket) => socket.send(reply([3, 2], [1, 2, 3, 4, 5, 6])));
    const sent = { dtype: "uint8", shape: [1, 3, 1], data: Uint8Array.of(0, 7, 255) };
    const reads = [];
    for (const config of ["", "{keys: {wrist: image}, dtype: float32}", "keys: {state: goal}"]) {
      const camera = withCamera();
      const act = await connect(url, config, camera);
      for (let step = 0; step < 3; step++) await act();
      reads.push(camera.reads);
    }
    expect(reads).toEqual([1, 1, 0]);
    expect(seen.requests[0]).toStrictEqual({
      "observation/state": { dtype: "float64", shape: [5], data: Float64Array.of(1, 2, 3, 4, 5) },
      "observation/image": sent,
      prompt: "Go there.",
    });
    expect(seen.requests[1].wrist).toStrictEqual(sent);
  });

  it("follows its settings", async () => {
    const { url, seen } = await serve((socket) => socket.send(reply([2, 2], [1, 2, 3, 4], "plan")));
    const act = await connect(
      url,
      "{keys: {state: [goal, position], goal: goal}, dtype: float32, prompt_key: task, actions_key: plan, action_horizon: 1, api_key: k}",
    );
    expect([await act(), await act()]).toEqual([
      [1, 2],
      [1, 2],
    ]);
    expect(Object.keys(seen.requests[0])).toEqual(["state", "goal", "task"]);
    expect(seen.requests[0].state.dtype).toBe("float32");
    expect([...seen.requests[0].state.data]).toEqual([4, 5, 1, 2, 3]);
    expect(seen.authorization).toBe("Api-Key k");
  });

  it.each([
    ["raises", (socket) => socket.send("KeyError: 'image'"), "policy-server-error", /KeyError: 'image'/],
    ["dies", (socket) => socket.terminate(), "policy-server-lost", /was lost/],
    [
      "names its actions otherwise",
      (socket) => socket.send(reply([2], [0, 0], "act")),
      "policy-server-error",
      /keys are: act/,
    ],
    ["sends too few bytes", (socket) => socket.send(reply([2, 2], [0, 0])), "policy-server-error", /has 8 bytes/],
    ["sends noise", (socket) => socket.send(Uint8Array.of(0xc1)), "policy-server-error", /cannot be used/],
  ])("fails the run, for good, where the server %s", async (_, answer, code, message) => {
    const act = await connect((await serve(answer)).url);
    const failure = { code, message: expect.stringMatching(message) };
    await expect(act().catch(faultOf)).rejects.toMatchObject(failure);
    await expect(act().catch(faultOf)).rejects.toMatchObject(failure);
  });

  it("fails the run where the server stays silent", async () => {
    const { url } = await serve(() => {});
    await expect(connect(url, "timeout: 0.2").then((act) => act())).rejects.toMatchObject({
      code: "policy-server-timeout",
    });
  });

  it("fails at once where nothing listens", async () => {
    const { url, server } = await serve(() => {});
    await new Promise((closed) => server.close(closed));
    await expect(connect(url)).rejects.toMatchObject({
      code: "policy-server-lost",
      message: expect.stringMatching(/127.0.0.1:\d+ cannot be reached: .*ECONNREFUSED/),
    });
  });

  it("faults the episode on actions of the wrong width", async () => {
    const act = await connect((await serve((socket) => socket.send(reply([1, 4], [0, 0, 0, 0])))).url);
    expect(await act().catch(faultOf)).toMatchObject({ code: "bad-action" });
  });
});
