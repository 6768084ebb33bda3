import { type NdArray, sizeOf } from "../../core/array.ts";
import { BenchwrightError, messageOf, toErrorReport } from "../../core/error.ts";
import type { Space } from "../../core/space.ts";
import type { Observation } from "../../env/env.ts";
import { connectPython } from "../../ipc/python-child.node.ts";
import { Remote } from "../../ipc/remote.node.ts";
import type { LoadedPolicy, PolicySpaces } from "../loaded-policy.ts";
import { rowsOf } from "../observation-layout.ts";
import type { PythonChoice } from "../policy-choice.ts";
import { PolicyFault } from "../policy-fault.ts";
import { bindRequest, bindWait } from "../recipes/request.ts";
import { lerobotRecipe } from "./lerobot-layout.ts";

/** Of the arrays that a checkpoint is given, by their keys. */
type Shapes = Record<string, readonly number[]>;

/** What src/python/ale_gym/_policy_host.py answers. */
interface PolicyHost {
  load(file: string, className: string, keywords: object, actionSpace: Space, offered?: Shapes): void;
  reset(episode: number, instruction: string): void;
  /** A row for each action, or why what the policy returned is none. */
  act(
    terms: [name: string, value: NdArray | string][],
    step: number,
    instruction: string,
  ): (NdArray & { data: Float64Array }) | string;
  close(): void;
}

/** A first call may compile a model, and loading may read gigabytes. */
const LIMIT_SECONDS = { load: 1800, reset: 300, act: 300, close: 10 };

async function load(
  { file, className, settings = {} }: PythonChoice,
  actions: Space,
  offered?: Shapes,
): Promise<Remote<PolicyHost>> {
  const child = new Remote<PolicyHost>(connectPython("policy", false), LIMIT_SECONDS, className);
  try {
    await child.call("load", file, className, settings, actions, offered);
    return child;
  } catch (error) {
    child.close();
    throw new BenchwrightError("bad-policy", `${file}: ${messageOf(error)}`);
  }
}

function blankObservation(spaces: readonly Space[]): Observation {
  return Object.fromEntries(spaces.map(({ name, shape }) => [name, new Float64Array(sizeOf(shape))]));
}

function shapesOf(terms: [name: string, value: NdArray | string][]): Shapes {
  return Object.fromEntries(terms.flatMap(([key, value]) => (typeof value === "string" ? [] : [[key, value.shape]])));
}

function blamePolicy(error: unknown): never {
  const { code, message } = toErrorReport(error);
  throw new PolicyFault({ code: code === "time-limit" ? "policy-timeout" : "policy-error", message });
}

/** A process that hangs or dies costs its episode, and the next one gets a new process. */
export async function pythonPolicy(choice: PythonChoice, spaces: PolicySpaces): Promise<LoadedPolicy> {
  const { observationSpaces, actionSpace } = spaces;
  const recipe = choice.library ? lerobotRecipe(observationSpaces, choice.recipe) : choice.recipe;
  const termsOf = recipe
    ? bindRequest(recipe, observationSpaces)
    : (observation: Observation): [string, NdArray][] =>
        observationSpaces.map(({ name, dtype, shape }) => [name, { dtype, shape, data: observation[name] }]);
  const withWait = bindWait(recipe ?? {}, spaces);
  const offered = choice.library && shapesOf(termsOf(blankObservation(observationSpaces), ""));
  let child = await load(choice, actionSpace, offered);
  return withWait({
    async reset({ episode, instruction }) {
      if (!child.alive) child = await load(choice, actionSpace, offered);
      await child.call("reset", episode, instruction).catch(blamePolicy);
    },
    async act(observation, { step, instruction }) {
      const reply = await child.call("act", termsOf(observation, instruction), step, instruction).catch(blamePolicy);
      if (typeof reply === "string") throw new PolicyFault({ code: "bad-action", message: reply });
      return rowsOf(reply.data, reply.shape[0]).slice(0, recipe?.action_horizon);
    },
    async close() {
      // The episodes are over, so a failure to tidy up changes no result.
      await child.call("close").catch(() => undefined);
      child.close();
    },
  });
}
