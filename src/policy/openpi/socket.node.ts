import NodeSocket from "ws";

export function openSocket(url: string, apiKey: string | undefined): WebSocket {
  const headers = apiKey === undefined ? {} : { Authorization: `Api-Key ${apiKey}` };
  // A server that hangs never answers a close, and would keep this process alive.
  const options = { headers, perMessageDeflate: false, closeTimeout: 1000 };
  return new NodeSocket(url, options) as unknown as WebSocket;
}
