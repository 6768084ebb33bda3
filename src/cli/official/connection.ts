import { type Command, InvalidArgumentError } from "commander";
import { BenchwrightError } from "../../core/error.ts";
import type { EvaluatorClient } from "../../wire/client.ts";

export const DEFAULT_PORT = 50051;

export interface ConnectionFlags {
  evaluator: string;
  json?: boolean;
}

/** A parser for an evaluator's address. `host:port`, as gRPC tools write it, means `http://`. */
export function evaluatorUrl(text: string): string {
  const address = text.includes("://") ? text : `http://${text}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url.origin + url.pathname.replace(/\/$/, "");
  throw new InvalidArgumentError(`Expected an address such as http://127.0.0.1:${DEFAULT_PORT}.`);
}

export function withConnectionFlags(command: Command): Command {
  return command
    .option(
      "--evaluator <url>",
      "its address; the token is BENCHWRIGHT_TOKEN",
      evaluatorUrl,
      `http://127.0.0.1:${DEFAULT_PORT}`,
    )
    .option("--json", "print the result as JSON");
}

export function clientToken(): string | undefined {
  return process.env.BENCHWRIGHT_TOKEN?.trim() || undefined;
}

/** Runs `work` against an evaluator, and words its failures for the command line. */
export async function withEvaluator<T>(url: string, work: (client: EvaluatorClient) => Promise<T>): Promise<T> {
  const { ConnectError } = await import("@connectrpc/connect");
  const { createEvaluatorClient, explainCallFailure } = await import("../../wire/client.ts");
  try {
    return await work(createEvaluatorClient({ url, token: clientToken() }));
  } catch (error) {
    if (!(error instanceof ConnectError)) throw error;
    const { code, message } = explainCallFailure(error);
    if (code === "unauthenticated" && !clientToken()) {
      throw new BenchwrightError(code, `${url} needs a token. Put yours in BENCHWRIGHT_TOKEN.`);
    }
    throw new BenchwrightError(code, code === "evaluator-unreachable" ? `${url}: ${message}` : message);
  }
}
