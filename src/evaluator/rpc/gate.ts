import type { DescMethod } from "@bufbuild/protobuf";
import { Code, type ConnectError, type Interceptor } from "@connectrpc/connect";
import type { UniversalHandler, UniversalHandlerFn } from "@connectrpc/connect/protocol";
import { BenchwrightError } from "../../core/error.ts";
import { ERROR_CODE_HEADER } from "../../wire/client.ts";
import type { RateLimiter } from "../http/rate-limiter.ts";
import { RequestReader } from "../http/request-reader.ts";
import { toConnectError } from "../refusal.ts";
import type { Services } from "../services.ts";
import type { Caller } from "../store/tokens.ts";
import type { Telemetry } from "../telemetry.ts";
import { CALLER, mayCall, notAllowed } from "./access.ts";

/** What the evaluator does around each call of `handler`. Nothing is read before its role and rate have been checked. */
export function gate(
  services: Services,
  rate: RateLimiter,
  isServing: () => boolean,
): (handler: UniversalHandler) => UniversalHandler {
  const { limits, memory, telemetry } = services;
  const reader = new RequestReader(limits, memory);

  function check(caller: Caller | undefined, { name, localName }: DescMethod): void {
    if (!isServing()) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
    if (caller && !rate.allows(caller.account)) {
      throw new BenchwrightError("rate-limit", `Your token may make ${limits.calls_per_second} calls a second.`);
    }
    if (!mayCall(caller?.role, localName)) throw notAllowed(`The role ${caller?.role} may not call ${name}.`);
  }

  return (handler) => {
    const { method } = handler;
    const guarded: UniversalHandlerFn = async (request) => {
      const caller = request.contextValues?.get(CALLER);
      const started = performance.now();
      const reading = reader.open(request, method, caller?.account);
      async function* body(): AsyncIterable<Uint8Array> {
        try {
          check(caller, method);
          yield await reading.read();
        } catch (error) {
          const isGone = request.signal.aborted || (error as NodeJS.ErrnoException).code === "ECONNRESET";
          const cause = isGone ? new BenchwrightError("cancelled", "The caller left before it had been heard.") : error;
          throw report(telemetry, method, caller, started, cause);
        }
      }
      return handler({ ...request, header: reading.header, body: body() }).finally(reading.release);
    };
    return Object.assign(guarded, handler);
  };
}

/** Logs a call that failed, and gives what its caller is told. */
function report(
  telemetry: Telemetry,
  { name }: DescMethod,
  caller: Caller | undefined,
  started: number,
  error: unknown,
): ConnectError {
  const failure = toConnectError(error);
  if (failure !== error && !(error instanceof BenchwrightError)) telemetry.log.error({ err: error }, "call failed");
  const code = failure.metadata.get(ERROR_CODE_HEADER) ?? undefined;
  const call = { method: name, caller: caller?.name, status: Code[failure.code], code };
  telemetry.callEnded(call, (performance.now() - started) / 1000);
  return failure;
}

/** Each call's status, log line and timing. */
export function observe({ telemetry }: Services): Interceptor {
  return (next) => async (request) => {
    const started = performance.now();
    const caller = request.contextValues.get(CALLER);
    const response = await next(request).catch((error) => {
      throw report(telemetry, request.method, caller, started, error);
    });
    const call = { method: request.method.name, caller: caller?.name, status: "OK" };
    telemetry.callEnded(call, (performance.now() - started) / 1000);
    return response;
  };
}
