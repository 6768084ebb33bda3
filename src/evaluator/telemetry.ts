import { type DestinationStream, type Logger, pino } from "pino";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { FinalState, StoredAttempt } from "./store/attempts.ts";

export interface LogOptions {
  to: DestinationStream;
  level: string;
}

export function createLog({ level, to }: LogOptions): Logger {
  return pino({ level, base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, to);
}

/** All the others move with the hidden episodes of batches, even the process's own time and memory. */
const BLIND_TO_BATCHES = ["benchwright_rpc_seconds", "benchwright_envs"];

/** Structured logs and Prometheus metrics. Neither is ever given a request's content, a token or a seed. */
export class Telemetry {
  readonly log: Logger;
  readonly registry = new Registry();
  private readonly calls = new Histogram({
    name: "benchwright_rpc_seconds",
    help: "Calls by method and status",
    labelNames: ["method", "status"],
    buckets: [0.001, 0.01, 0.1, 1, 10],
    registers: [this.registry],
  });
  private readonly attempts = new Counter({
    name: "benchwright_attempts_total",
    help: "Attempts that have ended since the start",
    labelNames: ["mode", "state"],
    registers: [this.registry],
  });

  constructor(options: LogOptions | undefined) {
    this.log = options ? createLog(options) : pino({ enabled: false });
    collectDefaultMetrics({ register: this.registry });
  }

  watch(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ name, help, registers: [this.registry], collect: () => gauge.set(read()) });
  }

  /** In Prometheus's text format. */
  async metrics({ hideBatches }: { hideBatches: boolean }): Promise<string> {
    if (!hideBatches) return this.registry.metrics();
    const texts = await Promise.all(BLIND_TO_BATCHES.map((name) => this.registry.getSingleMetricAsString(name)));
    return `${texts.join("\n\n")}\n`;
  }

  callEnded(call: { method: string; status: string; caller?: string; code?: string }, seconds: number): void {
    this.calls.observe({ method: call.method, status: call.status }, seconds);
    // Steps and polls come by the thousand.
    const isRoutine = call.status === "OK" && /^(Step|Reset|Get|List|Check)/.test(call.method);
    this.log[isRoutine ? "debug" : "info"]({ ...call, ms: Math.round(seconds * 1000) }, "call");
  }

  attemptEnded({ id, mode, submitter, challenge }: StoredAttempt, state: FinalState, reason?: string): void {
    this.attempts.inc({ mode: mode ?? "unused", state });
    this.log.info({ attempt: id, mode, submitter, challenge, state, reason }, "attempt ended");
  }
}
