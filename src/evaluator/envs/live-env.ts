import { BenchwrightError } from "../../core/error.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import type { ResetRequest, ResetResponse, StepRequest, StepResponse } from "../../wire/gen/ale/v1/ale_env_pb.ts";
import type { EnvSpec } from "../hosting/hosted.ts";
import { createSerial } from "../serial.ts";
import type { Caller } from "../store/tokens.ts";

export interface EnvDescription {
  spec: EnvSpec;
  scenario: string;
  manifest: Manifest;
}

/** What differs between practice and a session. It gets one call at a time. */
export interface Play {
  readonly isOfficial: boolean;
  /** Once it is, nothing is left to close. */
  readonly isOver: boolean;
  describe(): EnvDescription;
  reset(request: ResetRequest): Promise<ResetResponse>;
  step(request: StepRequest): Promise<StepResponse>;
  close(reason: string): Promise<void>;
}

const KEPT_REPLIES = 8;

export function noEpisode(): BenchwrightError {
  return new BenchwrightError("no-episode", "No episode is under way. Call Reset.");
}

/** An env that holds a simulator. It puts calls in order, and answers a retried one from memory. */
export class LiveEnv {
  private readonly inTurn = createSerial();
  private readonly replies = new Map<bigint, { kind: string; reply: Promise<unknown> }>();
  private highest = 0n;
  private calls = 0;
  private openedAt = performance.now();
  private lastCall = this.openedAt;

  constructor(
    /** Who made it. */
    readonly owner: Caller,
    readonly play: Play,
  ) {}

  get ageSeconds(): number {
    return (performance.now() - this.openedAt) / 1000;
  }

  get idleSeconds(): number {
    return this.calls > 0 ? 0 : (performance.now() - this.lastCall) / 1000;
  }

  /** Takes time for which the evaluator could hear no call off its age and its idleness. */
  forgive(milliseconds: number): void {
    const now = performance.now();
    this.openedAt = Math.min(now, this.openedAt + milliseconds);
    this.lastCall = Math.min(now, this.lastCall + milliseconds);
  }

  describe(): Promise<EnvDescription> {
    return this.run(async () => this.play.describe());
  }

  reset(request: ResetRequest): Promise<ResetResponse> {
    // A client that numbers only its steps may count from 1 in each episode.
    if (request.sequence === 0n) {
      this.replies.clear();
      this.highest = 0n;
    }
    return this.once("Reset", request.sequence, () => this.play.reset(request));
  }

  step(request: StepRequest): Promise<StepResponse> {
    return this.once("Step", request.sequence, () => this.play.step(request));
  }

  close(reason: string): Promise<void> {
    return this.run(() => this.play.close(reason));
  }

  private run<T>(work: () => Promise<T>): Promise<T> {
    this.calls++;
    return this.inTurn(work).finally(() => {
      this.calls--;
      this.lastCall = performance.now();
    });
  }

  private once<T>(kind: string, sequence: bigint, work: () => Promise<T>): Promise<T> {
    if (sequence === 0n) return this.run(work);
    const earlier = this.replies.get(sequence);
    if (earlier?.kind === kind) return earlier.reply as Promise<T>;
    if (sequence <= this.highest) {
      const message = `Sequence ${sequence} is spent, and only the last ${KEPT_REPLIES} calls can be repeated.`;
      throw new BenchwrightError("stale-sequence", `${message} Go on from ${this.highest + 1n}.`);
    }
    const reply = this.run(work);
    this.highest = sequence;
    this.replies.set(sequence, { kind, reply });
    if (this.replies.size > KEPT_REPLIES) this.replies.delete([...this.replies.keys()][0]);
    return reply;
  }
}
