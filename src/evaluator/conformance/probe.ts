import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "@bufbuild/protobuf";
import { Code, ConnectError, type Transport } from "@connectrpc/connect";
import type { Space } from "../../core/space.ts";
import { zeroAction } from "../../policy/baselines.ts";
import { createEvaluatorClient, type EvaluatorClient } from "../../wire/client.ts";
import type { GetSpecResponse, StepResponse, Tensor } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { actionSpaceOf, fromTensor, toTensor } from "../../wire/tensor.ts";

export interface ConformanceTarget {
  transport: Transport;
  harnessToken: string;
  benchmark: string;
  envConfig?: JsonObject;
  /** What the batch rules submit, in place of a script that stands still. */
  submission?: Record<string, Uint8Array>;
}

export interface Rule {
  name: string;
  /** Throws where the evaluator breaks the rule. */
  check(probe: Probe): Promise<void>;
}

/** Thrown by a rule that cannot be tried on this benchmark. */
export class NotApplicable extends Error {}

export interface ProbeEnv {
  envId: string;
  agent: EvaluatorClient;
  spec: GetSpecResponse;
  actionSpace: Space;
}

/** What an evaluator answers for a mode that its benchmark lacks. */
const NO_SUCH_MODE = [Code.FailedPrecondition, Code.Unimplemented];
const LONGEST_CHUNK = 200;

export function demand(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

export async function demandRefusal(what: string, call: Promise<unknown>, ...statuses: Code[]): Promise<void> {
  const status = await call.then(
    () => undefined,
    (error) => ConnectError.from(error).code,
  );
  demand(status !== undefined, `${what} was accepted`);
  demand(
    statuses.includes(status),
    `${what} gave ${Code[status]}, not ${statuses.map((each) => Code[each]).join(" or ")}`,
  );
}

export function unlessModeIsMissing<T>(mode: string, call: Promise<T>): Promise<T> {
  return call.catch((error) => {
    throw NO_SUCH_MODE.includes(ConnectError.from(error).code)
      ? new NotApplicable(`the benchmark has no ${mode} mode`)
      : error;
  });
}

export function sameObservation(...[a, b]: { observation: Record<string, Tensor> }[]): boolean {
  const numbers = ({ observation }: typeof a): object =>
    Object.fromEntries(Object.entries(observation).map(([name, tensor]) => [name, fromTensor(tensor)]));
  return isDeepStrictEqual(numbers(a), numbers(b));
}

/** A chunk of `count` actions that stand still or, with `push`, lean towards the top of the space. */
export function actionFor(space: Space, { count, push = false }: { count?: number; push?: boolean } = {}): Tensor {
  const lean = (still: number, index: number): number =>
    space.discrete ? space.high[index] : Math.min(still + 0.25, space.high[index]);
  const row = Array.from(zeroAction(space), (still, index) => (push ? lean(still, index) : still));
  const rows = Array.from({ length: count ?? 1 }, () => row);
  return toTensor(rows.flat(), count === undefined ? space.shape : [count, ...space.shape], space.dtype);
}

/** One rule's hold on the evaluator under test. Its methods use only AleEnv, but for tidying up. */
export class Probe {
  readonly harness: EvaluatorClient;
  private readonly created: string[] = [];

  constructor(readonly target: ConformanceTarget) {
    this.harness = this.client(target.harnessToken);
  }

  get choices(): { benchmark: string; envConfig?: JsonObject } {
    return { benchmark: this.target.benchmark, envConfig: this.target.envConfig };
  }

  client(token?: string): EvaluatorClient {
    return createEvaluatorClient({ transport: this.target.transport, token });
  }

  practice(maker = this.harness): Promise<ProbeEnv> {
    return unlessModeIsMissing("interactive", this.create(maker, {}));
  }

  official(nEpisodes: number, envConfig = this.target.envConfig): Promise<ProbeEnv> {
    return this.create(this.harness, { official: true, nEpisodes, envConfig });
  }

  async session(
    episodes: number,
    envConfig?: JsonObject,
  ): Promise<ProbeEnv & { sessionId: string; nEpisodes: number; seedCommitment: string }> {
    const env = await this.official(episodes, envConfig);
    return { ...env, ...(await unlessModeIsMissing("interactive", env.agent.startEvalSession({ envId: env.envId }))) };
  }

  /** Stands still or pushes to the end of the episode under way, and returns each reply. */
  async finishEpisode({ envId, agent }: ProbeEnv, { push = false } = {}): Promise<StepResponse[]> {
    const { action, maxSteps } = await agent.getSpec({ envId });
    const chunk = actionFor(actionSpaceOf({ action }), { count: LONGEST_CHUNK, push });
    const replies: StepResponse[] = [];
    for (let steps = 0; steps < maxSteps; steps += LONGEST_CHUNK) {
      const reply = await agent.step({ envId, action: chunk });
      replies.push(reply);
      if (reply.terminated || reply.truncated) return replies;
    }
    throw new Error(`an episode went on past max_steps, ${maxSteps}`);
  }

  async tidy(): Promise<void> {
    await Promise.allSettled(this.created.map((envId) => this.harness.closeEnv({ envId })));
  }

  private async create(
    maker: EvaluatorClient,
    kind: { official?: boolean; nEpisodes?: number; envConfig?: JsonObject },
  ): Promise<ProbeEnv> {
    const { envId, agentToken } = await maker.createEnv({ ...this.choices, ...kind });
    this.created.push(envId);
    demand(agentToken, "CreateEnv gave no agent_token");
    const agent = this.client(agentToken);
    const spec = await agent.getSpec({ envId });
    return { envId, agent, spec, actionSpace: actionSpaceOf(spec) };
  }
}
