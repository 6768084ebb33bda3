import type { ConnectRouter } from "@connectrpc/connect";
import { version } from "../../../package.json";
import { AleEnv } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { Evaluator } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { Proposals } from "../../wire/gen/ale/v1/proposals_pb.ts";
import type { RateLimiter } from "../http/rate-limiter.ts";
import type { Services } from "../services.ts";
import { callerOf } from "./access.ts";
import { attemptCalls } from "./attempt-calls.ts";
import { benchmarkCalls } from "./benchmark-calls.ts";
import { challengeCalls } from "./challenge-calls.ts";
import { envCalls } from "./env-calls.ts";
import { gate, observe } from "./gate.ts";
import { proposalCalls } from "./proposal-calls.ts";

export const SERVICES = [AleEnv, Evaluator, Proposals];

export function addRoutes(
  router: ConnectRouter,
  services: Services,
  rate: RateLimiter,
  isServing: () => boolean,
): void {
  const { store, limits, acceptsOwnBenchmarks } = services;
  const options = { interceptors: [observe(services)], readMaxBytes: limits.message_bytes };
  const first = router.handlers.length;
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
  router.service(Proposals, proposalCalls(services), options);
  router.handlers.push(...router.handlers.splice(first).map(gate(services, rate, isServing)));
}
