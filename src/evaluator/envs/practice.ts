import type { ResetRequest, ResetResponse, StepRequest, StepResponse } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { HostedEnv } from "../hosting/hosted.ts";
import { readActions } from "./actions.ts";
import { type EnvDescription, noEpisode, type Play } from "./live-env.ts";
import { resetReply, stepReply } from "./replies.ts";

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
    const fault = steps.fault && { fault: steps.fault.code, fault_message: steps.fault.message };
    return stepReply(this.env.spec, { ...steps, info: { ...steps.info, ...fault } });
  }

  close(): Promise<void> {
    this.isOver = true;
    return this.env.close();
  }
}
