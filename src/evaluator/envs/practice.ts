import { BenchwrightError } from "../../core/error.ts";
import { listQuoted } from "../../core/suggest.ts";
import type { EnvConfig, Manifest } from "../../manifest/manifest.ts";
import { checkEnvConfig } from "../../manifest/resolve.ts";
import type { ResetRequest, ResetResponse, StepRequest, StepResponse } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import { orRefuse } from "../findings.ts";
import type { HostedEnv } from "../hosting/hosted.ts";
import { readActions } from "./actions.ts";
import { type EnvDescription, noEpisode, type Play } from "./live-env.ts";
import { practiceInfo, resetReply, stepReply } from "./replies.ts";

/** With its defaults filled in. */
export function practiceConfig(manifest: Manifest, given: EnvConfig = {}): EnvConfig {
  return orRefuse("bad-env-config", "env_config", (report) => checkEnvConfig(manifest, given, [], report));
}

/** The place of the scenario of that name, or of the first where there is no name. */
export function chooseScenario(scenarios: readonly { name: string }[], wanted: string): number {
  const names = scenarios.map(({ name }) => name);
  const place = names.indexOf(wanted || names[0]);
  if (place < 0) throw new BenchwrightError("unknown-scenario", `The env_config selects only ${listQuoted(names)}.`);
  return place;
}

/** Episodes on the caller's own seeds. It knows nothing of hidden ones. */
export class Practice implements Play {
  readonly isOfficial = false;
  isOver = false;
  private playing = false;
  private nextSeed = 0n;

  constructor(
    private readonly env: HostedEnv,
    private readonly facts: Omit<EnvDescription, "spec">,
    private readonly longestChunk: number,
  ) {}

  describe(): EnvDescription {
    return { ...this.facts, spec: this.env.spec };
  }

  async reset({ seed = this.nextSeed, options = {} }: ResetRequest): Promise<ResetResponse> {
    this.playing = false;
    const frame = await this.env.reset(seed, options);
    this.playing = true;
    this.nextSeed = seed + 1n;
    return resetReply(this.env.spec, frame, { scenario: this.facts.scenario });
  }

  async step({ action }: StepRequest): Promise<StepResponse> {
    if (!this.playing) throw noEpisode();
    const actions = readActions(action, this.env.spec.actionSpace, this.longestChunk);
    this.playing = false;
    const steps = await this.env.step(actions);
    this.playing = !steps.terminated && !steps.truncated;
    return stepReply(this.env.spec, { ...steps, info: practiceInfo(steps) });
  }

  close(): Promise<void> {
    this.isOver = true;
    return this.env.close();
  }
}
