import { own } from "../../core/values.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { selectableMetrics } from "../../manifest/metrics.ts";
import { readManifest } from "../../manifest/validate.ts";
import { isLowerBetter, worstOf } from "../../scoring/counted-value.ts";
import { finalResult } from "./official-results.ts";
import { demand, NotApplicable, type ProbeEnv, type Rule } from "./probe.ts";

function manifestOf({ spec }: ProbeEnv): Manifest {
  const { manifest } = readManifest(spec.manifestJson);
  if (!manifest) throw new NotApplicable("manifest_json is not a valid manifest");
  return manifest;
}

export const SCORING_RULES: Rule[] = [
  {
    name: "one abandoned episode leaves a metric without a worst unknown, and its safety factor 0",
    async check(probe) {
      const session = await probe.session(2);
      const { envId, agent, sessionId, nEpisodes } = session;
      const manifest = manifestOf(session);
      const declared = [...selectableMetrics(manifest), ...Object.keys(manifest.safety_metrics ?? {})];
      // The worst length can follow from max_steps.
      const unknown = declared.filter((name) => name !== "episode_length" && worstOf(manifest, name) === undefined);
      if (unknown.length === 0) throw new NotApplicable("every metric has a worst");
      await agent.reset({ envId });
      for (let episode = 1; episode < nEpisodes; episode++) {
        await agent.reset({ envId });
        await probe.finishEpisode(session);
      }
      const { metrics, safetyFactors } = await finalResult(() => probe.harness.getEvalResult({ sessionId }));
      for (const name of unknown) {
        demand(!own(safetyFactors, name), `${name} has no worst, yet an abandoned episode kept its safety factor`);
        demand(!Object.hasOwn(metrics, name), `${name} has no worst, yet an abandoned episode was given a value`);
      }
    },
  },
  {
    name: "where shorter is better, an episode that misses its goal does not keep its length",
    async check(probe) {
      const session = await probe.session(1);
      const { envId, agent, sessionId, nEpisodes } = session;
      const manifest = manifestOf(session);
      if (!selectableMetrics(manifest).includes("episode_length") || !isLowerBetter(manifest, "episode_length"))
        throw new NotApplicable("no task is scored on a short episode_length");
      let steps = 0;
      let hasEndedEarly = false;
      for (let episode = 0; episode < nEpisodes; episode++) {
        await agent.reset({ envId });
        const { maxSteps } = await agent.getSpec({ envId });
        const replies = await probe.finishEpisode(session, { push: true });
        const taken = replies.reduce((total, reply) => total + reply.stepsTaken, 0);
        steps += taken;
        hasEndedEarly ||= taken < maxSteps;
      }
      const { metrics } = await finalResult(() => probe.harness.getEvalResult({ sessionId }));
      if (!hasEndedEarly || metrics.success_rate !== 0)
        throw new NotApplicable("a steady push did not end in an early failure");
      demand(Math.round(metrics.episode_length * nEpisodes) !== steps, "an episode that failed kept its short length");
    },
  },
];
