import { once } from "node:events";
import { join } from "node:path";
import { BenchwrightError } from "../../core/error.ts";
import { isLoopback } from "../../evaluator/http/origin-guard.ts";
import type { Limits } from "../../evaluator/limits.ts";
import { type EvaluatorOptions, startEvaluator } from "../../evaluator/server.ts";
import { decodeText } from "../../files/file-source.ts";
import { benchwrightHome } from "../../files/home.node.ts";
import { printResult } from "../output.ts";
import { readInput } from "../user-files.ts";
import { logToStandardError, queueAt, takeSecret, untilStopped } from "./service.ts";

export interface ServeFlags {
  port: number;
  host: string;
  data?: string;
  submissions?: string;
  datasets?: string;
  adapter?: string[];
  workers?: number;
  queue?: string;
  tlsCert?: string;
  tlsKey?: string;
  allowOrigin?: string[];
  allowHost?: string[];
  ownBenchmarks: boolean;
  limit?: [keyof Limits, number][];
  logLevel: string;
  untilStdinCloses?: boolean;
  json?: boolean;
}

async function readTls({ tlsCert, tlsKey }: ServeFlags): Promise<EvaluatorOptions["tls"]> {
  if (tlsCert && tlsKey)
    return { cert: decodeText(await readInput(tlsCert)), key: decodeText(await readInput(tlsKey)) };
  if (tlsCert || tlsKey) throw new BenchwrightError("bad-tls", "TLS needs both --tls-cert and --tls-key.");
  return undefined;
}

export async function serve(benchmarks: string[], flags: ServeFlags): Promise<void> {
  const { port, host, submissions, datasets, workers } = flags;
  const tls = await readTls(flags);
  const harnessToken = takeSecret("BENCHWRIGHT_HARNESS_TOKEN");
  const evaluator = await startEvaluator({
    ...{ port, host, tls, submissions, datasets, workers, benchmarks, harnessToken },
    data: flags.data ?? join(benchwrightHome(), "evaluator"),
    adapters: flags.adapter,
    queue: flags.queue === undefined ? undefined : queueAt(flags.queue),
    allowedOrigins: flags.allowOrigin,
    allowedHosts: flags.allowHost,
    acceptsOwnBenchmarks: flags.ownBenchmarks,
    limits: Object.fromEntries(flags.limit ?? []),
    log: logToStandardError(flags.logLevel),
  });

  const token = evaluator.mintFirstHarnessToken();
  if (token)
    console.error(`BENCHWRIGHT_HARNESS_TOKEN is not set. Until it stops, this evaluator's harness token is ${token}`);
  if (!tls && !isLoopback(host)) console.error("warning: without TLS, tokens cross the network in clear text.");

  const stopped = untilStopped(...(flags.untilStdinCloses ? [once(process.stdin.resume(), "end")] : []));
  printResult({ url: evaluator.url }, flags.json, ({ url }) => `The evaluator is ready at ${url}`);
  await stopped;
  if (flags.untilStdinCloses) process.stdin.destroy();
  await evaluator.close();
}
