import { type ChildProcessByStdio, spawn } from "node:child_process";
import type { Readable, Writable } from "node:stream";
import { BenchwrightError } from "../../core/error.ts";

const HOW_TO_GET =
  'Install it with "apt install ffmpeg", "brew install ffmpeg", "winget install ffmpeg" or "conda install -c conda-forge ffmpeg".';
const KEPT_CHARACTERS = 2000;

/** One run of the ffmpeg on PATH. */
export class Ffmpeg {
  private readonly child: ChildProcessByStdio<Writable, null, Readable>;
  /** Why it failed, once it has ended. */
  private readonly ending: Promise<BenchwrightError | undefined>;

  constructor(args: readonly string[], output: string) {
    const all = ["-nostdin", "-loglevel", "error", ...args, "-f", "mp4", `file:${output}`];
    this.child = spawn("ffmpeg", all, { stdio: ["pipe", "ignore", "pipe"], windowsHide: true });
    let said = "";
    this.child.stderr.setEncoding("utf8").on("data", (text) => {
      said = (said + text).slice(0, KEPT_CHARACTERS);
    });
    // A write to a process that has died is reported by its exit.
    this.child.stdin.on("error", () => {});
    this.ending = new Promise((resolve) => {
      this.child.on("error", ({ message }) =>
        resolve(new BenchwrightError("missing-runtime", `Videos need ffmpeg on PATH (${message}). ${HOW_TO_GET}`)),
      );
      this.child.on("close", (status, signal) => {
        const hint = /libx264|'preset'|'crf'/.test(said) ? ` It must be a build with libx264. ${HOW_TO_GET}` : "";
        const cause = said.trim().replace(/\.$/, "") || `it ended with ${signal ?? status}`;
        resolve(status === 0 ? undefined : new BenchwrightError("no-video", `ffmpeg failed: ${cause}.${hint}`));
      });
    });
  }

  /** Waits until the pipe has taken the bytes, so that none pile up here. */
  async write(bytes: ArrayBufferView): Promise<void> {
    const failure = await new Promise((resolve) => this.child.stdin.write(bytes, resolve));
    if (failure) throw (await this.ending) ?? failure;
  }

  async finish(): Promise<void> {
    this.child.stdin.end();
    const failure = await this.ending;
    if (failure) throw failure;
  }

  async abort(): Promise<void> {
    if (this.child.pid !== undefined) this.child.kill("SIGKILL");
    await this.ending;
  }
}

/** The usual format halves the colours' resolution, and so needs even sides. */
export function pixelFormatOf(width: number, height: number): string {
  return width % 2 === 0 && height % 2 === 0 ? "yuv420p" : "yuv444p";
}

/** Frames a second. A period of 25 steps of 0.002 s gives exactly 20. */
export function frameRateOf(controlPeriod: number): number {
  return Number((1 / controlPeriod).toPrecision(12));
}

/** Takes frames of RGB bytes, and writes H.264. */
export function encodeVideo(
  output: string,
  { width, height, rate }: { width: number; height: number; rate: number },
  options: readonly string[],
): Ffmpeg {
  const input = `-f rawvideo -pixel_format rgb24 -video_size ${width}x${height} -framerate ${rate} -i pipe:0`;
  // ffmpeg converts colours by BT.601, and a player that is not told so guesses from the size.
  const coding = `-c:v libx264 -preset veryfast -pix_fmt ${pixelFormatOf(width, height)} -colorspace smpte170m`;
  return new Ffmpeg([...input.split(" "), ...coding.split(" "), ...options], output);
}
