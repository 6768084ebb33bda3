import { Code } from "@connectrpc/connect";
import { own } from "../../core/values.ts";
import type { ResetResponse } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { checkedReceipt, finalResult, runBatch } from "./official-results.ts";
import {
  demand,
  demandRefusal,
  NotApplicable,
  type Probe,
  type Rule,
  sameObservation,
  unlessModeIsMissing,
} from "./probe.ts";

/** Enough that a benchmark with few distinct starts does not repeat them all by chance. */
const STARTS = 12;
const CHOSEN_SEED = 7n;

/** The starts of a new session, each asked for with the same seed. */
async function hiddenStarts(probe: Probe): Promise<{ starts: ResetResponse[]; seedCommitment: string }> {
  const { envId, agent, seedCommitment } = await probe.session(STARTS);
  const starts: ResetResponse[] = [];
  while (starts.length < STARTS) starts.push(await agent.reset({ envId, seed: CHOSEN_SEED }));
  return { starts, seedCommitment };
}

/** The practice start of the chosen seed, unless seeds make no difference to what is seen. */
async function chosenStart(probe: Probe): Promise<ResetResponse | undefined> {
  const { envId, agent } = await probe.practice();
  const [chosen, other] = [
    await agent.reset({ envId, seed: CHOSEN_SEED }),
    await agent.reset({ envId, seed: CHOSEN_SEED + 1n }),
  ];
  return sameObservation(chosen, other) ? undefined : chosen;
}

export const OFFICIAL_RULES: Rule[] = [
  {
    name: "only the harness creates official envs, and an agent drives only its own",
    async check(probe) {
      const [{ agent }, other] = [await probe.official(1), await probe.official(1)];
      const official = { ...probe.choices, official: true, nEpisodes: 1 };
      await demandRefusal("an agent's official env", agent.createEnv(official), Code.PermissionDenied);
      await demandRefusal(
        "a session on another's env",
        agent.startEvalSession({ envId: other.envId }),
        Code.PermissionDenied,
        Code.NotFound,
      );
    },
  },
  {
    name: "an agent may practise, but never on hidden seeds",
    async check(probe) {
      const { envId, agent } = await probe.practice((await probe.official(1)).agent);
      await demandRefusal(
        "a session on a practice env",
        agent.startEvalSession({ envId }),
        Code.FailedPrecondition,
        Code.PermissionDenied,
      );
    },
  },
  {
    name: "an official env plays only in its one session",
    async check(probe) {
      const { envId, agent } = await probe.official(1);
      await demandRefusal("Reset before the session", agent.reset({ envId }), Code.FailedPrecondition);
      await unlessModeIsMissing("interactive", agent.startEvalSession({ envId }));
      await demandRefusal("a second session", agent.startEvalSession({ envId }), Code.FailedPrecondition);
    },
  },
  {
    name: "a client's seed is ignored officially, and the reply says so",
    async check(probe) {
      const [chosen, { starts }] = [await chosenStart(probe), await hiddenStarts(probe)];
      demand(
        starts.every((start) => start.seedIgnored),
        "seed_ignored is not set",
      );
      demand(
        !chosen || !starts.every((start) => sameObservation(start, chosen)),
        "every start was that of the client's seed",
      );
    },
  },
  {
    name: "each session has fresh seeds",
    async check(probe) {
      const [chosen, a, b] = [await chosenStart(probe), await hiddenStarts(probe), await hiddenStarts(probe)];
      demand(a.seedCommitment !== b.seedCommitment, "two sessions have one seed commitment");
      if (!chosen) throw new NotApplicable("the first observation does not show the seed");
      demand(
        !a.starts.every((start, index) => sameObservation(start, b.starts[index])),
        "two sessions had the same starts",
      );
    },
  },
  {
    name: "leaving an episode costs it, and re-rolls nothing",
    async check(probe) {
      const { envId, agent, sessionId, nEpisodes } = await probe.session(2);
      for (let episode = 0; episode < nEpisodes; episode++) await agent.reset({ envId });
      await demandRefusal("a Reset past the session's episodes", agent.reset({ envId }), Code.FailedPrecondition);
      const result = await finalResult(() => probe.harness.getEvalResult({ sessionId }));
      demand(result.nEpisodes === nEpisodes, `the result counts ${result.nEpisodes} of ${nEpisodes} episodes`);
      demand(!own(result.metrics, "success_rate"), "abandoned episodes counted as successes");
      demand(
        Object.values(result.safetyFactors).every((factor) => factor === 0),
        "abandoned episodes counted as safe",
      );
    },
  },
  {
    name: "a session shows no seed, and its signed result goes to the harness alone",
    async check(probe) {
      const session = await probe.session(2);
      const { envId, agent, sessionId, nEpisodes } = session;
      const infos: unknown[] = [];
      for (let episode = 0; episode < nEpisodes; episode++) {
        const replies = [await agent.reset({ envId }), ...(await probe.finishEpisode(session))];
        infos.push(...replies.map((reply) => reply.info));
      }
      demand(!/"[^"]*seed[^"]*":/i.test(JSON.stringify(infos)), "info names a seed");
      const receipt = await checkedReceipt(await finalResult(() => probe.harness.getEvalResult({ sessionId })));
      demand(
        receipt.seed_commitment === session.seedCommitment,
        "the receipt has another seed commitment than the session",
      );
      demand(receipt.metric_name in receipt.metrics, `the result lacks its metric, ${receipt.metric_name}`);
      const seen = await agent.getEvalResult({ sessionId });
      demand(!seen.result, "the agent was shown the result");
      demand(seen.episodesDone === nEpisodes, `the agent's progress is ${seen.episodesDone} of ${nEpisodes}`);
    },
  },
  {
    name: "batches of one task share their seeds, and their results go to the harness alone",
    async check(probe) {
      const [a, b] = [await runBatch(probe), await runBatch(probe)];
      demand(a.seed_commitment === b.seed_commitment, "two batches have different seed commitments");
      demand(a.policy_digest && a.policy_digest === b.policy_digest, "one submission has two digests, or none");
      demand(a.actions_digest === b.actions_digest, "one submission played two ways");
    },
  },
  {
    name: "submission_dir cannot leave the submissions volume",
    async check(probe) {
      const { envId, agent } = await probe.official(1);
      const refusals = [Code.InvalidArgument, Code.PermissionDenied, Code.FailedPrecondition, Code.Unimplemented];
      await demandRefusal('submission_dir ".."', agent.submitBatchEval({ envId, submissionDir: ".." }), ...refusals);
    },
  },
];
