import type { JsonObject } from "@bufbuild/protobuf";
import { createConnectTransport, createGrpcTransport, createGrpcWebTransport } from "@connectrpc/connect-node";
import { BenchwrightError } from "../../core/error.ts";
import { printable } from "../../core/format-diagnostic.ts";
import { checkConformance, type RuleResult } from "../../evaluator/conformance/conformance.ts";
import { createEvaluatorClient, type EvaluatorClient } from "../../wire/client.ts";
import { printResult } from "../output.ts";
import { clientToken, withEvaluator } from "./connection.ts";
import { readFolder } from "./read-folder.ts";

export interface ConformanceFlags {
  benchmark?: string;
  envConfig?: JsonObject;
  submission?: string;
  protocol: keyof typeof TRANSPORTS;
  json?: boolean;
}

const TRANSPORTS = { grpc: createGrpcTransport, connect: createConnectTransport, "grpc-web": createGrpcWebTransport };
const CALL_LIMIT_MS = 120_000;

/** An evaluator with only AleEnv cannot list, and serves one benchmark, which needs no name. */
async function defaultBenchmark(client: EvaluatorClient): Promise<string> {
  const { benchmarks } = await client.listBenchmarks({}).catch(() => ({ benchmarks: [] }));
  return benchmarks[0]?.name ?? "";
}

function describeRule({ rule, status, message }: RuleResult): string {
  return printable(`${(status === "failed" ? "FAILED" : status).padEnd(8)}${rule}${message ? `: ${message}` : ""}`);
}

export async function conformance(url: string, flags: ConformanceFlags): Promise<void> {
  const harnessToken = clientToken() ?? process.env.BENCHWRIGHT_HARNESS_TOKEN?.trim();
  if (!harnessToken)
    throw new BenchwrightError("unauthenticated", "Put the evaluator's harness token in BENCHWRIGHT_TOKEN.");
  const transport = TRANSPORTS[flags.protocol]({ baseUrl: url, httpVersion: "1.1", defaultTimeoutMs: CALL_LIMIT_MS });
  const benchmark =
    flags.benchmark ?? (await defaultBenchmark(createEvaluatorClient({ transport, token: harnessToken })));
  const submission = flags.submission === undefined ? undefined : await readFolder(flags.submission);
  const target = { transport, harnessToken, benchmark, envConfig: flags.envConfig, submission };
  const rules = await withEvaluator(url, () =>
    checkConformance(target, (result) => flags.json || console.log(describeRule(result))),
  );

  const count = (status: RuleResult["status"]): number => rules.filter((rule) => rule.status === status).length;
  const summary = { benchmark, passed: count("passed"), failed: count("failed"), skipped: count("skipped"), rules };
  printResult(
    summary,
    flags.json,
    ({ passed, failed, skipped }) => `\n${passed} passed, ${failed} failed, ${skipped} skipped.`,
  );
  if (summary.failed > 0) process.exitCode = 1;
}
