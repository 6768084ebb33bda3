import { openSocket } from "#policy-socket";
import { BenchwrightError, messageOf } from "../../core/error.ts";
import type { ErrorCode } from "../../core/error-codes.ts";

const LONGEST_SERVER_TEXT = 4000;

/** A socket on which the server speaks first, and then once for each request. Any failure is final and fails the run. */
export class Connection {
  private readonly socket: WebSocket;
  private readonly server: string;
  private readonly timeoutSeconds: number;
  private waiting: { resolve(frame: Uint8Array): void; reject(error: Error): void } | undefined;
  private failure: BenchwrightError | undefined;

  constructor(url: string, apiKey: string | undefined, timeoutSeconds: number) {
    this.server = `The policy server at ${new URL(url).origin}`;
    this.timeoutSeconds = timeoutSeconds;
    try {
      this.socket = openSocket(url, apiKey);
    } catch (error) {
      throw new BenchwrightError("policy-server-lost", `${this.server} cannot be reached: ${messageOf(error)}.`);
    }
    let lost = "cannot be reached";
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      lost = "was lost";
    };
    this.socket.onerror = (event) => {
      // A browser does not say why.
      const { message } = event as ErrorEvent;
      this.fail("policy-server-lost", `${lost}${message ? `: ${message}` : ""}.`);
    };
    this.socket.onclose = ({ code }) =>
      this.fail("policy-server-lost", `${lost}: the connection closed with code ${code}.`);
    this.socket.onmessage = ({ data }: MessageEvent<ArrayBuffer | string>) => {
      if (typeof data === "string")
        this.fail("policy-server-error", `reported an error:\n${data.slice(-LONGEST_SERVER_TEXT).trimEnd()}`);
      else if (!this.waiting) this.fail("policy-server-error", "sent a frame that nothing asked for.");
      else this.waiting.resolve(new Uint8Array(data));
      this.waiting = undefined;
    };
  }

  /** The next frame: the answer to `request`, or without one the server's first. */
  async exchange(request?: Uint8Array<ArrayBuffer>): Promise<Uint8Array> {
    if (this.failure) throw this.failure;
    const late = (): unknown => this.fail("policy-server-timeout", `gave no answer in ${this.timeoutSeconds} s.`);
    const timer = setTimeout(late, this.timeoutSeconds * 1000);
    try {
      return await new Promise((resolve, reject) => {
        this.waiting = { resolve, reject };
        if (request) this.socket.send(request);
      });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Closes the socket too, or a late reply would pass for the answer to the next observation. */
  fail(code: ErrorCode, problem: string): BenchwrightError {
    if (this.failure) return this.failure;
    this.failure = new BenchwrightError(code, `${this.server} ${problem}`);
    this.waiting?.reject(this.failure);
    this.socket.close(1000);
    return this.failure;
  }

  close(): void {
    this.fail("policy-server-lost", "was disconnected.");
  }
}
