import type { Env } from "../env/env.ts";
import type { Policy } from "../env/policy.ts";
import { drivePolicy } from "../policy/policy-driver.ts";
import { faultOf } from "../policy/policy-fault.ts";
import type { EpisodeFault } from "../scoring/episode.ts";
import { type EvaluatorClient, explainCallFailure, retryUnanswered } from "./client.ts";
import { EvalState, type Tensor } from "./gen/ale/v1/ale_env_pb.ts";
import type { SubmitResponse } from "./gen/ale/v1/evaluator_pb.ts";
import { actionSpaceOf, fromObservation, fromWireSpace, toTensor } from "./tensor.ts";

export interface RemoteScenario extends Pick<Env, "observationSpaces" | "actionSpace"> {
  name: string;
  /** That of the present step. */
  instruction: string;
}

export interface SessionOptions {
  /** Called for each scenario; for the first, before the session starts and any quota is charged. */
  loadPolicy(scenario: RemoteScenario): Promise<Policy>;
  /** Called once the session is, or may be, this caller's: where no answer came, it may have started. */
  onStart?(): void;
  /** `fault` is the policy's own, in full. Its episode is abandoned. */
  onEpisode?(done: number, total: number, fault?: EpisodeFault): void;
  /** Says that the attempt has ended elsewhere. The policy is closed, so that its answer is not waited for. */
  signal?: AbortSignal;
}

/** Plays an official env's session to its end with a policy on this side. A dropped call never steps twice. */
export async function playSession(client: EvaluatorClient, envId: string, options: SessionOptions): Promise<void> {
  let calls = 0n;
  function numbered<T>(send: (call: { envId: string; sequence: bigint }) => Promise<T>): Promise<T> {
    const call = { envId, sequence: ++calls };
    return retryUnanswered(() => send(call));
  }

  async function describe(): Promise<RemoteScenario> {
    const spec = await retryUnanswered(() => client.getSpec({ envId }));
    const actionSpace = actionSpaceOf(spec);
    const observationSpaces = spec.observation.map(fromWireSpace);
    return { name: spec.scenario, instruction: spec.instruction, observationSpaces, actionSpace };
  }

  let scenario = await describe();
  let policy = await options.loadPolicy(scenario);
  options.signal?.addEventListener("abort", () => policy.close?.());

  function hear(instruction: unknown): void {
    if (typeof instruction === "string") scenario.instruction = instruction;
  }

  async function playEpisode(episode: number, start: Record<string, Tensor>): Promise<EpisodeFault | undefined> {
    const nextAction = drivePolicy(policy, scenario, episode);
    for (let observation = start; ; ) {
      const terms = fromObservation(observation, scenario.observationSpaces);
      let action: Tensor;
      try {
        action = toTensor(await nextAction(terms));
      } catch (error) {
        return faultOf(error);
      }
      const step = await numbered((call) => client.step({ ...call, action }));
      if (step.terminated || step.truncated) return undefined;
      observation = step.observation;
      hear(step.info?.instruction);
    }
  }

  try {
    const { nEpisodes } = await client.startEvalSession({ envId }).catch((error) => {
      if (explainCallFailure(error).code === "evaluator-unreachable") options.onStart?.();
      throw error;
    });
    options.onStart?.();
    let fault: EpisodeFault | undefined;
    for (let done = 1; done <= nEpisodes; done++) {
      const start = await numbered((call) => client.reset(call));
      if (start.scenario !== scenario.name) {
        await policy.close?.();
        scenario = await describe();
        policy = await options.loadPolicy(scenario);
      }
      hear(start.info?.instruction);
      fault = await playEpisode(start.episode, start.observation);
      options.onEpisode?.(done, nEpisodes, fault);
    }
    if (!fault) return;
    // A Reset abandons the last episode too, and is then refused, since none follows.
    await numbered((call) => client.reset(call)).catch((error) => {
      if (explainCallFailure(error).code !== "attempt-over") throw error;
    });
  } finally {
    await policy.close?.();
  }
}

export interface AttemptOptions extends Omit<SessionOptions, "onStart"> {
  /** Another job may have sent the same request. Whichever starts the session plays it, and only that one may cancel it. */
  isShared?: boolean;
}

/** Plays the session that `Submit` opened, and cancels it where that fails. */
export async function playAttempt(
  client: EvaluatorClient,
  { attempt, envId }: SubmitResponse,
  options: AttemptOptions,
): Promise<void> {
  // A repeated request gives the first one's attempt, and whoever began that plays it.
  if (attempt?.state !== EvalState.QUEUED) return;
  let isOurs = !options.isShared;
  try {
    await playSession(client, envId, { ...options, onStart: () => (isOurs = true) });
  } catch (error) {
    if (options.signal?.aborted || explainCallFailure(error).code === "env-used") return;
    // Left alone, one that has begun would expire, and be scored as if the policy had given up.
    if (isOurs) await client.cancelAttempt({ attemptId: attempt.id }).catch(() => undefined);
    throw error;
  }
}
