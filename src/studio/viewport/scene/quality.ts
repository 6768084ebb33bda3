/** Shares of the screen's resolution. */
const SCALES = [1, 0.75, 0.55, 0.4];
const TOO_SLOW_MS = 70;
const FAST_MS = 22;
const SLOW_FRAMES = 2;
const FAST_FRAMES = 40;

/** Chooses the resolution of a moving picture from how long frames take to draw. */
export class AdaptiveQuality {
  private level = 0;
  /** Slow frames in a row count upwards, fast ones downwards. */
  private streak = 0;

  get scale(): number {
    return SCALES[this.level];
  }

  record(milliseconds: number): void {
    if (milliseconds > TOO_SLOW_MS) this.streak = Math.max(this.streak, 0) + 1;
    else this.streak = milliseconds < FAST_MS ? Math.min(this.streak, 0) - 1 : 0;
    if (this.streak < SLOW_FRAMES && this.streak > -FAST_FRAMES) return;
    this.level = Math.min(Math.max(this.level + Math.sign(this.streak), 0), SCALES.length - 1);
    this.streak = 0;
  }
}
