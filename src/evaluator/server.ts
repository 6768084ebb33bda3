import { statSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { BenchwrightError } from "../core/error.ts";
import { hostAdapter } from "./adapters/adapter-benchmark.ts";
import { EnvTable, SWEEP_MS } from "./envs/env-table.ts";
import { Library } from "./hosting/library.ts";
import { Simulators } from "./hosting/simulators.ts";
import { createHandler, type Fallback } from "./http/handler.ts";
import { type ListenOptions, listen } from "./http/listener.ts";
import { RateLimiter } from "./http/rate-limiter.ts";
import { DEFAULT_LIMITS, type Limits, resolveLimits } from "./limits.ts";
import { Batches } from "./official/batches.ts";
import { hasBegun, INTERRUPTED, Ledger } from "./official/ledger.ts";
import { recover, scorePlayedSessions, sweep } from "./official/recovery.ts";
import { upgradeStored } from "./official/upgrade.ts";
import { Prechecks } from "./proposals/prechecks.ts";
import type { QueueOptions } from "./queue/address.ts";
import type { Services } from "./services.ts";
import { MemoryBudget } from "./sharing/memory-budget.ts";
import { ProcessPool } from "./sharing/process-pool.ts";
import { Database, lockFolder } from "./store/database.ts";
import { openStore } from "./store/store.ts";
import { HARNESS_NAME } from "./store/tokens.ts";
import { type LogOptions, Telemetry } from "./telemetry.ts";

export interface EvaluatorOptions {
  /** 0 picks a free one. */
  port: number;
  /** Loopback by default. */
  host?: string;
  tls?: ListenOptions["tls"];
  allowedOrigins?: readonly string[];
  allowedHosts?: readonly string[];
  /** The folder of its database. Without one, nothing outlives the process. */
  data?: string;
  submissions?: string;
  /** The folder that a `dataset_path` may name files of. */
  datasets?: string;
  /** Names or files. With neither these nor `adapters`, the whole catalogue. */
  benchmarks?: readonly string[];
  /** Each is `FILE:CLASS`. */
  adapters?: readonly string[];
  harnessToken?: string;
  acceptsOwnBenchmarks?: boolean;
  limits?: Partial<Limits>;
  /** How many episodes of batches compute at once. One for each core by default. */
  workers?: number;
  /** With it, the workers of this queue run them instead. */
  queue?: QueueOptions;
  /** Without it the evaluator is silent. */
  log?: LogOptions;
  /** Answers the requests that are not the evaluator's, once they have passed its checks of host and origin. */
  fallback?: Fallback;
}

export interface RunningEvaluator {
  url: string;
  /** Both kinds of token last until this evaluator stops. Attempts are kept under the name. */
  mintSubmitterToken(name: string): string;
  /** Gives nothing where a harness token exists already. */
  mintFirstHarnessToken(): string | undefined;
  /** Lets calls in flight finish. Sessions end at no cost, and batches resume at the next start. */
  close(): Promise<void>;
}

const DRAIN_MS = 5000;

/** `onClose` collects what must be undone, last first. */
async function assemble(options: EvaluatorOptions, onClose: (step: () => unknown) => void): Promise<Services> {
  const { data, submissions, datasets, harnessToken, acceptsOwnBenchmarks = true } = options;
  for (const [volume, folder] of Object.entries({ submissions, datasets })) {
    if (folder !== undefined && !statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new BenchwrightError("missing-file", `The ${volume} volume ${folder} is not a folder.`);
  }
  if (data !== undefined) onClose(lockFolder(data));
  const database = new Database(data);
  onClose(() => database.close());
  const store = await openStore(database, options.limits?.stored_mib ?? DEFAULT_LIMITS.stored_mib);
  store.tokens.forgetTransient();
  if (harnessToken) {
    store.tokens.issue(
      { role: "harness", name: HARNESS_NAME, account: HARNESS_NAME },
      { transient: true, token: harnessToken },
    );
  }

  const limits = resolveLimits(options.limits);
  const memory = new MemoryBudget(limits);
  const telemetry = new Telemetry(options.log);
  const pool = options.queue
    ? await (await import("./queue/queue-pool.ts")).openQueuePool(options.queue, limits, telemetry)
    : new ProcessPool(memory, options.workers);
  const envs = new EnvTable(limits, store.tokens);
  const simulators = new Simulators(limits.simulation_seconds, memory);
  const stopped = new AbortController();
  onClose(async () => {
    simulators.close();
    const closing = Promise.all([pool.close(), envs.closeAll()]);
    // Adapters get a moment to tidy up.
    await Promise.race([closing, delay(DRAIN_MS, undefined, { ref: false })]);
    stopped.abort();
    await closing;
  });
  const library = new Library(simulators, store.bundles);
  const adapters = (options.adapters ?? []).map((reference) => hostAdapter(reference, limits, memory, stopped.signal));
  await library.stock(options.benchmarks ?? [], await Promise.all(adapters));

  const ledger = new Ledger(store, limits, telemetry);
  const onError = (error: unknown): void => telemetry.log.error({ err: error }, "a batch could not be ended");
  const batches = new Batches({ store, ledger, library, pool, limits }, onError);
  telemetry.watch("benchwright_envs", "Envs that hold a simulator", () => envs.size);
  telemetry.watch("benchwright_memory_bytes", "What counts towards memory_mib", () => memory.bytes);
  telemetry.watch("benchwright_simulators", "Processes that hold envs", () => simulators.count);
  telemetry.watch(
    "benchwright_open_attempts",
    "Attempts that have not ended",
    () => store.attempts.unfinished().length,
  );
  return {
    limits,
    acceptsOwnBenchmarks,
    submissions,
    datasets,
    memory,
    store,
    telemetry,
    library,
    ledger,
    envs,
    batches,
    prechecks: new Prechecks({ store, limits, telemetry }, simulators),
  };
}

async function serve(
  options: EvaluatorOptions,
  services: Services,
  onClose: (step: () => unknown) => void,
): Promise<string> {
  const { host = "127.0.0.1", port, tls, allowedOrigins = [], allowedHosts = [], fallback } = options;
  const { store, ledger, batches, prechecks, telemetry } = services;
  const rate = new RateLimiter(services.limits.calls_per_second);
  let serving = true;
  let inFlight = 0;
  const handler = createHandler(services, {
    host,
    allowedOrigins,
    allowedHosts,
    rate,
    fallback,
    isServing: () => serving,
  });
  const listener = await listen({ host, port, tls }, (request, response) => {
    inFlight++;
    response.once("close", () => inFlight--);
    handler(request, response);
  });
  const sweeper = setInterval(() => {
    rate.forgetFull();
    sweep(services).catch((error) => telemetry.log.error({ err: error }, "sweep failed"));
  }, SWEEP_MS);

  onClose(async () => {
    serving = false;
    // First, since a service manager's signal also ends adapters, and that must not look like their fault.
    batches.stopAll();
    prechecks.stop();
    ledger.noteStopping();
    listener.stop();
    clearInterval(sweeper);
    for (const deadline = performance.now() + DRAIN_MS; inFlight > 0 && performance.now() < deadline; ) await delay(20);
    for (const attempt of store.attempts.unfinished()) {
      if (hasBegun(attempt) && attempt.mode === "interactive") ledger.fail(attempt, INTERRUPTED);
    }
    listener.dropConnections();
    telemetry.log.info("stopped");
  });
  recover(services);
  for (const proposal of store.proposals.beingChecked()) prechecks.start(proposal);
  telemetry.log.info({ url: listener.url, public_key: store.signingKey.publicKey }, "listening");
  return listener.url;
}

export async function startEvaluator(options: EvaluatorOptions): Promise<RunningEvaluator> {
  const steps: (() => unknown)[] = [];
  const onClose = (step: () => unknown): void => void steps.unshift(step);
  async function close(): Promise<void> {
    for (const step of steps.splice(0)) await step();
  }

  try {
    const services = await assemble(options, onClose);
    await upgradeStored(services);
    await scorePlayedSessions(services);
    const { tokens } = services.store;
    return {
      url: await serve(options, services, onClose),
      mintSubmitterToken: (name) => tokens.issue({ role: "submitter", name, account: name }, { transient: true }),
      mintFirstHarnessToken: () =>
        tokens.list().some(({ role, revokedAt }) => role === "harness" && !revokedAt)
          ? undefined
          : tokens.issue({ role: "harness", name: HARNESS_NAME, account: HARNESS_NAME }, { transient: true }),
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
