import type { Remote } from "comlink";
import type { SceneVisuals } from "../../physics/visuals/visuals.ts";
import type { Painting } from "./paint.ts";
import type { Replay, Showing } from "./player-store.ts";
import type { PreviewHost } from "./preview-host.ts";
import type { Driver, Hands, Row, ShownStep, Subject, SubjectInfo } from "./simulation.ts";
import { WorkerLink, WorkerLost } from "./worker-link.ts";

/** How long the worker may stay silent. A large scene takes long to compile; a step takes at most one policy call. */
const PATIENCE_SECONDS = { load: 180, step: 40 };

/** The episode that should be on screen. */
export interface Wish {
  subject: Subject;
  driver: Driver;
  replay?: Replay;
  restarts: number;
}

type Located = Pick<Subject, "file" | "bundle">;

/** Whether they are versions of one benchmark. A bundle's entry leaves out its folder, so it is not enough to tell. */
export function isSameBenchmark(a: Located | undefined, b: Located | undefined): boolean {
  return a?.bundle.entry === b?.bundle.entry && (!a?.file || !b?.file || a.file === b.file);
}

export function isSameSubject(a: Subject, b: Subject): boolean {
  // Not by the digest, which leaves out what is only seen, and the reference policy.
  return (
    a.bundle === b.bundle && a.scenario === b.scenario && JSON.stringify(a.envConfig) === JSON.stringify(b.envConfig)
  );
}

function episodeKey({ driver, restarts, replay }: Wish): string {
  const policy = driver.kind === "policy" && { ...driver.policy, files: undefined };
  return JSON.stringify([replay ? "replay" : driver.kind, String(driver.seed), restarts, policy]);
}

/** Whether two wishes differ at most by an edit: of the benchmark, its parameters or the policy's files. */
export function isSameEpisode(a: Wish, b: Wish): boolean {
  return (
    a.replay?.episode === b.replay?.episode && episodeKey(a) === episodeKey(b) && isSameBenchmark(a.subject, b.subject)
  );
}

export function isSameWish(a: Wish | undefined, b: Wish | undefined): boolean {
  if (!a || !b) return false;
  const [first, second] = [a, b].map(({ driver }) => driver.kind === "policy" && driver.policyId);
  return first === second && a.replay === b.replay && isSameEpisode(a, b) && isSameSubject(a.subject, b.subject);
}

/** One simulation worker, with what it has been told and has answered. */
export class PreviewConnection {
  readonly link = new WorkerLink<PreviewHost>(
    new Worker(new URL("../../../workers/simulation.ts", import.meta.url), { type: "module", name: "simulation" }),
  );
  private opened?: { subject: Subject; info: Omit<SubjectInfo, "scene">; scene: SceneVisuals };
  private rows: Row[] = [];

  /** `before` lends its scene where the new one looks the same. */
  async begin({ subject, driver }: Wish, before: Showing | undefined, isEdit: boolean): Promise<ShownStep> {
    if (!this.opened || !isSameSubject(this.opened.subject, subject)) {
      this.opened = undefined;
      const { scene, ...info } = await this.call("load", (api) => api.open(subject, before?.info.sceneKey));
      this.opened = { subject, info, scene: scene ?? (before as Showing).scene };
    }
    const keepsHandwork = isEdit && this.opened.scene === before?.scene;
    return this.absorb(await this.call("load", (api) => api.begin(driver, keepsHandwork)));
  }

  async goTo(step: number, hands?: Hands): Promise<ShownStep> {
    return this.absorb(await this.call("step", (api) => api.goTo(step, hands)));
  }

  paint(): Promise<Painting[]> {
    return this.call("load", (api) => api.paint());
  }

  sampleStarts(seeds: number[]): Promise<Float32Array[]> {
    return this.call("load", (api) => api.sampleStarts(seeds));
  }

  /** Makes the next `begin` load the scene again, in case the engine was left broken. */
  forget(): void {
    this.opened = undefined;
  }

  /** Valid once `begin` has succeeded. */
  showing(current: ShownStep, { driver, replay }: Wish): Showing {
    const opened = this.opened as NonNullable<PreviewConnection["opened"]>;
    return { ...opened, current, rows: this.rows, seed: Number(driver.seed), replay };
  }

  private absorb(current: ShownStep): ShownStep {
    if (current.rows.length > 0) this.rows = this.rows.slice(0, current.firstRow).concat(current.rows);
    return current;
  }

  private async call<Result>(
    work: keyof typeof PATIENCE_SECONDS,
    action: (api: Remote<PreviewHost>) => Promise<Result>,
  ): Promise<Result> {
    const seconds = PATIENCE_SECONDS[work];
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(new WorkerLost(`it did not answer for ${seconds} s`)), 1000 * seconds);
    try {
      return await this.link.call(action, silence.signal);
    } finally {
      clearTimeout(timer);
    }
  }
}
