import { toBinary } from "@bufbuild/protobuf";
import { BenchwrightError } from "../../core/error.ts";
import { digestBytes } from "../../files/digest.ts";
import { type ProposeRequest, ProposeRequestSchema } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { checkRemark, isUndecided } from "../../wire/proposal.ts";
import { newId, now } from "../names.ts";
import type { Services } from "../services.ts";
import type { StoredProposal } from "../store/proposals.ts";
import type { Caller } from "../store/tokens.ts";
import { badProposal, draft } from "./intake.ts";
import { findObstacle } from "./review.ts";

const HOUR_MS = 3_600_000;

/** Call it for one of a submitter's requests at a time, so that a repeat finds the first. */
export async function propose(services: Services, caller: Caller, request: ProposeRequest): Promise<StoredProposal> {
  const { store, limits, prechecks } = services;
  const description = checkRemark("description", request.description);
  if (!request.checklistConfirmed) throw badProposal("Go through the checklist, and confirm it.");
  const submitter = caller.name;
  const requestDigest = digestBytes(toBinary(ProposeRequestSchema, request));
  const twin = store.proposals.latestOfRequest(submitter, requestDigest);
  if (twin && (isUndecided(twin) || twin.state === "failed") && !(await findObstacle(services, twin))) return twin;

  if (store.proposals.countSince(submitter, new Date(Date.now() - HOUR_MS).toISOString()) >= limits.proposals_per_hour)
    throw new BenchwrightError("proposal-limit", `You may make ${limits.proposals_per_hour} proposals in an hour.`);
  const { content, bundle } = await draft(services, caller, request.content);

  const id = newId("proposal");
  const payer = caller.role === "harness" ? undefined : submitter;
  store.database.transaction(() => {
    for (const { id: earlier, content: other } of store.proposals.undecided(submitter)) {
      if (other.kind === content.kind && other.name === content.name)
        store.proposals.decide(earlier, "withdrawn", submitter, `Replaced by a newer proposal for ${content.name}.`);
    }
    if (store.proposals.undecided(submitter).length >= limits.open_proposals) {
      const message = `You may have ${limits.open_proposals} undecided proposals. Withdraw one, or wait for a maintainer.`;
      throw new BenchwrightError("proposal-limit", message);
    }
    if (bundle) content.bundleId = store.bundles.save(bundle, payer);
    store.proposals.add(
      { id, submitter, requestDigest, description, content, state: "checking", createdAt: now() },
      payer,
    );
  });
  const proposal = store.proposals.get(id);
  prechecks.start(proposal);
  return proposal;
}
