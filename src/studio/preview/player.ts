import { messageOf } from "../../core/error.ts";
import type { PolicyChoice } from "../../policy/policy-choice.ts";
import { toast } from "../ui/toasts.ts";
import { Pacer } from "./pacer.ts";
import { isAtEnd, nextSeed, type Showing, usePlayer } from "./player-store.ts";
import { isSameEpisode, isSameSubject, isSameWish, PreviewConnection, type Wish } from "./preview-connection.ts";
import { usePreview } from "./preview-store.ts";
import type { Hands, ShownStep } from "./simulation.ts";
import { WorkerLost } from "./worker-link.ts";

const GHOST_SEEDS = Array.from({ length: 12 }, (_, seed) => seed);
/** How long the last frame stays before the next seed starts. */
const LINGER_MS = 1500;
/** A longer gap between frames means that the page was hidden, and is not made up for. */
const LONGEST_GAP_MS = 1500;

const policyIds = new WeakMap<PolicyChoice, number>();
let policiesSeen = 0;

function currentWish(): Wish | undefined {
  const { benchmark, envConfig, policy } = usePreview.getState();
  const { replay, scenario, seed, driving, restarts } = usePlayer.getState();
  if (replay) {
    const { subject, episode, isEdited } = replay;
    return { subject, driver: { kind: isEdited ? "rerun" : "replay", ...episode }, replay, restarts };
  }
  if (!benchmark) return undefined;
  const policyId = policyIds.get(policy) ?? policiesSeen++;
  policyIds.set(policy, policyId);
  return {
    subject: { file: benchmark.file, bundle: benchmark.bundle, digest: benchmark.digest, envConfig, scenario },
    driver: driving ? { kind: "hand", seed } : { kind: "policy", seed, policy, policyId },
    restarts,
  };
}

function hasArrived({ step, outcome }: ShownStep, target: number): boolean {
  return step === Math.min(target, outcome?.steps ?? target);
}

function lacksPictures({ current }: Showing): boolean {
  const { wantsPictures, pictures } = usePlayer.getState();
  return wantsPictures && pictures?.of !== current;
}

/**
 * Brings the worker into line with the stores, one call at a time. It asks for a frame only once the last has been
 * drawn, and for the step that the clock has reached by then, so a slow display drops frames and not speed.
 */
export class Player {
  private connection?: PreviewConnection;
  /** What `connection` is playing. */
  private granted?: Wish;
  /** The last wish that was tried, which a failure does not clear. */
  private tried?: Wish;
  private losses = 0;
  /** The step that edits come back to. It outlasts one that ends the episode sooner, as a half-typed number may. */
  private place?: number;
  /** The time that the step on screen stands for, while playing. */
  private clock?: number;
  /** How long the last frame kept the player waiting. */
  private drawingMs = 0;
  private painting = new Pacer();
  private wake = (): void => {};
  private isStopped = false;
  private readonly unsubscribe = [usePlayer, usePreview].map((store) => store.subscribe(() => this.wake()));

  /** `present` resolves once what the store holds has been drawn. */
  constructor(private readonly present: (isMoving: boolean) => Promise<unknown>) {
    this.run();
  }

  stop(): void {
    this.isStopped = true;
    for (const unsubscribe of this.unsubscribe) unsubscribe();
    this.connection?.link.end();
    this.wake();
  }

  private async run(): Promise<void> {
    while (!this.isStopped) {
      try {
        await this.work();
      } catch (error) {
        if (!this.isStopped) this.fail(error);
      }
    }
  }

  private async work(): Promise<void> {
    const { showing, problem, seek, film, playing, pull, sticks, ghosts, wantsGhosts } = usePlayer.getState();
    const wish = film ? this.tried : currentWish();
    if (!wish) {
      this.granted = this.tried = undefined;
      usePlayer.setState({ showing: undefined, problem: undefined });
      return this.idle();
    }
    if (!isSameWish(this.tried, wish)) this.losses = 0;
    else if (problem !== undefined) return this.idle();
    this.connection?.link.ended.throwIfAborted();
    if (!this.connection || !showing || !isSameWish(this.granted, wish)) return this.begin(wish, showing);
    if (wantsGhosts && !ghosts) return usePlayer.setState({ ghosts: await this.connection.sampleStarts(GHOST_SEEDS) });
    if (film) return film.step === undefined ? this.idle() : this.pose(this.connection, wish, film.step);
    const isDriven = playing || pull !== undefined || sticks?.some((stick) => stick !== 0);
    const isMoving = seek !== undefined || (isDriven && !isAtEnd(showing.current));
    // The worker cannot simulate while it draws, so a moving episode skips pictures.
    if (lacksPictures(showing) && (!isMoving || this.painting.isDue)) return this.paint(this.connection, showing);
    if (seek !== undefined) return this.seek(this.connection, wish, seek);
    if (isAtEnd(showing.current)) return playing ? this.finish(showing) : this.idle();
    if (isDriven) return this.play(this.connection, wish, showing);
    return this.idle();
  }

  private async begin(wish: Wish, before: Showing | undefined): Promise<void> {
    const isEdit = !!this.tried && isSameEpisode(this.tried, wish);
    // An edit keeps the place in the episode, so that its effect on that step can be seen.
    const place = isEdit && before ? (this.place ?? before.current.step) : 0;
    this.place = place;
    this.tried = wish;
    this.granted = this.clock = undefined;
    this.painting = new Pacer();
    usePlayer.setState({ loading: true, problem: undefined });
    if (!this.connection) {
      this.connection = new PreviewConnection();
      this.connection.link.ended.addEventListener("abort", () => this.wake());
    }
    const { connection } = this;
    let current = await connection.begin(wish, before, isEdit);
    if (current.step !== place) current = await connection.goTo(place);
    this.granted = wish;
    const showing = connection.showing(current, wish);
    usePlayer.setState(({ ghosts, seek }) => ({
      showing,
      pictures: undefined,
      loading: false,
      ...(!wish.replay && { lacksReference: !showing.info.hasReference }),
      ghosts: before && isSameSubject(before.subject, wish.subject) ? ghosts : undefined,
      seek: seek ?? (hasArrived(current, place) ? undefined : place),
    }));
    await this.present(false);
  }

  private async paint(connection: PreviewConnection, { current }: Showing): Promise<void> {
    const paintings = await this.painting.run(() => connection.paint());
    usePlayer.setState({ pictures: { of: current, paintings } });
  }

  private async seek(connection: PreviewConnection, wish: Wish, target: number): Promise<void> {
    this.clock = undefined;
    if (target !== this.place) this.place = undefined;
    const current = await connection.goTo(target);
    usePlayer.setState(({ seek }) => ({
      showing: connection.showing(current, wish),
      seek: seek === target && hasArrived(current, target) ? undefined : seek,
    }));
    // Steps on the way are not drawn: on slow graphics that would be most of the wait.
    if (hasArrived(current, target)) await this.present(true);
  }

  private async pose(connection: PreviewConnection, wish: Wish, target: number): Promise<void> {
    this.clock = this.place = undefined;
    const current = await connection.goTo(target);
    const isThere = hasArrived(current, target);
    usePlayer.setState(({ film }) => ({
      showing: connection.showing(current, wish),
      film: film && isThere ? {} : film,
    }));
    await this.present(true);
  }

  private async play(connection: PreviewConnection, wish: Wish, { current: { step }, info }: Showing): Promise<void> {
    const { speed, pull, sticks } = usePlayer.getState();
    const stepMs = (1000 * info.controlPeriod) / speed;
    const now = performance.now();
    this.clock = Math.max(this.clock ?? now - stepMs, now - stepMs - LONGEST_GAP_MS);
    const steps = Math.floor((now - this.clock) / stepMs + 1e-6);
    if (steps === 0) return void (await new Promise(requestAnimationFrame));
    this.place = undefined;
    const hands: Hands = { pull, sticks };
    let current: ShownStep;
    // The slower the drawing, the more there is to simulate between frames, and the longer it may take.
    do current = await connection.goTo(step + steps, hands);
    while (!hasArrived(current, step + steps) && performance.now() < now + this.drawingMs);
    // A simulation that cannot keep up runs slow; it builds up no debt.
    this.clock = current.step === step + steps ? this.clock + steps * stepMs : now;
    usePlayer.setState({ showing: connection.showing(current, wish) });
    const drawingFrom = performance.now();
    await this.present(true);
    this.drawingMs = performance.now() - drawingFrom;
  }

  /** A policy goes on to the next seed. Anything that the user may want to look into stays on screen. */
  private async finish(showing: Showing): Promise<void> {
    const { replay, current } = showing;
    if (replay || current.touched || current.outcome?.fault) return usePlayer.setState({ playing: false });
    this.clock = undefined;
    await new Promise((resolve) => setTimeout(resolve, LINGER_MS));
    const { playing, seek } = usePlayer.getState();
    if (playing && seek === undefined && isSameWish(currentWish(), this.granted)) nextSeed();
  }

  private idle(): Promise<void> {
    this.clock = undefined;
    return new Promise((resolve) => {
      this.wake = resolve;
    });
  }

  private fail(error: unknown): void {
    const wasUnderWay = this.granted !== undefined;
    this.granted = undefined;
    this.connection?.forget();
    if (!(error instanceof WorkerLost)) {
      usePlayer.setState({ problem: messageOf(error), loading: false, ...(wasUnderWay && { playing: false }) });
      return;
    }
    this.connection = undefined;
    const problem = `The simulation worker stopped again: ${error.message}. Look for a policy call that never ends, or try a smaller scene.`;
    if (this.losses++ === 0) toast("info", `The simulation worker was restarted, because ${error.message}.`);
    else usePlayer.setState({ problem, loading: false });
  }
}
