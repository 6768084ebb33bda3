import { type Client, Code, ConnectError, createClient, type Transport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { BenchwrightError } from "../core/error.ts";
import type { ErrorCode } from "../core/error-codes.ts";
import { AleEnv } from "./gen/ale/v1/ale_env_pb.ts";
import { type BenchmarkInfo, Evaluator } from "./gen/ale/v1/evaluator_pb.ts";
import { Proposals } from "./gen/ale/v1/proposals_pb.ts";

/** The trailer that carries a failure's kebab-case code beside its gRPC status. */
export const ERROR_CODE_HEADER = "benchwright-code";
const RETRY_MS = 500;
const MOST_TRIES = 120;

/** The methods of all its services. They reject with Connect's `ConnectError`. */
export type EvaluatorClient = Client<typeof AleEnv> & Client<typeof Evaluator> & Client<typeof Proposals>;

export type EvaluatorClientOptions = { token?: string } & ({ url: string } | { transport: Transport });

/** With `url` it speaks Connect over `fetch`, in a browser as in Node. */
export function createEvaluatorClient(options: EvaluatorClientOptions): EvaluatorClient {
  const bare =
    "transport" in options
      ? options.transport
      : createConnectTransport({ baseUrl: options.url, useBinaryFormat: true });
  const transport = options.token ? withToken(bare, options.token) : bare;
  return {
    ...createClient(AleEnv, transport),
    ...withKnownBases(createClient(Evaluator, transport)),
    ...createClient(Proposals, transport),
  };
}

/** A publish that names no base replaces only the version that this client last listed or published. */
function withKnownBases(client: Client<typeof Evaluator>): Client<typeof Evaluator> {
  const versions = new Map<string, string>();
  function note(benchmark: BenchmarkInfo | undefined): void {
    if (benchmark?.version) versions.set(benchmark.name, benchmark.version);
  }
  return {
    ...client,
    async listBenchmarks(request, options) {
      const reply = await client.listBenchmarks(request, options);
      reply.benchmarks.forEach(note);
      return reply;
    },
    async publishBenchmark(request, options) {
      const seenVersions = { ...Object.fromEntries(versions), ...request.seenVersions };
      const reply = await client.publishBenchmark({ ...request, seenVersions }, options);
      note(reply.benchmark);
      return reply;
    },
  };
}

function withToken(transport: Transport, token: string): Transport {
  function authorize(given: HeadersInit | undefined): Headers {
    const headers = new Headers(given);
    if (!headers.has("authorization")) headers.set("authorization", `Bearer ${token}`);
    return headers;
  }
  return {
    unary: (method, signal, timeout, headers, ...rest) =>
      transport.unary(method, signal, timeout, authorize(headers), ...rest),
    stream: (method, signal, timeout, headers, ...rest) =>
      transport.stream(method, signal, timeout, authorize(headers), ...rest),
  };
}

/** A failed call as an error to show. Its code is `evaluator-unreachable` where no answer came. */
export function explainCallFailure(error: unknown): BenchwrightError {
  if (error instanceof BenchwrightError) return error;
  const { code, metadata, rawMessage, cause } = ConnectError.from(error);
  const ownCode = metadata.get(ERROR_CODE_HEADER);
  // A later evaluator, or a proxy, may answer with a code that this release lacks.
  if (ownCode) return new BenchwrightError(ownCode as ErrorCode, rawMessage);
  // `fetch` rejects with a TypeError for every fault of the network.
  if (cause instanceof TypeError || code === Code.Unavailable) {
    return new BenchwrightError("evaluator-unreachable", `Cannot reach the evaluator: ${rawMessage}.`);
  }
  const status = Code[code].replace(/(?<=.)[A-Z]/g, "-$&").toLowerCase();
  return new BenchwrightError(status as ErrorCode, `The evaluator answered ${status}: ${rawMessage}`);
}

/** Whether a call failed for a reason that passes. */
export function isUnanswered(error: unknown): boolean {
  return ["evaluator-unreachable", "shutting-down", "rate-limit"].includes(explainCallFailure(error).code);
}

/** Repeats a call, for up to a minute, while no answer comes. Only for calls that are safe to repeat. */
export async function retryUnanswered<T>(call: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await call();
    } catch (error) {
      if (!isUnanswered(error) || tries === MOST_TRIES) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
