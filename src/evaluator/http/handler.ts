import type { IncomingMessage, ServerResponse } from "node:http";
import { Code, type ConnectRouter, createContextValues } from "@connectrpc/connect";
import { type ConnectNodeAdapterOptions, connectNodeAdapter } from "@connectrpc/connect-node";
import { ERROR_CODE_HEADER } from "../../wire/client.ts";
import { withholdsFrom } from "../official/challenge-rules.ts";
import { CALLER, mayCall } from "../rpc/access.ts";
import { addDiscovery } from "../rpc/discovery.ts";
import { addRoutes, SERVICES } from "../rpc/routes.ts";
import type { Services } from "../services.ts";
import type { Caller } from "../store/tokens.ts";
import type { Handler, Request, Response } from "./listener.ts";
import { admit, type OriginRules } from "./origin-guard.ts";
import type { RateLimiter } from "./rate-limiter.ts";

export type Fallback = (request: IncomingMessage, response: ServerResponse) => void;

export interface HandlerOptions extends OriginRules {
  rate: RateLimiter;
  isServing(): boolean;
  fallback?: Fallback;
}

/** Health and reflection need no more than this. The other calls have bounds of their own. */
const DISCOVERY_BYTES = 16 * 1024;
/** Compressing an observation takes longer than sending it. */
const COMPRESS_FROM_BYTES = 512 * 1024;

const NEEDS_TOKEN = new Map(
  SERVICES.flatMap(({ typeName, methods }) =>
    methods.filter(({ localName }) => !mayCall(undefined, localName)).map(({ name }) => [`/${typeName}/${name}`, name]),
  ),
);

function send(response: Response, status: number, type: string, body: string): void {
  response.statusCode = status;
  response.setHeader("content-type", type);
  response.end(body);
}

/** Answers before the body is read, so that a stranger cannot make the evaluator hold or parse a large one. */
function refuseStranger(request: Request, response: Response): void {
  const message = request.headers.authorization
    ? "The evaluator does not know that token. It may have been revoked, or have ended at a restart."
    : "This call needs a token, sent as the header authorization: Bearer TOKEN.";
  const type = request.headers["content-type"] ?? "";
  const status = { "grpc-status": String(Code.Unauthenticated), "grpc-message": message };
  response.setHeader(ERROR_CODE_HEADER, "unauthenticated");
  if (type.startsWith("application/grpc-web"))
    for (const [name, value] of Object.entries(status)) response.setHeader(name, value);
  else if (type.startsWith("application/grpc")) response.addTrailers(status);
  if (type.startsWith("application/grpc")) send(response, 200, type, "");
  else send(response, 401, "application/json", JSON.stringify({ code: "unauthenticated", message }));
}

export function createHandler(services: Services, options: HandlerOptions): Handler {
  const { store, telemetry } = services;
  const { rate, isServing, fallback } = options;
  const callers = new WeakMap<object, Caller | undefined>();

  function describeTrouble(): string | undefined {
    return isServing() ? store.database.describeTrouble() : "stopping";
  }

  function routes(router: ConnectRouter): void {
    addRoutes(router, services, rate, isServing);
    addDiscovery(router, SERVICES, () => !describeTrouble());
  }

  const answer = connectNodeAdapter({
    routes,
    readMaxBytes: DISCOVERY_BYTES,
    compressMinBytes: COMPRESS_FROM_BYTES,
    // Ignoring a misspelt `n_episodes` or `target` would give a plausible wrong score.
    jsonOptions: { ignoreUnknownFields: false },
    contextValues: (request) => createContextValues().set(CALLER, callers.get(request)),
    // Node's HTTP/2 objects stand in for those of HTTP/1.
    fallback: fallback as ConnectNodeAdapterOptions["fallback"],
  });

  async function handle(request: Request, response: Response): Promise<void> {
    if (!admit(request, response, options)) return;
    const [path] = (request.url ?? "").split("?");
    if (path === "/healthz") {
      const trouble = describeTrouble();
      return send(response, trouble ? 503 : 200, "text/plain", `${trouble ?? "ok"}\n`);
    }

    const token = /^bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1];
    const caller = token === undefined ? undefined : store.tokens.identify(token);
    if (path === "/metrics") {
      const hideBatches = store.challenges.list().some((challenge) => withholdsFrom(challenge, caller));
      return send(response, 200, telemetry.registry.contentType, await telemetry.metrics({ hideBatches }));
    }
    const method = NEEDS_TOKEN.get(path);
    if (method && !caller) {
      telemetry.callEnded({ method, status: Code[Code.Unauthenticated] }, 0);
      return refuseStranger(request, response);
    }
    callers.set(request, caller);
    answer(request, response);
  }

  return (request, response) => {
    handle(request, response).catch((error) => {
      telemetry.log.error({ err: error }, "request failed");
      response.destroy();
    });
  };
}
