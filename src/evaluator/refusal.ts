import { Code, ConnectError } from "@connectrpc/connect";
import { BenchwrightError } from "../core/error.ts";
import { statusOf } from "../core/error-codes.ts";
import { ERROR_CODE_HEADER } from "../wire/client.ts";

/** gRPC clients refuse trailers over 8 KiB, and escaping can make one character nine bytes. */
const LONGEST_ESCAPED_MESSAGE = 6000;

function shorten(message: string): string {
  let kept = message.slice(0, LONGEST_ESCAPED_MESSAGE);
  const wellFormed = (text: string): string => Buffer.from(text).toString();
  while (encodeURIComponent(wellFormed(kept)).length > LONGEST_ESCAPED_MESSAGE) kept = kept.slice(0, -100);
  return wellFormed(kept) + (kept.length < message.length ? "…" : "");
}

/** What a caller is told. An unforeseen error says nothing of itself, since its text could hold anything. */
export function toConnectError(error: unknown): ConnectError {
  if (error instanceof ConnectError) return error;
  const { code, message } =
    error instanceof BenchwrightError ? error : { code: "internal", message: "The evaluator failed; see its log." };
  return new ConnectError(shorten(message), Code[statusOf(code)], { [ERROR_CODE_HEADER]: code });
}
