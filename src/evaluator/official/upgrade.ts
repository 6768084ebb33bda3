// What a migration cannot work out in SQL, since it needs the benchmark itself.

import { findReference } from "../../policy/reference-files.ts";
import type { Services } from "../services.ts";
import type { StoredChallenge } from "../store/challenges.ts";
import { lookUpOrigin } from "./pin-task.ts";
import { digestReference, policyDigestsOf, referencesOf } from "./reference-policy.ts";

/** Gives a challenge of the first release its origin and references, and makes baselines of their stored copies. */
export async function upgradeChallenge(services: Services, challenge: StoredChallenge): Promise<StoredChallenge> {
  if (challenge.references) return challenge;
  const { store, library } = services;
  const policies = await referencesOf(services, challenge.pinned);
  const references = policies.map(digestReference);
  const copies = new Set(policies.flatMap(policyDigestsOf));
  const { task, digest } = challenge.pinned;
  const pinned = { ...challenge.pinned, origin: await lookUpOrigin(library, task.benchmark, digest) };
  store.database.transaction(() => {
    for (const { id, policyDigest, finishedAt } of store.attempts.batchesOf(challenge.name)) {
      // Of a batch that has ended only the digest is kept.
      const holdsOne = !finishedAt && findReference(store.attempts.submission(id).files, references) !== undefined;
      if (holdsOne || copies.has(String(policyDigest))) store.attempts.unrank(id);
    }
    store.challenges.complete(challenge.name, pinned, references);
  });
  return { ...challenge, pinned, references };
}

/** Before any call is answered. A challenge whose benchmark does not open now is tried again when it is entered. */
export async function upgradeStored(services: Services): Promise<void> {
  const { store, library, telemetry } = services;
  for (const challenge of store.challenges.list()) {
    await upgradeChallenge(services, challenge).catch((error) =>
      telemetry.log.error({ err: error, challenge: challenge.name }, "a challenge's benchmark does not open"),
    );
  }
  for (const { id, pinned } of store.attempts.unfinished()) {
    if (pinned.origin) continue;
    store.attempts.repin(id, { ...pinned, origin: await lookUpOrigin(library, pinned.task.benchmark, pinned.digest) });
  }
}
