import type { ServiceImpl } from "@connectrpc/connect";
import { BenchwrightError } from "../../core/error.ts";
import { seedCommitment } from "../../scoring/seeds.ts";
import type { AleEnv } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { Attempt, Evaluator } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { Session } from "../envs/session.ts";
import { auditText } from "../official/audit-text.ts";
import { hasBegun } from "../official/ledger.ts";
import { toFileMap } from "../official/submission.ts";
import { copySubmission } from "../official/submissions-volume.ts";
import type { Services } from "../services.ts";
import { totalEpisodes } from "../store/pinned-task.ts";
import type { Caller } from "../store/tokens.ts";
import { callerOf, notAllowed, ownAttempt, ownOfficialEnv, ownsAttempt } from "./access.ts";
import { isSealedFrom, toAttempt } from "./attempt-messages.ts";
import { submit } from "./submit-call.ts";

type AttemptCalls = Omit<ServiceImpl<typeof AleEnv>, "createEnv" | "getSpec" | "reset" | "step"> &
  Pick<ServiceImpl<typeof Evaluator>, "submit" | "getAttempt" | "listAttempts" | "cancelAttempt" | "getAuditBundle">;

const PAGE = { usual: 50, largest: 500 };

/** Sessions and batches, from their start to their audit. */
export function attemptCalls(services: Services): AttemptCalls {
  const { store, ledger, batches, envs } = services;
  const view = (caller: Caller, id: string): Attempt => toAttempt(services, caller, ownAttempt(services, caller, id));

  function progress(caller: Caller, id: string): Pick<Attempt, "state" | "episodesDone" | "result" | "reason"> {
    const { state, episodesDone, result, reason } = view(caller, id);
    return { state, episodesDone, result, reason };
  }

  return {
    async startEvalSession({ envId }, context) {
      const caller = callerOf(context);
      const unused = ownOfficialEnv(services, caller, envId);
      ledger.checkUnused(unused.id, "interactive");
      const owner = { ...caller, name: unused.submitter, envId };
      const { attempt } = await envs.add(envId, owner, () => Session.start(services, unused, caller.account));
      const commitment = seedCommitment(ledger.keyOf(attempt));
      return { sessionId: attempt.id, nEpisodes: totalEpisodes(attempt.pinned), seedCommitment: commitment };
    },

    async submitBatchEval({ envId, files, submissionDir, entry }, context) {
      const attempt = ownOfficialEnv(services, callerOf(context), envId);
      ledger.checkUnused(attempt.id, "batch");
      const sent = toFileMap(files);
      if (submissionDir && sent.size > 0)
        throw new BenchwrightError("bad-policy", "Send files or a submission_dir, not both.");
      const copied =
        submissionDir && (await copySubmission(services.submissions, submissionDir, services.limits.message_bytes));
      return { batchId: batches.submit({ entry, files: copied || sent }, () => attempt).id };
    },

    getEvalResult: ({ sessionId }, context) => progress(callerOf(context), sessionId),
    getBatchEvalStatus: ({ batchId }, context) => progress(callerOf(context), batchId),

    submit: (request, context) => submit(services, callerOf(context), request),

    getAttempt({ attemptId, withEpisodes }, context) {
      const caller = callerOf(context);
      const attempt = view(caller, attemptId);
      if (!withEpisodes) return { attempt };
      if (caller.role !== "harness") throw notAllowed("Of hidden episodes, a submitter sees counts and error classes.");
      const { scenarios } = store.attempts.get(attemptId).pinned;
      const episodes = store.episodes.list(attemptId).map(({ scenario, outcome }) => ({
        scenario: scenarios[scenario],
        episode: outcome.episode,
        steps: outcome.steps,
        success: outcome.success,
        cumulativeReward: outcome.cumulative_reward,
        stateHash: outcome.state_hash,
        fault: outcome.fault?.code,
      }));
      return { attempt, episodes };
    },

    listAttempts({ challenge, pageSize, pageToken }, context) {
      const caller = callerOf(context);
      if (!/^\d{0,15}$/.test(pageToken)) throw new BenchwrightError("bad-page-token", "That is not a page token.");
      const size = Math.min(pageSize || PAGE.usual, PAGE.largest);
      const filter = {
        submitter: caller.role === "harness" ? undefined : caller.name,
        challenge: challenge || undefined,
      };
      const found = store.attempts.page(filter, pageToken ? Number(pageToken) : Number.MAX_SAFE_INTEGER, size + 1);
      return {
        attempts: found.slice(0, size).map((attempt) => toAttempt(services, caller, attempt)),
        nextPageToken: found.length > size ? String(found[size - 1].position) : "",
      };
    },

    async cancelAttempt({ attemptId }, context) {
      const caller = callerOf(context);
      const attempt = ownAttempt(services, caller, attemptId);
      // To this caller it has ended, and an ended attempt stays as it is.
      if (isSealedFrom(caller, attempt)) return { attempt: view(caller, attemptId) };
      ledger.cancel(attempt, `Cancelled by ${caller.name}.`);
      batches.stop(attempt.id);
      await envs.close(attempt.envId, "");
      return { attempt: view(caller, attemptId) };
    },

    getAuditBundle({ attemptId }, context) {
      const caller = callerOf(context);
      const attempt = store.attempts.get(attemptId);
      // What a leaderboard shows, a rival may check.
      if (!attempt.challenge && !ownsAttempt(caller, attempt)) throw notAllowed("That attempt is not yours.");
      if (hasBegun(attempt) && toAttempt(services, caller, attempt).auditable) return auditText(services, attempt);
      const message = "An audit bundle opens once its result is visible and its seed set is retired (`seeds rotate`).";
      throw new BenchwrightError("audit-sealed", message);
    },
  };
}
