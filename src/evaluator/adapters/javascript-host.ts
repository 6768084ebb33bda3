import { basename, dirname, resolve } from "node:path";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import type { EnvAdapter, EvalResult } from "../../env/env-adapter.ts";
import type { AdapterApi, AdapterDeclaration, AdapterSources } from "./adapter-api.ts";
import { importAdapter } from "./javascript-sources.ts";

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

/** As "(maze.ts, line 7)": the deepest line of `file` that led to the error. */
function placeOf(error: unknown, file: string): string {
  const frames = error instanceof Error ? (error.stack ?? "").split("\n").filter((line) => /^ +at /.test(line)) : [];
  const frame = frames.find((each) => each.includes(`/${encodeURI(basename(file))}:`));
  const line = /:(\d+):\d+\)?$/.exec(frame ?? "")?.[1];
  return line ? ` (${basename(file)}, line ${line})` : "";
}

/** Holds one JavaScript or TypeScript adapter, in a process of its own. */
export function createJavaScriptHost(): AdapterApi {
  let Adapter: typeof EnvAdapter;
  let adapter: Required<EnvAdapter>;
  let imported: AdapterSources;
  let subject = { file: "", className: "" };

  async function guard<T>(doing: string, work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const [failed, place] = [`${subject.className} failed ${doing}`, placeOf(error, subject.file)];
      throw new BenchwrightError("adapter-error", `${failed}: ${messageOf(error)}${place}.`, {
        public_cause: `${failed}: ${error instanceof Error ? error.constructor.name : "an error"}${place}`,
      });
    }
  }

  return {
    load(file, className) {
      subject = { file, className };
      return guard("to load", async () => {
        const { exports, sources } = await importAdapter(file);
        [Adapter, imported] = [exports[className] as typeof EnvAdapter, sources];
        if (!Adapter?.envConfigSchema)
          throw new Error(`${basename(file)} exports no such class that extends EnvAdapter`);
        return declarationOf(Adapter, className);
      });
    },
    sources: () =>
      guard("in dataFiles", () => {
        const data = Adapter.dataFiles.map((path) => [`data:${path}`, resolve(dirname(subject.file), path)]);
        return { ...imported, ...Object.fromEntries(data) };
      }),
    construct: (envConfig) =>
      guard("in its constructor", () => {
        adapter = new Adapter(envConfig) as Required<EnvAdapter>;
        const { observationSpace, actionSpace, maxSteps, instruction, clipsActions } = adapter;
        return { observationSpace, actionSpace, maxSteps, instruction, clipsActions };
      }),
    reset: (seed, options) =>
      guard("in reset", async () => {
        const observation = await adapter.reset(seed, options);
        return { observation, info: adapter.resetInfo, instruction: adapter.instruction };
      }),
    step: (action) => guard("in step", () => adapter.step(action)),
    episodeSuccess: (info) => guard("in episodeSuccess", () => adapter.episodeSuccess(info)),
    episodeFailure: (info) =>
      guard("in episodeFailure", () => (adapter.episodeFailure ? adapter.episodeFailure(info) : false)),
    metrics: (episodes) => guard("in metrics", async () => metricsOf(await adapter.metrics(episodes))),
    runBatchEval: (folder) => guard("in runBatchEval", async () => metricsOf(await adapter.runBatchEval(folder))),
    close: () => guard("in close", () => adapter?.close?.()),
  };
}
