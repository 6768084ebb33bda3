import { Code, type ConnectRouter, type Interceptor } from "@connectrpc/connect";
import { version } from "../../../package.json";
import { BenchwrightError } from "../../document/error.ts";
import { ERROR_CODE_HEADER } from "../../wire/client.ts";
import { AleEnv } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { Evaluator } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import type { RateLimiter } from "../http/rate-limiter.ts";
import { toConnectError } from "../refusal.ts";
import type { Services } from "../services.ts";
import { CALLER, callerOf, mayCall, notAllowed } from "./access.ts";
import { attemptCalls } from "./attempt-calls.ts";
import { benchmarkCalls } from "./benchmark-calls.ts";
import { challengeCalls } from "./challenge-calls.ts";
import { envCalls } from "./env-calls.ts";

export const SERVICES = [AleEnv, Evaluator];

/** Before each call: its role and rate. After it: its status, log line and timing. */
function gate({ limits, telemetry }: Services, rate: RateLimiter, isServing: () => boolean): Interceptor {
  return (next) => async (request) => {
    const started = performance.now();
    const caller = request.contextValues.get(CALLER);
    const call = { method: request.method.name, caller: caller?.name, status: "OK" };
    try {
      if (!isServing()) throw new BenchwrightError("shutting-down", "The evaluator is shutting down.");
      if (caller && !rate.allows(caller.account)) {
        throw new BenchwrightError("rate-limit", `Your token may make ${limits.calls_per_second} calls a second.`);
      }
      if (!mayCall(caller?.role, request.method.localName)) {
        throw notAllowed(`The role ${caller?.role} may not call ${call.method}.`);
      }
      return await next(request);
    } catch (error) {
      const failure = toConnectError(error);
      if (failure !== error && !(error instanceof BenchwrightError)) telemetry.log.error({ err: error }, "call failed");
      Object.assign(call, { status: Code[failure.code], code: failure.metadata.get(ERROR_CODE_HEADER) });
      throw failure;
    } finally {
      telemetry.callEnded(call, (performance.now() - started) / 1000);
    }
  };
}

export function addRoutes(
  router: ConnectRouter,
  services: Services,
  rate: RateLimiter,
  isServing: () => boolean,
): void {
  const { store, limits, acceptsOwnBenchmarks } = services;
  const options = { interceptors: [gate(services, rate, isServing)] };
  const shared = { ...envCalls(services), ...attemptCalls(services) };
  router.service(AleEnv, shared, options);
  router.service(
    Evaluator,
    {
      ...shared,
      ...benchmarkCalls(services),
      ...challengeCalls(services),
      getInfo(_, context) {
        const { name, role } = callerOf(context);
        return { version, name, role, acceptsOwnBenchmarks, limits };
      },
      getSigningKey: () => ({ publicKey: store.signingKey.publicKey }),
      createToken: ({ name, role }) => ({ token: store.tokens.create(name, role || "submitter") }),
      listTokens: () => ({ tokens: store.tokens.list() }),
      revokeToken({ name }) {
        store.tokens.revoke(name);
        return {};
      },
    },
    options,
  );
}
