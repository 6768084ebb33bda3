import { BenchwrightError } from "../../core/error.ts";
import { closest, listSome } from "../../core/suggest.ts";
import type { HostedBenchmark } from "../hosting/hosted.ts";
import { digestReference, referencesOf } from "../official/reference-policy.ts";
import type { Services } from "../services.ts";
import { alreadyDecided, type ProposalContent, type StoredProposal } from "../store/proposals.ts";
import { checkBenchmarkName, checkChallengeName } from "./name-claims.ts";

/** An adapter has no files, and its digest covers its code. */
export function versionOf({ version, digest }: HostedBenchmark): string {
  return version ?? digest;
}

async function checkStanding(services: Services, { kind, name, base, pinned }: ProposalContent): Promise<void> {
  if (!base) return checkBenchmarkName(services, name);
  const served = await services.library.get(base.name);
  const isSameCore = !pinned || (pinned.revision === served.revision && pinned.engine === served.engine);
  if (versionOf(served) !== base.version || !isSameCore) {
    const message = `${base.name} has changed since this was proposed. It must be proposed again, for what is served now.`;
    throw new BenchwrightError("stale-base", message);
  }
  if (kind === "task") checkChallengeName(services, name);
}

/** Why what has happened on the evaluator since it was made keeps it from being accepted. */
export function findObstacle(services: Services, { content }: StoredProposal): Promise<string | undefined> {
  return checkStanding(services, content).then(
    () => undefined,
    (error) => (error instanceof BenchwrightError ? error.message : Promise.reject(error)),
  );
}

/** What a maintainer should know before accepting, and cannot read from the differences. */
export function describeEffects({ library, store }: Services, { content }: StoredProposal): string[] {
  const { kind, name } = content;
  const challenges = store.challenges.list();
  if (kind === "extension") {
    const older = challenges.filter(({ pinned }) => pinned.task.benchmark.split("/")[0] === name);
    const kept = `These challenges keep their version and their leaderboards: ${listSome(older.map((each) => each.name))}.`;
    return [
      `It replaces the ${name} that is served. Every later task of that name is scored by these files.`,
      ...(older.length > 0 ? [kept] : []),
    ];
  }
  const near = closest(name, [...library.names(), ...challenges.map((each) => each.name)]);
  return [
    kind === "task"
      ? `It opens the challenge ${name} at once, with a leaderboard and hidden seeds of its own.`
      : `It serves ${name}. Results on it will have the origin "served".`,
    ...(near ? [`Its name is close to ${near}, which exists already.`] : []),
  ];
}

/** Serves it and marks it accepted, in one transaction. */
export async function accept(services: Services, proposal: StoredProposal, by: string, comment: string): Promise<void> {
  const { store, library } = services;
  const { id, state, content } = proposal;
  if (state === "checking") throw new BenchwrightError("busy", "Its pre-check has not ended yet.");
  if (state !== "open") throw alreadyDecided(proposal);
  const { name, pinned, quota = 0, base, bundleId = "" } = content;
  const references = pinned && (await referencesOf(services, pinned)).map(digestReference);
  await checkStanding(services, content);
  const mark = (): void => store.proposals.decide(id, "accepted", by, comment);
  if (!pinned)
    return void (await library.publish(store.bundles.load(bundleId), base !== undefined, () => base?.version, mark));
  store.database.transaction(() => {
    mark();
    store.challenges.add({ name, pinned, quota, withholdResults: false, references });
  });
}
