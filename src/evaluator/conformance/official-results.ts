import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { textFiles } from "../../files/file-source.ts";
import { isSigned, type Receipt } from "../../records/receipt.ts";
import { originOf } from "../../records/terms.ts";
import { readOfficialFile } from "../../records/verify-file.ts";
import { type EvalResult, EvalState } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { isFinal } from "../../wire/submission.ts";
import { demand, demandRefusal, type Probe, unlessModeIsMissing } from "./probe.ts";

const PATIENCE_MS = 10 * 60_000;
const STAND_STILL = `export const act = (_, { actionSpace: { low, high } }) =>
  low.map((least, index) => Math.min(Math.max(0, least), high[index]));`;

export async function finalResult(
  read: () => Promise<{ state: EvalState; result?: EvalResult; reason: string }>,
): Promise<EvalResult> {
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await delay(100)) {
    const { state, result, reason } = await read();
    if (!isFinal(state)) continue;
    demand(
      state === EvalState.DONE && result,
      `it ended as ${EvalState[state]} with no result for the harness. ${reason}`,
    );
    return result;
  }
  throw new Error("it reached no final state");
}

export async function checkedReceipt(result: EvalResult): Promise<Receipt> {
  demand(result.official, "the result is not marked official");
  const { receipt } = readOfficialFile(result.receiptJson, "receipt_json");
  demand(await isSigned(receipt), "the receipt's signature does not hold");
  demand(
    isDeepStrictEqual(receipt.metrics, result.metrics) && receipt.score === result.score,
    "the result differs from its receipt",
  );
  demand(originOf(result) === originOf(receipt), "the result has another origin than its receipt");
  return receipt;
}

export async function runBatch(probe: Probe, episodes = 2, envConfig?: JsonObject): Promise<Receipt> {
  const { envId, agent } = await probe.official(episodes, envConfig);
  const files = probe.target.submission ?? Object.fromEntries(textFiles({ "policy.js": STAND_STILL }));
  const { batchId } = await unlessModeIsMissing("batch", agent.submitBatchEval({ envId, files }));
  await demandRefusal("a second batch", agent.submitBatchEval({ envId, files }), Code.FailedPrecondition);
  await demandRefusal("a session after a batch", agent.startEvalSession({ envId }), Code.FailedPrecondition);
  const result = await finalResult(() => probe.harness.getBatchEvalStatus({ batchId }));
  demand(!(await agent.getBatchEvalStatus({ batchId })).result, "the agent was shown the result");
  return checkedReceipt(result);
}
