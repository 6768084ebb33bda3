import { once } from "node:events";
import { encode } from "@msgpack/msgpack";
import { describe, expect, it, onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { memorySource, textFiles } from "../../files/file-source.ts";
import { createPolicy } from "../create-policy.ts";
import { drivePolicy } from "../policy-driver.ts";
import { faultOf } from "../policy-fault.ts";
import { readPolicy } from "../read-policy.ts";
import { observation, spaces } from "../testing/spaces.ts";
import { decodeFrame, encodeFrame, NdArray } from "./frames.ts";

function reply(shape, values, key = "actions") {
  return encodeFrame({ [key]: new NdArray("<f4", shape, new Uint8Array(Float32Array.from(values).buffer)) });
}

async function serve(answer) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  const seen = { requests: [], authorization: undefined };
  server.on("connection", (socket, request) => {
    seen.authorization = request.headers.authorization;
    socket.send(encode({}));
    socket.on("message", (frame) => {
      seen.requests.push(decodeFrame(frame));
      answer(socket);
    });
  });
  onTestFinished(() => server.close());
  await once(server, "listening");
  return { server, seen, url: `ws://127.0.0.1:${server.address().port}` };
}

async function connect(url, config = "") {
  const choice = await readPolicy(url, memorySource(textFiles({ "pi.yaml": config })), "pi.yaml");
  const policy = await createPolicy(choice, { env: spaces });
  onTestFinished(() => policy.close());
  const next = drivePolicy(policy, spaces, 0);
  return async () => [...(await next(observation))];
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
    expect([...seen.requests[0]["observation/state"].numbers()]).toEqual([1, 2, 3, 4, 5]);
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
    expect(seen.requests[0].state.dtype).toBe("<f4");
    expect([...seen.requests[0].state.numbers()]).toEqual([4, 5, 1, 2, 3]);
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
