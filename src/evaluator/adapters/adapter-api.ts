import type {
  AdapterEpisode,
  AdapterInfo,
  AdapterObservation,
  AdapterStep,
  EnvAdapter,
} from "../../env/env-adapter.ts";
import type { EnvConfig } from "../../manifest/manifest.ts";
import type { EvalMode } from "../hosting/hosted.ts";

export interface AdapterDeclaration {
  /** Not yet validated. */
  manifest: unknown;
  modes: EvalMode[];
  seedBits: number;
  /** Of the rules of an adapter that Benchwright provides, which no digest covers. 1 where left out. */
  revision?: number;
}

export type AdapterSpaces = Pick<EnvAdapter, "observationSpace" | "actionSpace" | "maxSteps" | "instruction">;

/** What `reset` returned, and what it left on the adapter. */
export interface AdapterStart {
  observation: AdapterObservation;
  info: AdapterInfo;
  instruction: string;
}

/** The path of each file or folder that decides its scores, by a name that does not depend on where it lies. */
export type AdapterSources = Record<string, string>;

/** What a process that holds one adapter answers, in whatever language the adapter is written. */
export interface AdapterApi {
  /** The first call. */
  load(file: string, className: string): Promise<AdapterDeclaration>;
  sources(): Promise<AdapterSources>;
  construct(envConfig: EnvConfig): Promise<AdapterSpaces & Pick<EnvAdapter, "clipsActions">>;
  reset(seed: bigint, options: Record<string, unknown>): Promise<AdapterStart>;
  step(action: Float64Array): Promise<AdapterStep>;
  episodeSuccess(info: AdapterInfo): Promise<boolean>;
  episodeFailure(info: AdapterInfo): Promise<boolean>;
  metrics(episodes: AdapterEpisode[]): Promise<Record<string, unknown>>;
  runBatchEval(submissionDir: string): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}
