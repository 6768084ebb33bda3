import { once } from "node:events";
import http from "node:http";
import http2 from "node:http2";
import net from "node:net";
import { BenchwrightError, messageOf } from "../../core/error.ts";

export type Request = http.IncomingMessage | http2.Http2ServerRequest;
export type Response = http.ServerResponse | http2.Http2ServerResponse;
export type Handler = (request: Request, response: Response) => void;

export interface ListenOptions {
  host: string;
  port: number;
  /** PEM text. */
  tls?: { cert: string; key: string };
}

export interface Listener {
  url: string;
  /** Takes no new connection. */
  stop(): void;
  dropConnections(): void;
}

/** No HTTP/1 method starts as the preface of HTTP/2 does. */
const HTTP2_START = "PRI";
const FIRST_BYTES_MS = 30_000;
/** Longer than a policy thinks between steps, so that a kept connection is not closed under its next call. */
const KEEP_ALIVE_MS = 20 * 60_000;
const HTTP2_OPTIONS = { maxSessionMemory: 256, settings: { maxConcurrentStreams: 1024 } };

/** Without TLS nothing negotiates the protocol, so the first bytes choose it. */
function cleartextServer(handler: Handler): net.Server {
  const first = http.createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, handler);
  const second = http2.createServer(HTTP2_OPTIONS, handler);
  // Node arms its timeouts for slow requests only on this event.
  first.emit("listening");

  const server = net.createServer({ noDelay: true }, (socket) => {
    const giveUp = (): unknown => socket.destroy();
    function choose(): void {
      const start: Buffer | null = socket.read(HTTP2_START.length);
      if (!start) return;
      socket.off("readable", choose).off("timeout", giveUp).setTimeout(0).unshift(start);
      (start.toString("latin1") === HTTP2_START ? second : first).emit("connection", socket);
    }
    socket.on("error", giveUp).on("readable", choose).setTimeout(FIRST_BYTES_MS, giveUp);
  });
  return server.on("close", () => first.close());
}

function secureServer(handler: Handler, tls: ListenOptions["tls"]): net.Server {
  try {
    return http2.createSecureServer({ ...HTTP2_OPTIONS, ...tls, allowHTTP1: true, noDelay: true }, handler);
  } catch (error) {
    throw new BenchwrightError("bad-tls", `Cannot use the TLS certificate and key: ${messageOf(error)}.`);
  }
}

/** Serves HTTP/1.1 and HTTP/2 on one port. */
export async function listen({ host, port, tls }: ListenOptions, handler: Handler): Promise<Listener> {
  const server = tls ? secureServer(handler, tls) : cleartextServer(handler);
  const sockets = new Set<net.Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });

  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") {
      throw new BenchwrightError("port-in-use", `Port ${port} is in use. Pass another --port, or 0 for any free one.`);
    }
    throw new BenchwrightError("cannot-listen", `Cannot listen on ${host}, port ${port}: ${messageOf(error)}.`);
  }

  const bound = (server.address() as net.AddressInfo).port;
  return {
    url: `${tls ? "https" : "http"}://${net.isIPv6(host) ? `[${host}]` : host}:${bound}`,
    stop: () => server.close(),
    dropConnections() {
      for (const socket of sockets) socket.destroy();
    },
  };
}
