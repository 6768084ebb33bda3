import type { MessageInitShape } from "@bufbuild/protobuf";
import type { HandlerContext, ServiceImpl } from "@connectrpc/connect";
import { BenchwrightError } from "../../core/error.ts";
import type { GetProposalResponse, ProposalSchema, Proposals } from "../../wire/gen/ale/v1/proposals_pb.ts";
import { checkRemark, isUndecided } from "../../wire/proposal.ts";
import { toBenchmarkFiles } from "../../wire/submission.ts";
import { propose } from "../proposals/propose.ts";
import { accept, describeEffects, findObstacle } from "../proposals/review.ts";
import { createSerial, createSerials } from "../serial.ts";
import type { Services } from "../services.ts";
import type { StoredProposal } from "../store/proposals.ts";
import { callerOf, notAllowed } from "./access.ts";
import { toTask } from "./attempt-messages.ts";

const PAGE_SIZE = 50;

function toMessage(proposal: StoredProposal): MessageInitShape<typeof ProposalSchema> {
  const { content, precheck: _, requestDigest: __, ...record } = proposal;
  const { kind, name, digest, pinned, quota } = content;
  return { ...record, kind, name, benchmarkDigest: digest, task: pinned && toTask(pinned), quota };
}

export function proposalCalls(services: Services): ServiceImpl<typeof Proposals> {
  const { proposals, bundles } = services.store;
  const proposing = createSerials();
  // One at a time, since each acceptance changes which names are free.
  const accepting = createSerial();

  function ownProposal(id: string, context: HandlerContext): StoredProposal {
    const { role, name } = callerOf(context);
    const proposal = proposals.get(id);
    if (role !== "harness" && name !== proposal.submitter) throw notAllowed("That proposal is not yours.");
    return proposal;
  }

  function filesOf({
    content,
  }: StoredProposal): Partial<Pick<GetProposalResponse, "provider" | "files" | "baseFiles">> {
    if (content.bundleId === undefined) return {};
    const bundle = bundles.load(content.bundleId);
    const baseId = content.kind === "extension" ? content.base?.bundleId : undefined;
    const baseFiles = baseId === undefined ? undefined : toBenchmarkFiles(bundles.load(baseId));
    return { provider: bundle.provider, files: toBenchmarkFiles(bundle), baseFiles };
  }

  return {
    async propose(request, context) {
      const caller = callerOf(context);
      return { proposal: toMessage(await proposing(caller.name, () => propose(services, caller, request))) };
    },

    listProposals({ pageToken }, context) {
      if (!/^\d{0,9}$/.test(pageToken)) throw new BenchwrightError("bad-page-token", "That is not a page token.");
      const { role, name } = callerOf(context);
      const offset = Number(pageToken);
      const found = proposals.list(role === "harness" ? undefined : name, offset, PAGE_SIZE + 1);
      const nextPageToken = found.length > PAGE_SIZE ? String(offset + PAGE_SIZE) : "";
      return { proposals: found.slice(0, PAGE_SIZE).map(toMessage), nextPageToken };
    },

    async getProposal({ proposalId, withFiles }, context) {
      const proposal = ownProposal(proposalId, context);
      const isMaintainer = callerOf(context).role === "harness";
      if (withFiles && !isMaintainer) throw notAllowed("Only a maintainer reads a proposal's files.");
      const { manifest, base } = proposal.content;
      return {
        ...(withFiles && filesOf(proposal)),
        ...proposal.precheck,
        proposal: toMessage(proposal),
        manifestJson: JSON.stringify(manifest),
        baseManifestJson: base && JSON.stringify(base.manifest),
        obstacle: isUndecided(proposal) ? await findObstacle(services, proposal) : undefined,
        effects: isMaintainer && isUndecided(proposal) ? describeEffects(services, proposal) : [],
      };
    },

    withdrawProposal({ proposalId }, context) {
      const { name } = callerOf(context);
      const { submitter, state } = ownProposal(proposalId, context);
      if (name !== submitter) throw notAllowed("Only its submitter withdraws a proposal. Return it with a comment.");
      if (state !== "withdrawn") proposals.decide(proposalId, "withdrawn", name, "");
      return { proposal: toMessage(proposals.get(proposalId)) };
    },

    acceptProposal: ({ proposalId, comment }, context) =>
      accepting(async () => {
        const proposal = proposals.get(proposalId);
        const remark = comment.trim() && checkRemark("comment", comment);
        if (proposal.state !== "accepted") await accept(services, proposal, callerOf(context).name, remark);
        return { proposal: toMessage(proposals.get(proposalId)) };
      }),

    returnProposal({ proposalId, comment }, context) {
      const proposal = proposals.get(proposalId);
      const remark = checkRemark("comment", comment);
      const isRepeat = proposal.state === "returned" && proposal.comment === remark;
      if (!isRepeat) proposals.decide(proposalId, "returned", callerOf(context).name, remark);
      return { proposal: toMessage(proposals.get(proposalId)) };
    },
  };
}
