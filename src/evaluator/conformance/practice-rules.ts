import { Code } from "@connectrpc/connect";
import { sizeOf } from "../../core/array.ts";
import { readManifest } from "../../manifest/validate.ts";
import type { StepResponse } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { fromTensor, toTensor } from "../../wire/tensor.ts";
import { actionFor, demand, demandRefusal, NotApplicable, type ProbeEnv, type Rule, sameObservation } from "./probe.ts";

const SEED = 7n;

/** The replies to the first two steps from one seed. */
async function twoSteps({ envId, agent, actionSpace }: ProbeEnv): Promise<StepResponse[]> {
  const action = actionFor(actionSpace, { push: true });
  await agent.reset({ envId, seed: SEED });
  const first = await agent.step({ envId, action });
  if (first.terminated || first.truncated) throw new NotApplicable("the episode ends at its first step");
  return [first, await agent.step({ envId, action })];
}

export const PRACTICE_RULES: Rule[] = [
  {
    name: "a call needs a known token",
    async check(probe) {
      await demandRefusal("a call with no token", probe.client().createEnv(probe.choices), Code.Unauthenticated);
      await demandRefusal("an unknown token", probe.client("unknown").createEnv(probe.choices), Code.Unauthenticated);
    },
  },
  {
    name: "an unknown env and a reserved env_config key are refused",
    async check({ harness, choices }) {
      await demandRefusal("an unknown env_id", harness.getSpec({ envId: "no-such-env" }), Code.NotFound);
      const chosenSeeds = {
        ...choices,
        official: true,
        nEpisodes: 1,
        envConfig: { ...choices.envConfig, _eval_seeds: [1] },
      };
      await demandRefusal("_eval_seeds in env_config", harness.createEnv(chosenSeeds), Code.InvalidArgument);
    },
  },
  {
    name: "the spec has a valid manifest, and observations fit it",
    async check(probe) {
      const { envId, agent, spec } = await probe.practice();
      demand(readManifest(spec.manifestJson).manifest, "manifest_json is not a valid manifest");
      const { observation } = await agent.reset({ envId, seed: SEED });
      demand(
        Object.keys(observation).length === spec.observation.length,
        "the observation has other terms than the spec",
      );
      for (const { name, shape, dtype } of spec.observation) {
        const tensor = observation[name];
        const fits =
          tensor?.dtype === dtype && `${tensor.shape}` === `${shape}` && fromTensor(tensor).length === sizeOf(shape);
        demand(fits, `the term ${name} does not have its declared dtype and shape`);
      }
    },
  },
  {
    name: "one seed gives one episode",
    async check(probe) {
      const [[, a], [, b]] = [await twoSteps(await probe.practice()), await twoSteps(await probe.practice())];
      demand(sameObservation(a, b) && a.reward === b.reward, "two envs differ after the same seed and actions");
    },
  },
  {
    name: "a step needs an episode and a sound action",
    async check(probe) {
      const env = await probe.practice();
      const { envId, agent, actionSpace } = env;
      const width = sizeOf(actionSpace.shape);
      const step = (action = actionFor(actionSpace)): Promise<unknown> => agent.step({ envId, action });
      await demandRefusal("Step before Reset", step(), Code.FailedPrecondition);
      await agent.reset({ envId });
      await demandRefusal(
        "an action of the wrong shape",
        step(toTensor(new Float64Array(width + 1), [1, width + 1])),
        Code.InvalidArgument,
      );
      if (width > 0)
        await demandRefusal(
          "an action of NaN",
          step(toTensor(new Float64Array(width).fill(Number.NaN))),
          Code.InvalidArgument,
        );
      await probe.finishEpisode(env);
      await demandRefusal("Step after the episode's end", step(), Code.FailedPrecondition);
    },
  },
  {
    name: "a chunk plays as its single steps do",
    async check(probe) {
      const env = await probe.practice();
      const { envId, agent, actionSpace } = env;
      const [first, second] = await twoSteps(env);
      await agent.reset({ envId, seed: SEED });
      const chunk = await agent.step({ envId, action: actionFor(actionSpace, { count: 2, push: true }) });
      demand(chunk.stepsTaken === 2, `steps_taken is ${chunk.stepsTaken} for a chunk of 2`);
      demand(sameObservation(chunk, second), "the chunk ends in another state");
      demand(chunk.reward === first.reward + second.reward, "the chunk's reward is not the sum of its steps'");
    },
  },
  {
    name: "a repeated sequence number steps nothing",
    async check(probe) {
      const env = await probe.practice();
      const { envId, agent, actionSpace } = env;
      const [first, second] = await twoSteps(env);
      const step = (sequence: bigint): Promise<StepResponse> =>
        agent.step({ envId, sequence, action: actionFor(actionSpace, { push: true }) });
      await agent.reset({ envId, seed: SEED });
      await step(1n);
      demand(sameObservation(await step(1n), first), "the repeat got another reply");
      demand(sameObservation(await step(2n), second), "the repeat moved the env");
    },
  },
];
