import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { type EvaluatorClient, explainCallFailure } from "../../../src/wire/client.ts";
import { EvalState } from "../../../src/wire/gen/ale/v1/ale_env_pb.ts";
import type { Attempt } from "../../../src/wire/gen/ale/v1/evaluator_pb.ts";
import { playEpisode, script } from "../../support/evaluator.ts";
import type { Cluster } from "./cluster.ts";
import { type Mode, stageOf } from "./plan.ts";

export const EPISODES = { batch: 24, session: 9 };

/** It sometimes succeeds, sometimes hits the stop and sometimes throws. */
const POLICY = script(`let force;
export function reset(context) {
  force = 2 * context.random();
}
export function act(_, { step }) {
  if (force < 0.3 && step === 5) throw new Error("too weak");
  return [force];
}`);

const POLL_MS = 40;
/** What a blow may make of a call. Any other error is a breach. */
const PASSING = ["evaluator-unreachable", "cannot-write"];
const ENDING = [...PASSING, "session-interrupted", "attempt-over", "env-used"];

export type OnStage = (mode: Mode, stage: number) => void;

/** A submitter at the challenge that is named after its mode. It checks what only the client of an attempt can know. */
export class User {
  /** The attempts that the evaluator acknowledged. */
  readonly acknowledged: string[] = [];

  constructor(
    readonly mode: Mode,
    private readonly token: string,
    private readonly cluster: Cluster,
    private readonly signal: AbortSignal,
  ) {}

  /** Repeats a call until it gets through. */
  async call<T>(work: (client: EvaluatorClient) => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work(await this.client());
      } catch (error) {
        if (!PASSING.includes(explainCallFailure(error).code)) throw error;
      }
      await delay(POLL_MS);
    }
  }

  /** Takes one attempt to its end. */
  async attempt(onStage: OnStage): Promise<Attempt> {
    const policy = this.mode === "batch" ? POLICY : undefined;
    const subject = { case: "challenge", value: this.mode } as const;
    const { attempt, envId } = await this.call((client) => client.submit({ subject, policy }));
    assert(attempt);
    this.acknowledged.push(attempt.id);
    return this.mode === "batch" ? this.watch(attempt.id, onStage) : this.play(attempt.id, envId, onStage);
  }

  async watch(attemptId: string, onStage?: OnStage): Promise<Attempt> {
    for (let done = -1; ; await delay(POLL_MS)) {
      const { attempt } = await this.call((client) => client.getAttempt({ attemptId }));
      assert(attempt && attempt.episodesDone >= done, `${attemptId} lost episodes.`);
      if (attempt.finishedAt) return attempt;
      if (attempt.episodesDone > done) onStage?.(this.mode, stageOf(attempt.episodesDone, attempt.episodesTotal));
      done = attempt.episodesDone;
    }
  }

  private async client(): Promise<EvaluatorClient> {
    this.signal.throwIfAborted();
    return (await this.cluster.evaluator).as(this.token);
  }

  private async play(id: string, envId: string, onStage: OnStage): Promise<Attempt> {
    const { upsets, isDiskFull } = this.cluster;
    let played = 0;
    onStage("session", 0);
    try {
      await this.call((client) => client.startEvalSession({ envId }));
      for (; played < EPISODES.session; played++) {
        if (played > 0) onStage("session", stageOf(played, EPISODES.session - 1));
        await delay(POLL_MS / 2);
        await playEpisode(await this.client(), envId, 1);
      }
    } catch (error) {
      if (!ENDING.includes(explainCallFailure(error).code)) throw error;
    }
    const attempt = await this.watch(id);
    assert(attempt.episodesDone >= played, `${id} lost episodes.`);
    if (attempt.state === EvalState.DONE) return attempt;
    assert(isDiskFull || this.cluster.upsets > upsets, `${id} failed for no fault of the evaluator: ${attempt.reason}`);
    assert(attempt.episodesDone < EPISODES.session, `${id} was played to its end, and has no result.`);
    return attempt;
  }
}
