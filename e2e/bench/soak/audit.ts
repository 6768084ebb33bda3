import assert from "node:assert/strict";
import { EvalState } from "../../../src/wire/gen/ale/v1/ale_env_pb.ts";
import type { Attempt } from "../../../src/wire/gen/ale/v1/evaluator_pb.ts";
import type { Served } from "../../support/evaluator.ts";
import { EPISODES, type User } from "./users.ts";

function receiptOf({ result }: Attempt): { attempt: { number: number } } {
  return JSON.parse(result?.receiptJson ?? "{}");
}

/** All of a user's attempts, oldest first, once they have ended. Some may never have been acknowledged. */
async function settle(user: User): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  let pageToken = "";
  do {
    const page = await user.call((client) => client.listAttempts({ pageToken }));
    for (const { id, seedSet } of page.attempts) {
      if (!seedSet && !user.acknowledged.includes(id))
        await user.call((client) => client.cancelAttempt({ attemptId: id }));
      attempts.unshift(await user.watch(id));
    }
    pageToken = page.nextPageToken;
  } while (pageToken);
  const lost = user.acknowledged.filter((id) => !attempts.some((attempt) => attempt.id === id));
  assert.deepEqual(lost, [], "Acknowledged attempts were lost.");

  const done = attempts.filter(({ state }) => state === EvalState.DONE);
  for (const { id, state, charged } of attempts) {
    assert.equal(charged, state === EvalState.DONE, `${id} is ${EvalState[state]}, and its charge is ${charged}.`);
  }
  const { challenges } = await user.call((client) => client.listChallenges({}));
  const used = challenges.find(({ name }) => name === user.mode)?.attemptsUsed;
  assert.equal(used, done.length, `${used} of the quota is spent on ${done.length} results.`);
  assert.equal(new Set(done.map((each) => receiptOf(each).attempt.number)).size, used, "Two receipts share a number.");
  return attempts;
}

/** The first batch is the undisturbed one. Returns a line of counts. */
export async function auditBatches(user: User, { harness }: Served): Promise<string> {
  const batches = await settle(user);
  async function contentOf(batch: Attempt): Promise<{ receipt: object; episodes: { stateHash: string }[] }> {
    assert.equal(batch.state, EvalState.DONE, `${batch.id} has no result: ${batch.reason}`);
    const { episodes } = await harness.getAttempt({ attemptId: batch.id, withEpisodes: true });
    return { receipt: { ...receiptOf(batch), attempt: 0, time: 0, signature: 0 }, episodes };
  }
  const undisturbed = await contentOf(batches[0]);
  assert.equal(new Set(undisturbed.episodes.map(({ stateHash }) => stateHash)).size, EPISODES.batch);
  for (const batch of batches.slice(1))
    assert.deepEqual(await contentOf(batch), undisturbed, `${batch.id} differs from the undisturbed batch.`);
  const highest = Math.max(...batches.map((batch) => receiptOf(batch).attempt.number));
  assert.equal(highest, batches.length, `${batches.length} batches were counted as ${highest} tries.`);
  return `Batches: ${batches.length - 1}, each equal to the undisturbed one and charged once.`;
}

/** Returns a line of counts. */
export async function auditSessions(user: User): Promise<string> {
  const sessions = (await settle(user)).filter(({ seedSet }) => seedSet);
  const failedAfter = new Array(EPISODES.session + 1).fill(0);
  for (const { id, state, reason, result, episodesDone } of sessions) {
    if (state === EvalState.DONE) {
      assert.deepEqual([result?.nEpisodes, result?.faults], [EPISODES.session, {}], `${id} was scored unplayed.`);
    } else {
      assert.match(`${EvalState[state]}: ${reason}`, /^FAILED: The evaluator (stopped|could not write)/);
      failedAfter[episodesDone]++;
    }
  }
  const done = sessions.filter(({ result }) => result).length;
  const failed = `${sessions.length - done} failed with a reason and uncharged`;
  return `Sessions: ${done} whole, ${failed} (after 0 to ${EPISODES.session} episodes: ${failedAfter.join(", ")}).`;
}
