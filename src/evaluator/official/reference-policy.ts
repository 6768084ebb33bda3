// Anyone can read a benchmark's reference policy, so in a challenge it earns no rank.

import { dirname, relative } from "pathe";
import type { PolicyFiles } from "../../env/benchmark.ts";
import { digestFiles } from "../../files/digest.ts";
import { decodeText, encodeText } from "../../files/file-source.ts";
import { digestScript, findReference, type ReferenceDigests, refuseReference } from "../../policy/reference-files.ts";
import type { Submission } from "../hosting/hosted.ts";
import type { Services } from "../services.ts";
import type { StoredChallenge } from "../store/challenges.ts";
import type { PinnedTask } from "../store/pinned-task.ts";
import type { Caller } from "../store/tokens.ts";
import { HARNESS_NAME } from "../store/tokens.ts";

/** Whatever has become of the benchmark's revision, since a leaderboard outlives it. */
export async function referencesOf({ store, library }: Services, pinned: PinnedTask): Promise<PolicyFiles[]> {
  if (pinned.bundleId === undefined) return [];
  const benchmark = await library.bring(store.bundles.load(pinned.bundleId), HARNESS_NAME);
  return (await benchmark.select(pinned.task.env_config)).references ?? [];
}

export function digestReference({ entry, files }: PolicyFiles): ReferenceDigests {
  const entryFirst = [...files].sort(([a], [b]) => Number(b === entry) - Number(a === entry));
  return { fileDigests: entryFirst.map(([, bytes]) => digestScript(bytes)) };
}

/** The `policy_digest`s that a plain copy has: under its own name or a usual one, with either line end. */
export function policyDigestsOf({ entry, files }: PolicyFiles): string[] {
  const own = (path: string): string => relative(`/${dirname(entry)}`, `/${path}`);
  return [own(entry), "policy.ts", "policy.js"].flatMap((name) =>
    ["\n", "\r\n"].map((lineEnd) => {
      const copies = [...files].map(([path, bytes]): [string, Uint8Array] => [
        path === entry ? name : own(path),
        encodeText(decodeText(bytes).replace(/\r?\n/g, lineEnd)),
      ]);
      return digestFiles(new Map(copies));
    }),
  );
}

/** Whether it is the reference, which only the harness may enter, as a baseline. Throws for anyone else. */
export function isBaseline(
  caller: Caller,
  { name, references = [] }: StoredChallenge,
  submission: Submission,
): boolean {
  const copy = findReference(submission.files, references);
  if (copy === undefined && submission.builtin !== "reference") return false;
  if (caller.role === "harness") return true;
  throw refuseReference(name, copy);
}
