/** How many times its own length the work rests for, which leaves three quarters of the time to the rest. */
const REST_FACTOR = 3;

/** Holds repeated work to a share of the time. */
export class Pacer {
  private lastMs = 0;
  private dueAt = 0;

  get isDue(): boolean {
    return performance.now() >= this.dueAt;
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    const start = performance.now();
    const result = await work();
    const end = performance.now();
    // One slow turn, such as the first, which builds meshes and textures, says little about the next.
    this.dueAt = end + REST_FACTOR * Math.min(end - start, this.lastMs);
    this.lastMs = end - start;
    return result;
  }
}
