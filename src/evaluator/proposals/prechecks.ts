import { randomUUID } from "node:crypto";
import { BenchwrightError } from "../../core/error.ts";
import { statusOf } from "../../core/error-codes.ts";
import type { Simulators } from "../hosting/simulators.ts";
import type { Limits } from "../limits.ts";
import { createSerials } from "../serial.ts";
import type { Precheck, ProposalContent, StoredProposal } from "../store/proposals.ts";
import type { Store } from "../store/store.ts";
import type { Telemetry } from "../telemetry.ts";

const MOST_FINDINGS = 100;
const LONGEST_MESSAGE = 2000;

/** A task's choices may each be legal and still make no env together. Any other failure is not held against a proposal. */
function findingOfFailure(error: unknown, { pinned }: ProposalContent): Precheck["findings"][number] {
  const { code, message } =
    error instanceof BenchwrightError ? error : { code: "internal", message: "See the evaluator's log." };
  const nowhere = { file: "", line: 0 };
  if (pinned?.bundleId && statusOf(code) === "InvalidArgument") return { severity: "error", code, message, ...nowhere };
  const doubt = "The doctor did not finish, so faults may have been missed.";
  return { severity: "warning", code: "not-examined", message: `${doubt} ${message}`, ...nowhere };
}

/** Errors come first, so that no flood of warnings hides one. */
function abridge(findings: Precheck["findings"]): Precheck["findings"] {
  return findings
    .toSorted((a, b) => a.severity.localeCompare(b.severity))
    .slice(0, MOST_FINDINGS)
    .map((finding) => ({ ...finding, message: finding.message.slice(0, LONGEST_MESSAGE) }));
}

/** Runs the doctor on proposals: one of a submitter's at a time, in a process of its own and in their share. */
export class Prechecks {
  private readonly inTurn = createSerials();
  private isStopped = false;

  constructor(
    private readonly services: { store: Store; limits: Limits; telemetry: Telemetry },
    private readonly simulators: Simulators,
  ) {}

  start({ id, submitter }: StoredProposal): void {
    this.inTurn(submitter, () => this.check(id)).catch((error) => {
      if (!this.isStopped) this.services.telemetry.log.error({ err: error }, "a pre-check could not be ended");
    });
  }

  /** Those under way stay `checking`, and start over with the evaluator. */
  stop(): void {
    this.isStopped = true;
  }

  private isWanted(id: string): boolean {
    return !this.isStopped && this.services.store.proposals.stateOf(id) === "checking";
  }

  private async check(id: string): Promise<void> {
    if (!this.isWanted(id)) return;
    const { store, telemetry } = this.services;
    const found: Precheck = { findings: [], trials: [] };
    const proposal = store.proposals.get(id);
    await this.examine(proposal, found).catch((error) => {
      if (!(error instanceof BenchwrightError)) telemetry.log.error({ err: error }, "a pre-check failed");
      found.findings.unshift(findingOfFailure(error, proposal.content));
    });
    if (!this.isWanted(id)) return;
    const findings = abridge(found.findings);
    const state = findings.some(({ severity }) => severity === "error") ? "failed" : "open";
    store.database.eventually(() => store.proposals.finishCheck(id, state, { findings, trials: found.trials }));
  }

  /** Fills `found` as it goes, so that it keeps what came before a failure. */
  private async examine({ id, submitter, content }: StoredProposal, found: Precheck): Promise<void> {
    const { store, limits } = this.services;
    if (content.bundleId === undefined)
      throw new BenchwrightError("wrong-kind", "The benchmark is an adapter, which it cannot examine.");
    const bundle = store.bundles.load(content.bundleId);
    const { simulator, pace, release } = await this.simulators.lease(
      { account: submitter, exclusive: true, key: randomUUID(), work: `exam ${content.bundleId}` },
      (each) => each.call("startExam", bundle, content.pinned?.task.env_config ?? {}, limits.precheck_seconds),
    );
    try {
      for (let isDone = false; !isDone && this.isWanted(id); ) {
        const slice = await pace(() => simulator.call("resumeExam"));
        Object.assign(found, { findings: slice.findings, trials: slice.trials });
        isDone = slice.isDone;
      }
    } finally {
      // It may be in the middle of an episode, and no later user should meet what a proposal left.
      simulator.close();
      release();
    }
  }
}
