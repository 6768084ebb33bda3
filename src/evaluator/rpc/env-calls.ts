import { setImmediate as nextTurn } from "node:timers/promises";
import type { JsonObject, MessageInitShape } from "@bufbuild/protobuf";
import type { ServiceImpl } from "@connectrpc/connect";
import { DTYPES, sizeOf } from "../../core/array.ts";
import { BenchwrightError } from "../../core/error.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import { ERROR_CODE_HEADER } from "../../wire/client.ts";
import type { AleEnv, CreateEnvRequest, CreateEnvResponseSchema } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { EnvCall, EnvReplySchema, Evaluator } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { toWireSpace } from "../../wire/tensor.ts";
import { withServedDataset } from "../datasets-folder.ts";
import type { EnvDescription, LiveEnv } from "../envs/live-env.ts";
import { chooseScenario, Practice, practiceConfig } from "../envs/practice.ts";
import type { EnvSpec } from "../hosting/hosted.ts";
import { newId } from "../names.ts";
import { attemptOver } from "../official/ledger.ts";
import { pinTask } from "../official/pin-task.ts";
import { toConnectError } from "../refusal.ts";
import type { Services } from "../services.ts";
import type { StoredAttempt } from "../store/attempts.ts";
import type { Caller } from "../store/tokens.ts";
import { callerOf, issueAgentToken, notAllowed, ownLiveEnv, ownOfficialEnv } from "./access.ts";

type Created = MessageInitShape<typeof CreateEnvResponseSchema>;
type EnvCalls = Pick<ServiceImpl<typeof AleEnv>, "createEnv" | "getSpec" | "reset" | "step"> &
  Pick<ServiceImpl<typeof Evaluator>, "stepMany" | "closeEnv">;

const CALLS_AT_ONCE = 256;
/** As it comes from its process, as a tensor, and encoded. */
const COPIES_OF_REPLY = 3;

async function createOfficial(services: Services, caller: Caller, request: CreateEnvRequest): Promise<Created> {
  if (caller.role !== "harness") throw notAllowed("Only the harness creates official envs. A submitter calls Submit.");
  const pinned = await pinTask(services, await services.library.get(request.benchmark), request);
  return services.store.database.transaction(() => {
    const { envId } = services.ledger.open(caller, { pinned });
    const agentToken = issueAgentToken(services, caller, envId, true);
    return { envId, agentToken, envConfig: pinned.task.env_config as JsonObject, scenarios: pinned.scenarios };
  });
}

async function createPractice(services: Services, caller: Caller, request: CreateEnvRequest): Promise<Created> {
  const benchmark = await services.library.get(request.benchmark);
  const { manifest, modes, summary } = benchmark;
  if (!modes.includes("interactive")) {
    throw new BenchwrightError("unsupported-mode", `${summary.name} has no interactive mode, and so no practice env.`);
  }
  const chosen = await withServedDataset(services.datasets, benchmark, request.envConfig as EnvConfig | undefined);
  const envConfig = practiceConfig(manifest, chosen);
  const envId = newId("env");
  let scenarios: string[] = [];
  await services.envs.add(envId, caller, async () => {
    const selection = await benchmark.select(envConfig, caller.account);
    scenarios = selection.scenarios.map(({ name }) => name);
    const place = chooseScenario(selection.scenarios, request.scenario);
    const env = await selection.openEnv(place, { hidden: false });
    return new Practice(env, { scenario: scenarios[place], manifest }, services.limits.chunk);
  });
  try {
    const agentToken = issueAgentToken(services, caller, envId, false);
    return { envId, agentToken, envConfig: envConfig as JsonObject, scenarios };
  } catch (error) {
    await services.envs.close(envId, "");
    throw error;
  }
}

/** An official env holds a simulator only during its session, so one is opened to ask. */
function describeOfficial(
  { library, envs }: Services,
  caller: Caller,
  { pinned }: StoredAttempt,
): Promise<EnvDescription> {
  return envs.withPlace(caller, async () => {
    const benchmark = await library.reopen(pinned, caller.account);
    const env = await (await benchmark.select(pinned.task.env_config, caller.account)).openEnv(0, { hidden: false });
    await env.close();
    return { spec: env.spec, scenario: pinned.scenarios[0], manifest: benchmark.manifest };
  });
}

function playableEnv(services: Services, caller: Caller, envId: string): LiveEnv {
  const env = ownLiveEnv(services, caller, envId);
  if (env) return env;
  const attempt = ownOfficialEnv(services, caller, envId);
  if (attempt.finishedAt) throw attemptOver(attempt);
  const remedy = attempt.mode === "batch" ? "This one has a batch." : "Call StartEvalSession first.";
  throw new BenchwrightError("no-session", `An official env plays only during its session. ${remedy}`);
}

async function answer(
  services: Services,
  caller: Caller,
  { call }: EnvCall,
): Promise<MessageInitShape<typeof EnvReplySchema>> {
  try {
    if (!call.case) throw new BenchwrightError("empty-call", "A call needs `step` or `reset`.");
    const env = playableEnv(services, caller, call.value.envId);
    return call.case === "step"
      ? { reply: { case: "step", value: await env.step(call.value) } }
      : { reply: { case: "reset", value: await env.reset(call.value) } };
  } catch (error) {
    const { code, metadata, rawMessage } = toConnectError(error);
    const failure = { status: code, code: metadata.get(ERROR_CODE_HEADER) ?? "", message: rawMessage };
    return { reply: { case: "failure", value: failure } };
  }
}

/** About what the observations take that these calls will bring. */
function replyBytes({ envs }: Services, calls: EnvCall[]): number {
  const specs = calls.flatMap(({ call }) => envs.get(call.value?.envId ?? "")?.play.describe().spec ?? []);
  const sizes = new Map<EnvSpec, number>();
  for (const spec of new Set(specs)) {
    const terms = spec.observationSpaces.map(
      ({ shape, dtype }) => sizeOf(shape) * DTYPES[dtype].array.BYTES_PER_ELEMENT,
    );
    sizes.set(
      spec,
      terms.reduce((sum, bytes) => sum + bytes, 0),
    );
  }
  return specs.reduce((sum, spec) => sum + (sizes.get(spec) ?? 0), 0);
}

/** Making, playing and closing envs. */
export function envCalls(services: Services): EnvCalls {
  return {
    createEnv: (request, context) =>
      (request.official ? createOfficial : createPractice)(services, callerOf(context), request),

    async getSpec({ envId }, context) {
      const caller = callerOf(context);
      const { spec, scenario, manifest } = await (ownLiveEnv(services, caller, envId)?.describe() ??
        describeOfficial(services, caller, ownOfficialEnv(services, caller, envId)));
      return {
        observation: spec.observationSpaces.map(toWireSpace),
        action: toWireSpace(spec.actionSpace),
        maxSteps: spec.maxSteps,
        instruction: spec.instruction,
        manifestJson: JSON.stringify(manifest),
        scenario,
      };
    },

    reset: (request, context) => playableEnv(services, callerOf(context), request.envId).reset(request),
    step: (request, context) => playableEnv(services, callerOf(context), request.envId).step(request),

    async stepMany({ calls }, context) {
      const most = services.limits.chunk;
      if (calls.length > most) throw new BenchwrightError("size-limit", `StepMany takes at most ${most} calls.`);
      const caller = callerOf(context);
      const release = services.memory.hold(caller.account, COPIES_OF_REPLY * replyBytes(services, calls));
      const replies: ReturnType<typeof answer>[] = [];
      for (const call of calls) {
        // So that other callers are heard meanwhile.
        if (replies.push(answer(services, caller, call)) % CALLS_AT_ONCE === 0) await nextTurn();
      }
      return { replies: await Promise.all(replies).finally(release) };
    },

    async closeEnv({ envId }, context) {
      const caller = callerOf(context);
      const isPractice = ownLiveEnv(services, caller, envId)?.play.isOfficial === false;
      if (!isPractice) {
        const attempt = ownOfficialEnv(services, caller, envId);
        if (caller.role === "agent") throw notAllowed("An agent cannot close its official env.");
        // A batch goes on without its env.
        if (attempt.seedSet === undefined) services.ledger.cancel(attempt, "Its env was closed unused.");
      }
      await services.envs.close(envId, "The env was closed during its session.");
      return {};
    },
  };
}
