import { openBundle } from "../../catalog/open.ts";
import { BenchwrightError } from "../../core/error.ts";
import { createThreadPool } from "../../runs/pools/thread-pool.node.ts";
import { bundleOf } from "../../wire/proposal-files.ts";
import { type RunFlags, runOpened } from "../run-practice.ts";
import { type ConnectionFlags, withEvaluator } from "./connection.ts";

/** A maintainer's preview. The proposal's files stay in memory. */
export async function tryProposal(proposalId: string, flags: ConnectionFlags & Omit<RunFlags, "seed">): Promise<void> {
  const review = await withEvaluator(flags.evaluator, (client) => client.getProposal({ proposalId, withFiles: true }));
  const bundle = bundleOf(review);
  if (!bundle)
    throw new BenchwrightError("wrong-kind", "That task is on an adapter, which only its evaluator can run.");
  const envConfig = flags.envConfig ?? review.proposal?.task?.envConfig;
  const pool = createThreadPool({ size: 1 });
  try {
    await runOpened(await openBundle(bundle), { ...flags, envConfig, seed: 0 }, pool);
  } finally {
    await pool.close();
  }
}
