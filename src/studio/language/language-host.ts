import { resolveConfig } from "../../catalog/env-config.ts";
import { createLanguageService, type LanguageService } from "../../catalog/language-service.ts";
import { openBundle } from "../../catalog/open.ts";
import type { Path } from "../../core/diagnostic.ts";
import { type ErrorReport, toErrorReport } from "../../core/error.ts";
import { isRecord } from "../../core/values.ts";
import { parseDocument } from "../../document/parse.ts";
import type { BenchmarkBundle } from "../../env/benchmark.ts";
import { decodeText, type FileMap, memorySource } from "../../files/file-source.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import { recordByHand } from "../../records/record-by-hand.ts";
import { type RunSetup, selectRun, setUpRun } from "../../runs/run-setup.ts";
import { openStudy, planStudy } from "../../studies/plan.ts";
import type { StudyPlan } from "../../studies/study.ts";
import { BddlDocument } from "../../suites/libero/bddl/document.ts";
import { isBddl } from "../../suites/libero/names.ts";
import { inspectOfficial } from "../audit/inspect-official.ts";
import type { Spaces } from "../editor/policy-declarations.ts";
import { type FileChanges, withChanges } from "../workspace/contents.ts";
import { type Analysis, analyse } from "./analyse.ts";

/** What the page may ask about its workspace. */
export interface LanguageApi extends LanguageService {
  analyse(path: string): Promise<Analysis>;
  /** The line on which each clause starts. */
  linesOf(path: string, clauses: Path[]): (number | undefined)[];
  /** Of the first scenario that `envConfig` selects. */
  spacesOf(bundle: BenchmarkBundle, envConfig: EnvConfig): Promise<Spaces>;
  setUpRun(bundle: BenchmarkBundle, envConfig: EnvConfig, policy: PolicyChoice): Promise<RunSetup>;
  /** The bundle as a recording holds it. */
  wholeBundle(bundle: BenchmarkBundle, envConfig: EnvConfig): Promise<BenchmarkBundle>;
  inspectOfficial: typeof inspectOfficial;
  recordByHand: typeof recordByHand;
  planStudy(path: string): Promise<StudyPlan>;
}

function linesOf(files: FileMap, path: string, clauses: Path[]): (number | undefined)[] {
  const text = decodeText(files.get(path) ?? new Uint8Array());
  if (isBddl(path, text)) {
    const bddl = new BddlDocument(text);
    return clauses.map((clause) => bddl.rangeOf(clause).line);
  }
  const document = parseDocument(text, path);
  // The clauses of a suite's member, or of an adapter, are written elsewhere.
  const isWritten = ([key]: Path): boolean => isRecord(document.value) && Object.hasOwn(document.value, key);
  return clauses.map((clause) => (isWritten(clause) ? document.rangeOf(clause, "key").line : undefined));
}

async function spacesOf(bundle: BenchmarkBundle, envConfig: EnvConfig): Promise<Spaces> {
  const benchmark = await openBundle(bundle);
  const env = await benchmark.select(resolveConfig(benchmark, { envConfig })).scenarios[0].createEnv();
  const spaces = { observation: env.observationSpaces, action: env.actionSpace };
  env.close();
  return spaces;
}

/** What `workers/language.ts` exposes. It keeps a copy of the workspace; each question brings what changed. */
export class LanguageHost {
  /** Replaced, never edited, so that a check in progress keeps the files that it was asked about. */
  #files: FileMap = new Map();
  readonly #api: LanguageApi = {
    ...createLanguageService({ read: (path) => memorySource(this.#files).read(path) }),
    analyse: (path) => analyse(memorySource(this.#files), path),
    linesOf: (path, clauses) => linesOf(this.#files, path, clauses),
    spacesOf,
    async setUpRun(bundle, chosen, policy) {
      const benchmark = await openBundle(bundle);
      const envConfig = resolveConfig(benchmark, { envConfig: chosen });
      return setUpRun(benchmark, await selectRun(benchmark, envConfig), { bundle, envConfig, policy });
    },
    wholeBundle: async (bundle, envConfig) => (await (await openBundle(bundle)).wholeBundle?.(envConfig)) ?? bundle,
    inspectOfficial,
    recordByHand,
    planStudy: async (path) => {
      const files = memorySource(this.#files);
      return planStudy(await openStudy(files, path), files);
    },
  };

  async call(
    changes: FileChanges,
    method: keyof LanguageApi,
    ...parameters: unknown[]
  ): Promise<{ value: unknown } | { error: ErrorReport }> {
    this.#files = withChanges(this.#files, changes);
    try {
      return { value: await Reflect.apply(this.#api[method], undefined, parameters) };
    } catch (error) {
      return { error: toErrorReport(error) };
    }
  }
}
