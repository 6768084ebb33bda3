import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ServiceImpl } from "@connectrpc/connect";
import { BenchwrightError } from "../../core/error.ts";
import { originOf } from "../../records/terms.ts";
import { type ChallengeSchema, type Evaluator, Mode } from "../../wire/gen/ale/v1/evaluator_pb.ts";
import { checkName } from "../names.ts";
import { isOpen, parseTime, withholdsFrom } from "../official/challenge-rules.ts";
import { leaderboardCsv, listBaselines, rankAttempts } from "../official/leaderboard.ts";
import { digestReference, referencesOf } from "../official/reference-policy.ts";
import type { Services } from "../services.ts";
import type { StoredChallenge } from "../store/challenges.ts";
import { totalEpisodes } from "../store/pinned-task.ts";
import type { Caller } from "../store/tokens.ts";
import { callerOf } from "./access.ts";
import { toTask, WIRE_MODES } from "./attempt-messages.ts";
import { pinRequestedTask } from "./benchmark-calls.ts";

type ChallengeCalls = Pick<
  ServiceImpl<typeof Evaluator>,
  "createChallenge" | "listChallenges" | "getLeaderboard" | "listSeedSets" | "rotateSeeds"
>;

/** Challenges, their leaderboards, and seed sets. */
export function challengeCalls(services: Services): ChallengeCalls {
  const { store } = services;

  function toMessage(caller: Caller, challenge: StoredChallenge): MessageInitShape<typeof ChallengeSchema> {
    const { pinned, ...rules } = challenge;
    const subject = { pinned, challenge: challenge.name };
    return {
      ...rules,
      task: toTask(pinned),
      origin: originOf(pinned),
      benchmarkDigest: pinned.digest,
      seedSet: store.seedSets.current(subject),
      metricName: pinned.rule.metric_name,
      metricDirection: pinned.rule.metric_direction,
      episodesTotal: totalEpisodes(pinned),
      open: isOpen(challenge),
      attemptsUsed: store.attempts.countCharged(caller.name, subject),
      modes: pinned.modes.map((mode) => WIRE_MODES[mode]),
    };
  }

  return {
    async createChallenge({ challenge: asked }, context) {
      if (!asked) throw new BenchwrightError("bad-challenge", "The request has no challenge.");
      const { name, quota, withholdResults } = asked;
      checkName("challenge", name);
      const [opensAt, closesAt] = [parseTime("opens_at", asked.opensAt), parseTime("closes_at", asked.closesAt)];
      if (opensAt && closesAt && closesAt <= opensAt)
        throw new BenchwrightError("bad-time", "A challenge must open before it closes.");
      if (withholdResults && !closesAt) {
        throw new BenchwrightError(
          "bad-challenge",
          "Results are withheld until the challenge closes, so it needs a closing time.",
        );
      }
      const pinned = await pinRequestedTask(services, callerOf(context), asked.task, { isRanked: true });
      const references = (await referencesOf(services, pinned)).map(digestReference);
      const challenge = { name, pinned, quota, opensAt, closesAt, withholdResults, references };
      store.challenges.add(challenge);
      return { challenge: toMessage(callerOf(context), challenge) };
    },

    listChallenges: (_, context) => ({
      challenges: store.challenges.list().map((challenge) => toMessage(callerOf(context), challenge)),
    }),

    getLeaderboard(request, context) {
      const challenge = store.challenges.get(request.challenge);
      const { name, pinned, closesAt } = challenge;
      if (withholdsFrom(challenge, callerOf(context))) {
        throw new BenchwrightError("results-withheld", `${name} shows its results once it closes, at ${closesAt}.`);
      }
      const seedSet = request.seedSet || store.seedSets.current({ pinned, challenge: name });
      if (store.seedSets.find(seedSet)?.challenge !== name) {
        throw new BenchwrightError("not-found", `${name} has no seed set ${JSON.stringify(seedSet)}.`);
      }
      const mode = request.mode === Mode.INTERACTIVE ? "interactive" : "batch";
      const charged = store.attempts.chargedOn(seedSet, mode);
      const [entries, baselines] = [rankAttempts(charged), listBaselines(charged)];
      const { metric_name: metricName, metric_direction: metricDirection } = pinned.rule;
      return {
        entries,
        baselines,
        task: toTask(pinned),
        origin: originOf(pinned),
        episodesTotal: totalEpisodes(pinned),
        metricName,
        metricDirection,
        seedSet,
        benchmarkDigest: pinned.digest,
        boards: store.seedSets.ofChallenge(name).map(({ id, retiredAt }) => ({
          seedSet: id,
          retiredAt,
          results: store.attempts.countResults(id, mode),
        })),
        csv: leaderboardCsv(challenge, mode, [...entries, ...baselines]),
      };
    },

    listSeedSets: () => ({ seedSets: store.seedSets.list() }),

    rotateSeeds({ name, all }) {
      const inUse = store.seedSets.list().filter((set) => !set.retiredAt);
      // A challenge that bears its benchmark's name is meant before that benchmark's plain tasks.
      const named = inUse.filter((set) => set.id === name || set.challenge === name);
      const chosen = named.length > 0 ? named : inUse.filter((set) => !set.challenge && set.benchmark === name);
      if (!all && chosen.length === 0) {
        throw new BenchwrightError("not-found", `No seed set in use belongs to ${JSON.stringify(name)}.`);
      }
      return { retired: store.seedSets.retire(all ? inUse : chosen) };
    },
  };
}
