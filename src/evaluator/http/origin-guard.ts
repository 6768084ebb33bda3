import { isIP } from "node:net";
import { cors } from "@connectrpc/connect";
import { ERROR_CODE_HEADER } from "../../wire/client.ts";
import type { Request, Response } from "./listener.ts";

export interface OriginRules {
  /** The address that the evaluator listens on. */
  host: string;
  /** Origins of pages that may call it, besides its own. */
  allowedOrigins: readonly string[];
  /** Names that it answers to on loopback, such as a reverse proxy's. */
  allowedHosts: readonly string[];
}

export function isLoopback(host: string): boolean {
  return host === "localhost" || host === "::1" || (isIP(host) === 4 && host.startsWith("127."));
}

function refusalOf({ headers }: Request, rules: OriginRules): string | undefined {
  const authority = String(headers[":authority"] ?? headers.host).toLowerCase();
  const hostname = authority.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1");
  // A page that points its own name at 127.0.0.1 is of the same origin to the browser, but sends that name.
  const isOwnName = hostname === "localhost" || isIP(hostname) !== 0 || rules.allowedHosts.includes(hostname);
  if (isLoopback(rules.host) && !isOwnName) return "This evaluator does not answer to that name. See --allow-host.";

  const { origin } = headers;
  if (origin === undefined || origin.replace(/^https?:\/\//, "") === authority) return undefined;
  if (rules.allowedOrigins.includes(origin)) return undefined;
  return "Pages of that origin may not use this evaluator. See --allow-origin.";
}

/** Refuses foreign pages and answers the preflights of allowed ones. Returns whether the request goes on. */
export function admit(request: Request, response: Response, rules: OriginRules): boolean {
  const refusal = refusalOf(request, rules);
  if (refusal) {
    response.statusCode = 403;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ code: "permission_denied", message: refusal }));
    return false;
  }

  const { origin } = request.headers;
  if (origin === undefined) return true;
  response.setHeader("vary", "origin");
  response.setHeader("access-control-allow-origin", origin);
  response.setHeader("access-control-expose-headers", [...cors.exposedHeaders, ERROR_CODE_HEADER].join(", "));
  if (request.method !== "OPTIONS") return true;

  response.statusCode = 204;
  response.setHeader("access-control-allow-methods", cors.allowedMethods.join(", "));
  response.setHeader("access-control-allow-headers", [...cors.allowedHeaders, "authorization"].join(", "));
  response.setHeader("access-control-allow-private-network", "true");
  response.setHeader("access-control-max-age", "7200");
  response.end();
  return false;
}
