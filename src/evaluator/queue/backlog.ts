import { BenchwrightError, fromErrorReport } from "../../core/error.ts";
import type { EpisodeJob, EpisodeResult } from "../../runs/episode-job.ts";
import { type Reply, toResult } from "./messages.ts";
import type { Member } from "./roster.ts";

/** One episode that a batch waits for. */
export interface Ticket {
  readonly number: number;
  readonly job: EpisodeJob;
  /** Of the job that stands for it in the queue now. */
  jobId?: string;
  losses: number;
  settle(ending: { result: EpisodeResult } | { error: unknown }): void;
}

/** The queue, as one batch sees it. Neither call fails: a job that was not added is found to be gone. */
export interface Outbox {
  /** Returns the new job's id. */
  add(ticket: Ticket): string;
  remove(jobId: string): void;
}

/** One episode runs on a thread while its next waits, so that no thread idles for a round trip. */
const QUEUED_PER_THREAD = 2;
const MOST_LOSSES = 100;

/**
 * The unanswered episodes of one batch. Only a few for each thread are in the queue at a time, so
 * batches take turns. The first answer to an episode counts, and later ones are dropped.
 */
export class Backlog {
  private readonly held = new Set<Ticket>();
  private readonly queued = new Map<number, Ticket>();
  /** Why, by worker. */
  private readonly declines = new Map<string, string>();
  private workers: readonly Member[] | undefined;
  private tickets = 0;

  constructor(private readonly outbox: Outbox) {}

  get size(): number {
    return this.held.size + this.queued.size;
  }

  get jobIds(): string[] {
    return [...this.queued.values()].flatMap(({ jobId }) => jobId ?? []);
  }

  /** Why no worker can run its episodes, if none can. */
  get holdUp(): string | undefined {
    if (!this.workers || this.workers.some(({ id }) => !this.declines.has(id))) return undefined;
    if (this.workers.length === 0) return "No worker is connected.";
    return `No worker can run this benchmark. ${this.declines.get(this.workers[0].id)}`;
  }

  run(job: EpisodeJob, signal?: AbortSignal): Promise<EpisodeResult> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const cancel = (): void => this.drop(ticket, signal?.reason);
      const ticket: Ticket = {
        number: this.tickets++,
        job,
        losses: 0,
        settle: (ending) => {
          signal?.removeEventListener("abort", cancel);
          this.held.delete(ticket);
          this.queued.delete(ticket.number);
          if ("result" in ending) resolve(ending.result);
          else reject(ending.error);
        },
      };
      signal?.addEventListener("abort", cancel);
      this.held.add(ticket);
      this.fill();
    });
  }

  /** Nothing is sent before the first call. */
  staff(workers: readonly Member[]): void {
    this.workers = workers;
    this.fill();
  }

  take(reply: Exclude<Reply, { gone: unknown }>): void {
    if ("declined" in reply) this.declines.set(reply.worker, reply.declined);
    else this.declines.delete(reply.worker);
    const ticket = this.queued.get(reply.ticket);
    if (!ticket) return;
    if ("outcome" in reply) ticket.settle({ result: toResult(reply) });
    else if ("error" in reply) ticket.settle({ error: fromErrorReport(reply.error) });
    else if (ticket.jobId === reply.jobId) ticket.jobId = this.outbox.add(ticket);
    this.fill();
  }

  /** Sends again those whose jobs left the queue unanswered. Returns how many there were. */
  resend(gone: ReadonlySet<string | undefined>): number {
    const lost = [...this.queued.values()].filter(({ jobId }) => gone.has(jobId));
    if (lost.some((ticket) => ++ticket.losses >= MOST_LOSSES))
      this.fail(new BenchwrightError("queue-lost", `The queue lost an episode ${MOST_LOSSES} times.`));
    else for (const ticket of lost) ticket.jobId = this.outbox.add(ticket);
    return lost.length;
  }

  fail(error: unknown): void {
    for (const ticket of [...this.held, ...this.queued.values()]) this.drop(ticket, error);
  }

  private drop(ticket: Ticket, error: unknown): void {
    if (ticket.jobId !== undefined) this.outbox.remove(ticket.jobId);
    ticket.settle({ error });
  }

  private fill(): void {
    if (!this.workers || this.held.size === 0) return;
    const threads = this.workers.reduce((sum, { id, threads }) => sum + (this.declines.has(id) ? 0 : threads), 0);
    for (const ticket of this.held) {
      // With no thread, one still waits there: for a worker that joins, or one that has got what it lacked.
      if (this.queued.size >= Math.max(1, QUEUED_PER_THREAD * threads)) return;
      this.held.delete(ticket);
      this.queued.set(ticket.number, ticket);
      ticket.jobId = this.outbox.add(ticket);
    }
  }
}
