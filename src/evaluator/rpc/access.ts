import { createHmac } from "node:crypto";
import { createContextKey, type HandlerContext } from "@connectrpc/connect";
import { BenchwrightError } from "../../core/error.ts";
import type { EvaluatorClient } from "../../wire/client.ts";
import type { LiveEnv } from "../envs/live-env.ts";
import type { Services } from "../services.ts";
import type { StoredAttempt } from "../store/attempts.ts";
import type { Caller, Role } from "../store/tokens.ts";

/** Each role may also do what those before it may. */
const RANKS = ["anyone", "agent", "submitter", "harness"] as const;

/** The least role for each RPC. Whose env or attempt it is, the handler checks. */
const LEAST_ROLE: Record<keyof EvaluatorClient, (typeof RANKS)[number]> = {
  getSigningKey: "anyone",
  getInfo: "agent",
  listBenchmarks: "agent",
  createEnv: "agent",
  getSpec: "agent",
  reset: "agent",
  step: "agent",
  stepMany: "agent",
  closeEnv: "agent",
  startEvalSession: "agent",
  getEvalResult: "agent",
  submitBatchEval: "agent",
  getBatchEvalStatus: "agent",
  submit: "submitter",
  getAttempt: "submitter",
  listAttempts: "submitter",
  cancelAttempt: "submitter",
  getAuditBundle: "submitter",
  listChallenges: "submitter",
  getLeaderboard: "submitter",
  propose: "submitter",
  listProposals: "submitter",
  getProposal: "submitter",
  withdrawProposal: "submitter",
  acceptProposal: "harness",
  returnProposal: "harness",
  publishBenchmark: "harness",
  createChallenge: "harness",
  listSeedSets: "harness",
  rotateSeeds: "harness",
  createToken: "harness",
  listTokens: "harness",
  revokeToken: "harness",
};

export const CALLER = createContextKey<Caller | undefined>(undefined);

export function mayCall(role: Role | undefined, method: string): boolean {
  return RANKS.indexOf(role ?? "anyone") >= RANKS.indexOf(LEAST_ROLE[method as keyof EvaluatorClient]);
}

export function notAllowed(message: string): BenchwrightError {
  return new BenchwrightError("not-allowed", message);
}

export function callerOf(context: HandlerContext): Caller {
  const caller = context.values.get(CALLER);
  if (!caller) throw new BenchwrightError("unauthenticated", "This call needs a token.");
  return caller;
}

export function ownsAttempt(caller: Caller, attempt: StoredAttempt): boolean {
  if (caller.role === "agent") return caller.envId === attempt.envId;
  return caller.role === "harness" || caller.name === attempt.submitter;
}

export function ownAttempt({ store }: Services, caller: Caller, id: string): StoredAttempt {
  const attempt = store.attempts.get(id);
  if (!ownsAttempt(caller, attempt)) throw notAllowed("That attempt is not yours.");
  return attempt;
}

/** A practice env or a session under way. */
export function ownLiveEnv({ envs }: Services, caller: Caller, envId: string): LiveEnv | undefined {
  const env = envs.get(envId);
  if (!env) return undefined;
  const { owner } = env;
  const owns = caller.role === "agent" ? [envId, owner.envId].includes(caller.envId) : caller.name === owner.name;
  if (!owns && caller.role !== "harness") throw notAllowed("That env is not yours.");
  return env;
}

/** The attempt behind an official env. */
export function ownOfficialEnv(services: Services, caller: Caller, envId: string): StoredAttempt {
  const attempt = services.store.attempts.ofEnv(envId);
  if (attempt && !ownsAttempt(caller, attempt)) throw notAllowed("That env is not yours.");
  if (attempt) return attempt;
  if (ownLiveEnv(services, caller, envId)) {
    throw new BenchwrightError("not-official", "That is a practice env, which has no hidden seeds.");
  }
  const why = `A practice env closes after ${services.limits.idle_seconds} s without a call, and at a restart.`;
  throw new BenchwrightError("not-found", `No env has the id ${JSON.stringify(envId)}. ${why}`);
}

/** The harness's agents each get an account of their own, so that one cannot use up the limits of the rest. */
export function issueAgentToken({ store }: Services, caller: Caller, envId: string, official: boolean): string {
  const account = official && caller.role === "harness" ? envId : caller.account;
  const agent: Caller = { role: "agent", name: caller.name, account, envId };
  if (!official) return store.tokens.issue(agent, { transient: true });
  // Derived, so that a repeated `Submit` is given the same token although only its hash is kept.
  const token = `bw_${createHmac("sha256", store.agentSecret).update(envId).digest("hex").slice(0, 48)}`;
  return store.tokens.issue(agent, { token });
}
