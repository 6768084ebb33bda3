import { register } from "node:module";
import { pathToFileURL } from "node:url";
import type { EnvAdapter, EvalResult } from "../../benchmark/env-adapter.ts";
import { BenchwrightError, messageOf } from "../../document/error.ts";
import { isRecord } from "../../document/values.ts";
import type { AdapterApi, AdapterDeclaration } from "./adapter-api.ts";

const IMPORT_HOOKS = "./adapter-imports-worker.js";
const INTERACTIVE = ["reset", "step", "episodeSuccess", "metrics"] as const;

function declarationOf(Adapter: typeof EnvAdapter, className: string): AdapterDeclaration {
  const missing = INTERACTIVE.filter((method) => !Adapter.prototype[method]);
  const hasBatch = Boolean(Adapter.prototype.runBatchEval);
  if (missing.length > 0 && (missing.length < INTERACTIVE.length || !hasBatch)) {
    const modes = `The interactive mode needs ${INTERACTIVE.join(", ")}; the batch mode needs runBatchEval`;
    throw new Error(`it lacks ${missing.join(", ")}. ${modes}`);
  }
  const manifest = {
    name: className,
    env_config_schema: Adapter.envConfigSchema,
    metric_name: Adapter.metricName,
    metric_direction: Adapter.metricDirection,
    ...(Adapter.metricMenu && { metric_menu: Adapter.metricMenu }),
    ...(Adapter.safetyMetrics && { safety_metrics: Adapter.safetyMetrics }),
  };
  const modes = [...(hasBatch ? ["batch" as const] : []), ...(missing.length === 0 ? ["interactive" as const] : [])];
  return { manifest, modes, seedBits: Adapter.seedBits };
}

function metricsOf(result: EvalResult): Record<string, unknown> {
  if (!isRecord(result?.metrics)) throw new Error("it must return an EvalResult");
  return result.metrics;
}

/** Holds one JavaScript or TypeScript adapter, in a thread of its own. */
export function createJavaScriptHost(): AdapterApi {
  let Adapter: typeof EnvAdapter;
  let adapter: Required<EnvAdapter>;
  let subject = "";

  async function guard<T>(doing: string, work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw new BenchwrightError("adapter-error", `${subject} failed ${doing}: ${messageOf(error)}.`);
    }
  }

  return {
    load(file, className) {
      subject = `${file}:${className}`;
      return guard("to load", async () => {
        register(IMPORT_HOOKS, import.meta.url);
        const exports = await import(/* @vite-ignore */ pathToFileURL(file).href);
        Adapter = exports[className];
        if (!Adapter?.envConfigSchema) throw new Error("the file exports no such class that extends EnvAdapter");
        return declarationOf(Adapter, className);
      });
    },
    construct: (envConfig) =>
      guard("in its constructor", () => {
        adapter = new Adapter(envConfig) as Required<EnvAdapter>;
        const { observationSpace, actionSpace, maxSteps, instruction } = adapter;
        return { observationSpace, actionSpace, maxSteps, instruction };
      }),
    reset: (seed, options) => guard("in reset", () => adapter.reset(seed, options)),
    step: (action) => guard("in step", () => adapter.step(action)),
    episodeSuccess: (info) => guard("in episodeSuccess", () => adapter.episodeSuccess(info)),
    metrics: (episodes) => guard("in metrics", async () => metricsOf(await adapter.metrics(episodes))),
    runBatchEval: (folder) => guard("in runBatchEval", async () => metricsOf(await adapter.runBatchEval(folder))),
    close: () => guard("in close", () => adapter?.close?.()),
  };
}
