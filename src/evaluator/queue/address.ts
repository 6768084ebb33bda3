import { isIP } from "node:net";
import { BenchwrightError, messageOf } from "../../core/error.ts";

export interface QueueOptions {
  /** `redis://[user:password@]host[:port][/database]`, or `rediss://…` for TLS. */
  url: string;
  /** For a URL that has none. */
  password?: string;
}

export interface QueueAddress {
  /** Without the credentials, for logs and messages. */
  shown: string;
  options: { host: string; port: number; db: number; username?: string; password?: string; tls?: object };
}

const DEFAULT_PORT = 6379;

/** It never quotes the URL, of which any part may be a mistyped password. */
function badAddress(): BenchwrightError {
  return new BenchwrightError(
    "bad-queue",
    "--queue takes redis://[user:password@]host[:port][/database], or rediss://… for TLS. " +
      "Percent-encode a password's punctuation, or put the password in BENCHWRIGHT_QUEUE_PASSWORD.",
  );
}

function decodePart(part: string): string | undefined {
  try {
    return decodeURIComponent(part) || undefined;
  } catch {
    throw badAddress();
  }
}

export function parseQueueAddress({ url, password }: QueueOptions): QueueAddress {
  if (!URL.canParse(url)) throw badAddress();
  const parts = new URL(url);
  const { protocol, hostname, pathname, search, hash } = parts;
  if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d*)?$/.test(pathname) || search || hash) throw badAddress();
  const port = Number(parts.port || DEFAULT_PORT);
  const db = Number(pathname.slice(1));
  const host = hostname.replace(/^\[|\]$/g, "");
  // Node sends no server name unless told to. TLS allows neither an address nor a final dot in it.
  const tls = isIP(host) ? {} : { servername: host.replace(/\.$/, "") };
  return {
    shown: `${protocol}//${hostname}:${port}/${db}`,
    options: {
      host,
      port,
      db,
      username: decodePart(parts.username),
      password: decodePart(parts.password) ?? (password || undefined),
      ...(protocol === "rediss:" && { tls }),
    },
  };
}

/**
 * All that may be shown of an error from Redis. The error itself carries its command's arguments, which may be the
 * password or a hidden seed, and Redis quotes those of a command that it does not know.
 */
export function describeRedisError(error: unknown): string {
  const first = error instanceof AggregateError ? error.errors[0] : error;
  return messageOf(first).replace(/(, with args beginning with.*|\.)$/s, "");
}
