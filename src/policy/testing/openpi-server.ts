import { once } from "node:events";
import { encode } from "@msgpack/msgpack";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { decodeFrame, encodeFrame } from "../openpi/frames.ts";

export function reply(shape, values, key = "actions") {
  return encodeFrame({ [key]: { dtype: "float32", shape, data: Float32Array.from(values) } });
}

/** A policy server on this machine that keeps its requests. It closes with the test. */
export async function serve(answer) {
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
